#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/gl/overlay/api.h"

/* Part of these desktop and ES versions (0: of none), or of an extension. */
struct feature {
	uint8_t desktop, es;
	char extension[34];
};

#define COMPATIBILITY_ONLY UINT8_MAX

static const struct {
	GLenum name;
	struct feature needs;
	bool not_in_gl4es;
} switches[] = {
	{GL_BLEND, {20, 20}},
	{GL_CULL_FACE, {20, 20}},
	{GL_DEPTH_TEST, {20, 20}},
	{GL_SAMPLE_COVERAGE, {20, 20}},
	{GL_SCISSOR_TEST, {20, 20}},
	{GL_STENCIL_TEST, {20, 20}},
	{GL_COLOR_LOGIC_OP, {20}},
	{GL_POLYGON_SMOOTH, {20}, true},
	{GL_ALPHA_TEST, {COMPATIBILITY_ONLY}},
	{GL_POLYGON_STIPPLE, {COMPATIBILITY_ONLY}, true},
	{GL_RASTERIZER_DISCARD, {30, 30, "GL_EXT_transform_feedback"}},
	{GL_SAMPLE_MASK, {32, 31, "GL_ARB_texture_multisample"}},
	{GL_DEPTH_BOUNDS_TEST_EXT, {0, 0, "GL_EXT_depth_bounds_test"}},
	{GL_CONSERVATIVE_RASTERIZATION_NV, {0, 0, "GL_NV_conservative_raster"}},
};

#define MOST_CLIP_PLANES 8

_Static_assert(
	GP_LENGTH(switches) + 1 + MOST_CLIP_PLANES <= GP_OVERLAY_SWITCHES,
	"too many switches");

static bool has(const struct gp_gl *gl, struct feature feature) {
	if (feature.desktop == COMPATIBILITY_ONLY) {
		return gl->compatibility;
	}
	return gp_gl_has_version(gl, feature.desktop, feature.es) ||
		(feature.extension[0] != '\0' &&
			gp_gl_has_extension(gl, feature.extension));
}

#define HAS(...) has(gl, (struct feature){__VA_ARGS__})

static gp_function find(
	const struct gp_gl *gl, const char *stem, const char *suffix) {
	char name[48];
	snprintf(name, sizeof(name), "%s%s", stem, suffix);
	return gp_gl_lookup(gl, name);
}

#define LOAD_AS(name, stem, suffix) \
	(api->name = (__typeof__(api->name))find(gl, stem, suffix))
#define LOAD(name, suffix) LOAD_AS(name, #name, suffix)

static bool load_required(struct gp_overlay_api *api, const struct gp_gl *gl) {
	bool whole = HAS(20, 20);
#define LOAD_PLAIN(name) whole &= LOAD_AS(name, #name, "") != NULL;
	GP_OVERLAY_FUNCTIONS(LOAD_PLAIN)
	if (gl->compatibility) {
		LOAD(glRecti, "");
	} else if (HAS(30, 30, "GL_OES_vertex_array_object")) {
		LOAD(glBindVertexArray, HAS(30, 30) ? "" : "OES");
	}
	if (HAS(30, 30)) {
		GP_OVERLAY_FUNCTIONS_3(LOAD_PLAIN)
	}
	return whole;
}

static void load_framebuffers(
	struct gp_overlay_api *api, const struct gp_gl *gl) {
	if (HAS(30, 20, "GL_ARB_framebuffer_object")) {
		LOAD(glBindFramebuffer, "");
	} else if (HAS(0, 0, "GL_EXT_framebuffer_object")) {
		LOAD(glBindFramebuffer, "EXT");
	}
	bool two_bindings = HAS(30, 30, "GL_ARB_framebuffer_object") ||
		HAS(0, 0, "GL_EXT_framebuffer_blit") ||
		HAS(0, 0, "GL_NV_framebuffer_blit") ||
		HAS(0, 0, "GL_ANGLE_framebuffer_blit");
	api->framebuffer_target =
		two_bindings ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
}

/* The plain calls would overwrite every draw buffer's or viewport's state. */
static void load_indexed(struct gp_overlay_api *api, const struct gp_gl *gl) {
	const char *suffix = NULL;
	if (HAS(30, 32)) {
		suffix = "";
	} else if (HAS(0, 0, "GL_OES_draw_buffers_indexed")) {
		suffix = "OES";
	} else if (HAS(0, 0, "GL_EXT_draw_buffers_indexed")) {
		suffix = "EXT";
	}
	if (suffix) {
		LOAD(glColorMaski, suffix);
		LOAD(glDisablei, suffix);
		LOAD(glEnablei, suffix);
	} else if (HAS(0, 0, "GL_EXT_draw_buffers2")) {
		LOAD_AS(glColorMaski, "glColorMaskIndexed", "EXT");
		LOAD_AS(glDisablei, "glDisableIndexed", "EXT");
		LOAD_AS(glEnablei, "glEnableIndexed", "EXT");
	}
	if (HAS(41, 0, "GL_ARB_viewport_array")) {
		LOAD(glViewportIndexedfv, "");
	} else if (HAS(0, 0, "GL_OES_viewport_array")) {
		LOAD(glViewportIndexedfv, "OES");
	}
}

static void list_switches(struct gp_overlay_api *api, const struct gp_gl *gl) {
	for (size_t i = 0; i < GP_LENGTH(switches); i++) {
		if (has(gl, switches[i].needs) &&
			!(api->gl4es && switches[i].not_in_gl4es)) {
			api->switches[api->switch_count++] = switches[i].name;
		}
	}
	if (api->has_srgb_switch) {
		api->switches[api->switch_count++] = GL_FRAMEBUFFER_SRGB;
	}
	GLint planes = 0;
	if (HAS(20, 0, "GL_EXT_clip_cull_distance")) {
		api->glGetIntegerv(GL_MAX_CLIP_DISTANCES, &planes);
	}
	for (GLint i = 0; i < planes && i < MOST_CLIP_PLANES; i++) {
		api->switches[api->switch_count++] =
			GL_CLIP_DISTANCE0 + (GLenum)i;
	}
}

bool gp_overlay_api_init(struct gp_overlay_api *api, const struct gp_gl *gl) {
	bool gl4es = strstr(gl->version_text, "gl4es") != NULL;
	*api = (struct gp_overlay_api){
		.es = gl->es,
		.compatibility = gl->compatibility,
		.version = gl->version,
		.mesa = gl->mesa != 0,
		.gl4es = gl4es,
		.has_draw_buffer = HAS(20, 30, "GL_EXT_draw_buffers") && !gl4es,
		.has_unpack_rows = HAS(20, 30, "GL_EXT_unpack_subimage"),
		.has_unpack_buffer = HAS(21, 30, "GL_NV_pixel_buffer_object") ||
			HAS(0, 0, "GL_ARB_pixel_buffer_object"),
		.has_clip_control = HAS(45, 0, "GL_ARB_clip_control") ||
			HAS(0, 0, "GL_EXT_clip_control"),
		.has_debug_output = HAS(43, 32, "GL_KHR_debug"),
		.has_srgb_switch = HAS(30, 0, "GL_EXT_sRGB_write_control") ||
			HAS(0, 0, "GL_ARB_framebuffer_sRGB") ||
			HAS(0, 0, "GL_EXT_framebuffer_sRGB"),
	};
	if (!load_required(api, gl)) {
		return false;
	}
	load_framebuffers(api, gl);
	load_indexed(api, gl);
	list_switches(api, gl);
	return true;
}
