#include "shim/gl/overlay/state.h"

/* One that was deleted, or failed to link again, lasts only while in use. */
static bool can_be_used_again(const struct gp_overlay_api *api, GLint program) {
	GLint deleted = GL_FALSE, linked = GL_TRUE;
	if (program != 0) {
		api->glGetProgramiv(
			(GLuint)program, GL_DELETE_STATUS, &deleted);
		api->glGetProgramiv((GLuint)program, GL_LINK_STATUS, &linked);
	}
	return linked && !deleted;
}

static bool fills_polygons(const struct gp_overlay_api *api) {
	GLint modes[2] = {GL_FILL, GL_FILL};
	if (!api->es && !api->gl4es) {
		api->glGetIntegerv(GL_POLYGON_MODE, modes);
	}
	return modes[0] == GL_FILL && modes[1] == GL_FILL &&
		(!api->compatibility ||
			gp_overlay_get(api, GL_RENDER_MODE) == GL_RENDER);
}

void gp_gl_state_read(
	struct gp_gl_state *state, const struct gp_overlay_api *api) {
	*state = (struct gp_gl_state){
		.program = gp_overlay_get(api, GL_CURRENT_PROGRAM),
		.framebuffer = api->glBindFramebuffer
			? gp_overlay_get(api, GL_DRAW_FRAMEBUFFER_BINDING)
			: 0,
		.upside_down = api->has_clip_control &&
			gp_overlay_get(api, GL_CLIP_ORIGIN) == GL_UPPER_LEFT,
	};
	api->glGetFloatv(GL_VIEWPORT, state->viewport);
	api->glGetBooleanv(GL_COLOR_WRITEMASK, state->colour_mask);
	for (size_t i = 0; i < api->switch_count; i++) {
		if (api->glIsEnabled(api->switches[i])) {
			state->switches_on |= UINT32_C(1) << i;
		}
	}
	state->fragile =
		!can_be_used_again(api, state->program) || !fills_polygons(api);
}

static void set_switches(
	const struct gp_overlay_api *api, uint32_t which, bool on) {
	for (; which != 0; which &= which - 1) {
		GLenum name = api->switches[__builtin_ctz(which)];
		bool indexed = name == GL_BLEND ||
			(name == GL_SCISSOR_TEST && api->glViewportIndexedfv);
		if (indexed && api->glEnablei) {
			(on ? api->glEnablei : api->glDisablei)(name, 0);
		} else {
			(on ? api->glEnable : api->glDisable)(name);
		}
	}
}

static void set_viewport(
	const struct gp_overlay_api *api, const GLfloat area[4]) {
	if (api->glViewportIndexedfv) {
		api->glViewportIndexedfv(0, area);
	} else {
		api->glViewport((GLint)area[0], (GLint)area[1],
			(GLsizei)area[2], (GLsizei)area[3]);
	}
}

static bool masks_colour(const struct gp_gl_state *state) {
	const GLboolean *mask = state->colour_mask;
	return !(mask[0] && mask[1] && mask[2] && mask[3]);
}

static void set_colour_mask(
	const struct gp_overlay_api *api, const GLboolean mask[4]) {
	if (api->glColorMaski) {
		api->glColorMaski(0, mask[0], mask[1], mask[2], mask[3]);
	} else {
		api->glColorMask(mask[0], mask[1], mask[2], mask[3]);
	}
}

static void bind_framebuffer(const struct gp_gl_state *state,
	const struct gp_overlay_api *api, GLint framebuffer) {
	if (state->framebuffer != 0) {
		api->glBindFramebuffer(
			api->framebuffer_target, (GLuint)framebuffer);
	}
}

static bool draws_to_back(const struct gp_overlay_api *api) {
	GLint buffer = api->has_draw_buffer
		? gp_overlay_get(api, GL_DRAW_BUFFER0)
		: GL_BACK;
	return buffer == GL_BACK || buffer == GL_BACK_LEFT ||
		(!api->es && buffer != GL_NONE &&
			!gp_overlay_get(api, GL_DOUBLEBUFFER));
}

bool gp_gl_state_override(const struct gp_gl_state *state,
	const struct gp_overlay_api *api, struct gp_rect area) {
	bind_framebuffer(state, api, 0);
	if (!draws_to_back(api)) {
		bind_framebuffer(state, api, state->framebuffer);
		return false;
	}
	set_switches(api, state->switches_on, false);
	set_viewport(api,
		(GLfloat[]){(GLfloat)area.x, (GLfloat)area.y,
			(GLfloat)area.width, (GLfloat)area.height});
	if (masks_colour(state)) {
		set_colour_mask(api, (GLboolean[]){1, 1, 1, 1});
	}
	return true;
}

void gp_gl_state_restore(
	const struct gp_gl_state *state, const struct gp_overlay_api *api) {
	if (masks_colour(state)) {
		set_colour_mask(api, state->colour_mask);
	}
	set_viewport(api, state->viewport);
	set_switches(api, state->switches_on, true);
	bind_framebuffer(state, api, state->framebuffer);
}
