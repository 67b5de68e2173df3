#include "amd/trial.h"

/* Reading an error clears it, so the game's own is caused once more. */
static void raise_again(GLenum error, const struct gp_monitor_api *api,
	const struct gp_gl *gl, GLuint idle_monitor) {
	if (error == GL_INVALID_ENUM) {
		GP_GL_FUNCTION(gl, glGetIntegerv)(GL_NONE, &(GLint){0});
	} else if (error == GL_INVALID_VALUE) {
		api->select(0, GL_TRUE, 0, 0, &(GLuint){0});
	} else if (error != GL_NO_ERROR) {
		api->end(idle_monitor);
	}
}

static bool has_debug_output_on(const struct gp_gl *gl) {
	return (gp_gl_has_version(gl, 43, 32) ||
		       gp_gl_has_extension(gl, "GL_KHR_debug")) &&
		GP_GL_FUNCTION(gl, glIsEnabled)(GL_DEBUG_OUTPUT);
}

bool gp_pass_try(const struct gp_pass *pass, const struct gp_monitor_api *api,
	const struct gp_gl *gl) {
	PFNGLGETERRORPROC get_error = GP_GL_FUNCTION(gl, glGetError);
	bool debugging = has_debug_output_on(gl);
	if (debugging) {
		GP_GL_FUNCTION(gl, glDisable)(GL_DEBUG_OUTPUT);
	}
	GLenum games_error = get_error();

	GLuint monitor = gp_pass_create_monitor(pass, api);
	bool selected = get_error() == GL_NO_ERROR;
	api->begin(monitor);
	bool begun = get_error() == GL_NO_ERROR;
	if (begun) {
		api->end(monitor);
	}
	raise_again(games_error, api, gl, monitor);
	if (monitor != 0) {
		api->delete_monitors(1, &monitor);
	}

	if (debugging) {
		GP_GL_FUNCTION(gl, glEnable)(GL_DEBUG_OUTPUT);
	}
	return selected && begun;
}
