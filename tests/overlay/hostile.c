#include "counters/util/array.h"
#include "tests/overlay/habits.h"

static bool has(int desktop, int es) {
	int least = epoxy_is_desktop_gl() ? desktop : es;
	return least != 0 && epoxy_gl_version() >= least;
}

static bool is_compatibility(void) {
	return epoxy_is_desktop_gl() &&
		(!has(31, 0) || epoxy_has_gl_extension("GL_ARB_compatibility"));
}

static void set_switches(void (*set)(GLenum name)) {
	static const struct {
		GLenum name;
		int desktop, es;
	} switches[] = {
		{GL_BLEND, 20, 20},
		{GL_CULL_FACE, 20, 20},
		{GL_DEPTH_TEST, 20, 20},
		{GL_SAMPLE_ALPHA_TO_COVERAGE, 20, 20},
		{GL_SAMPLE_COVERAGE, 20, 20},
		{GL_SCISSOR_TEST, 20, 20},
		{GL_STENCIL_TEST, 20, 20},
		{GL_CLIP_DISTANCE3, 20},
		{GL_COLOR_LOGIC_OP, 20},
		{GL_POLYGON_SMOOTH, 20},
		{GL_FRAMEBUFFER_SRGB, 30},
		{GL_RASTERIZER_DISCARD, 30, 30},
		{GL_SAMPLE_MASK, 32, 31},
		{GL_SAMPLE_SHADING, 40, 32},
	};
	for (size_t i = 0; i < GP_LENGTH(switches); i++) {
		if (has(switches[i].desktop, switches[i].es)) {
			set(switches[i].name);
		}
	}
	if (is_compatibility()) {
		set(GL_ALPHA_TEST);
		set(GL_POLYGON_STIPPLE);
		set(GL_FOG);
	}
}

static void set_indexed(void) {
	if (has(30, 32)) {
		glDisablei(GL_BLEND, 1);
		glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
	}
	if (has(41, 0)) {
		glViewportIndexedf(0, 1.5F, 2.25F, 3, 4);
		glViewportIndexedf(1, 5, 6, 7, 8);
		glDisablei(GL_SCISSOR_TEST, 1);
	}
}

/* Each would spoil an upload, or a draw from the overlay's texture unit. */
static void set_texturing(void) {
	GLuint texture = 0, buffer = 0, sampler = 0;
	glActiveTexture(GL_TEXTURE15);
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glVertexAttribPointer(7, 3, GL_SHORT, GL_TRUE, 10, (const GLvoid *)2);
	if (has(21, 30)) {
		glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
		glPixelStorei(GL_UNPACK_SKIP_ROWS, 6);
		glPixelStorei(GL_UNPACK_SKIP_PIXELS, 7);
		glGenBuffers(1, &buffer);
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	}
	if (has(33, 30)) {
		glGenSamplers(1, &sampler);
		glBindSampler(15, sampler);
	}
}

/* What glGet does not tell without a unit or an index. */
static void check_texturing(void) {
	GLint texture = 0, stride = 0, buffer = 0, enabled = 0;
	GLvoid *pointer = NULL;
	glActiveTexture(GL_TEXTURE15);
	glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
	require(texture > 0 && texture < 100, "the game's texture");
	glGetVertexAttribiv(7, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &stride);
	glGetVertexAttribiv(7, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
	glGetVertexAttribiv(7, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
	glGetVertexAttribPointerv(7, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
	require(stride == 10 && buffer != 0 && !enabled &&
			pointer == (GLvoid *)2,
		"the game's attribute");
	if (has(21, 30)) {
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
		glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
		glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
		glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
	}
}

static GLuint make_framebuffer(void) {
	GLuint framebuffer = 0, colour = 0;
	glGenRenderbuffers(1, &colour);
	glBindRenderbuffer(GL_RENDERBUFFER, colour);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA4, 8, 8);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferRenderbuffer(
		GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
	return framebuffer;
}

void hostile_set(const struct window *window, int frame) {
	static GLuint framebuffers[2];
	if (frame == 1) {
		framebuffers[0] = make_framebuffer();
		framebuffers[1] = make_framebuffer();
	}
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
	if (has(30, 30)) {
		glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
	}
	set_switches(glEnable);
	glViewport(1, 2, 3, 4);
	glScissor(0, 0, 1, 1);
	glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
	glBlendFunc(GL_ZERO, GL_ONE);
	glCullFace(GL_FRONT_AND_BACK);
	glDepthFunc(GL_NEVER);
	glStencilFunc(GL_NEVER, 0, 0);
	glSampleCoverage(0, GL_FALSE);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
	set_indexed();
	if (has(32, 31)) {
		glSampleMaski(0, 0);
	}
	if (has(20, 0)) {
		glLogicOp(GL_NOOP);
	}
	if (has(45, 0)) {
		glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
	}
	if (is_compatibility()) {
		glAlphaFunc(GL_NEVER, 0);
		/* Its 32 rows are padded to the alignment above. */
		glPolygonStipple((const GLubyte[32 * 8]){0});
		glClipPlane(GL_CLIP_PLANE3, (const GLdouble[]){0, 0, 0, -1});
	}
	set_texturing();
	glActiveTexture(GL_TEXTURE3);
}

void hostile_reset(const struct window *window, int frame) {
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
	set_switches(glDisable);
	check_texturing();
	glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
	if (has(45, 0)) {
		glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
	}
}
