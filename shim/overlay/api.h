#ifndef GP_SHIM_OVERLAY_API_H
#define GP_SHIM_OVERLAY_API_H

#include "counters/gl.h"

/* Functions of both GL 2.0 and GLES 2.0. */
#define GP_OVERLAY_FUNCTIONS(each) \
	each(glAttachShader) each(glBindAttribLocation) each(glBindBuffer) each( \
		glBufferData) each(glColorMask) each(glCompileShader) each(glCreateProgram) \
		each(glCreateShader) each(glDeleteBuffers) each(glDeleteProgram) each( \
			glDeleteShader) each(glDisable) each(glDrawArrays) \
			each(glEnable) each(glEnableVertexAttribArray) each( \
				glFlush) each(glGenBuffers) each(glGetBooleanv) \
				each(glGetFloatv) each(glGetIntegerv) each( \
					glGetProgramiv) each(glGetUniformLocation) \
					each(glIsBuffer) each(glIsEnabled) each( \
						glLinkProgram) each(glShaderSource) \
						each(glUniform4fv) each( \
							glUseProgram) \
							each(glVertexAttribPointer) \
								each(glViewport)

#define GP_OVERLAY_SWITCHES 32

/* What the overlay may call and ask in one context. */
struct gp_overlay_api {
#define MEMBER(name) __typeof__(epoxy_##name) name;
	GP_OVERLAY_FUNCTIONS(MEMBER)
	MEMBER(glBindVertexArray)
	MEMBER(glGenVertexArrays)

	/* NULL where the context lacks them. */
	MEMBER(glBindFramebuffer)
	MEMBER(glColorMaski)
	MEMBER(glDisablei)
	MEMBER(glEnablei)
	MEMBER(glViewportIndexedfv)
#undef MEMBER

	bool es, compatibility;
	int version;
	bool has_draw_buffer, has_clip_control, has_debug_output;
	bool has_srgb_switch;
	GLenum framebuffer_target;

	/* Those of glEnable's that the context has and that would harm us. */
	GLenum switches[GP_OVERLAY_SWITCHES];
	size_t switch_count;
};

/* False if the context has no shaders or no vertex array objects. */
bool gp_overlay_api_init(struct gp_overlay_api *api, const struct gp_gl *gl);

#endif
