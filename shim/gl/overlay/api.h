#ifndef GP_SHIM_GL_OVERLAY_API_H
#define GP_SHIM_GL_OVERLAY_API_H

#include "counters/gl/gl.h"

/* clang-format off */

/* Functions of both GL 2.0 and GLES 2.0. */
#define GP_OVERLAY_FUNCTIONS(each) \
	each(glActiveTexture) each(glAttachShader) each(glBindAttribLocation) \
	each(glBindBuffer) each(glBindTexture) each(glColorMask) \
	each(glCompileShader) each(glCopyTexImage2D) each(glCreateProgram) \
	each(glCreateShader) each(glDeleteProgram) each(glDeleteShader) \
	each(glDeleteTextures) each(glDisable) each(glDisableVertexAttribArray) \
	each(glDrawArrays) each(glEnable) each(glEnableVertexAttribArray) \
	each(glFlush) each(glGenTextures) each(glGetBooleanv) each(glGetError) \
	each(glGetFloatv) each(glGetIntegerv) each(glGetProgramiv) \
	each(glGetUniformLocation) each(glGetVertexAttribPointerv) \
	each(glGetVertexAttribiv) each(glIsBuffer) each(glIsEnabled) \
	each(glIsTexture) each(glLinkProgram) each(glPixelStorei) \
	each(glShaderSource) each(glTexImage2D) each(glTexParameteri) \
	each(glTexSubImage2D) each(glUniform1f) each(glUniform1i) \
	each(glUseProgram) each(glVertexAttribPointer) each(glViewport)

/* Of GL 3.0 and GLES 3.0. */
#define GP_OVERLAY_FUNCTIONS_3(each) \
	each(glBlitFramebuffer) each(glDeleteFramebuffers) \
	each(glFramebufferTexture2D) each(glGenFramebuffers) \
	each(glGenVertexArrays) each(glIsFramebuffer)

/* clang-format on */

#define GP_OVERLAY_SWITCHES 32

/* What the overlay may call and ask in one context. */
struct gp_overlay_api {
#define MEMBER(name) __typeof__(epoxy_##name) name;
	GP_OVERLAY_FUNCTIONS(MEMBER)

	/* NULL where the context lacks them. */
	GP_OVERLAY_FUNCTIONS_3(MEMBER)
	MEMBER(glBindFramebuffer)
	MEMBER(glBindVertexArray)
	MEMBER(glColorMaski)
	MEMBER(glDisablei)
	MEMBER(glEnablei)
	MEMBER(glRecti)
	MEMBER(glViewportIndexedfv)
#undef MEMBER

	bool es, compatibility, mesa;
	bool gl4es; /* it claims GL 2.1, but some questions are errors there */
	int version;
	bool has_draw_buffer, has_clip_control, has_debug_output;
	bool has_srgb_switch, has_unpack_rows, has_unpack_buffer;
	GLenum framebuffer_target;

	/* Those of glEnable's that the context has and that would harm us. */
	GLenum switches[GP_OVERLAY_SWITCHES];
	size_t switch_count;
};

/* False if the context has no shaders. */
bool gp_overlay_api_init(struct gp_overlay_api *api, const struct gp_gl *gl);

static inline GLint gp_overlay_get(
	const struct gp_overlay_api *api, GLenum name) {
	GLint value = 0;
	api->glGetIntegerv(name, &value);
	return value;
}

#endif
