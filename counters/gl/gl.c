#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/gl/gl.h"

gp_function gp_gl_lookup(const struct gp_gl *gl, const char *name) {
	gp_function function = gl->get_proc_address(name);
	if (function) {
		return function;
	}
	/* Before EGL 1.5, eglGetProcAddress knows only extensions. */
	return gp_elf_find(name, (uintptr_t)gl->get_proc_address);
}

static char *copy_string(const struct gp_gl *gl, GLenum name) {
	const GLubyte *text = GP_GL_FUNCTION(gl, glGetString)(name);
	return text ? strdup((const char *)text) : NULL;
}

/* The first "major.minor" in `text`, as major * scale + minor. */
static int parse_version(const char *text, int scale) {
	char *rest = NULL;
	long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
	long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
	return (int)(major * scale + minor);
}

static void put_extension(FILE *list, const GLubyte *name) {
	if (name) {
		fputs((const char *)name, list);
	}
	fputc(' ', list);
}

static bool is_compatibility(const struct gp_gl *gl) {
	if (gl->es || gl->version < 30) {
		return !gl->es;
	}
	PFNGLGETINTEGERVPROC get_integer = GP_GL_FUNCTION(gl, glGetIntegerv);
	GLint flags = 0, profile = 0;
	get_integer(GL_CONTEXT_FLAGS, &flags);
	if (flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) {
		return false;
	}
	if (gl->version < 32) {
		return gl->version == 30 ||
			gp_gl_has_extension(gl, "GL_ARB_compatibility");
	}
	get_integer(GL_CONTEXT_PROFILE_MASK, &profile);
	return (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
}

static GLint count_words(const GLubyte *text) {
	GLint count = 0;
	for (const char *at = (const char *)text; at && *at != '\0'; count++) {
		at = strchr(at, ' ');
		at = at ? at + 1 : NULL;
	}
	return count;
}

/*
 * The one long string is an error in a core profile, and drivers shorten it for
 * old games. But Mesa searches its whole table for each name that is asked for.
 */
static void put_extensions(FILE *list, const struct gp_gl *gl) {
	GLint count = 0;
	if (gp_gl_has_version(gl, 30, 0)) {
		GP_GL_FUNCTION(gl, glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
	}
	/* In 3.1 only an extension tells the profile. */
	bool has_string = gl->es || (gl->version != 31 && is_compatibility(gl));
	const GLubyte *all = has_string
		? GP_GL_FUNCTION(gl, glGetString)(GL_EXTENSIONS)
		: NULL;
	if (count_words(all) >= count) {
		put_extension(list, all);
		return;
	}
	PFNGLGETSTRINGIPROC get = GP_GL_FUNCTION(gl, glGetStringi);
	for (GLint i = 0; get && i < count; i++) {
		put_extension(list, get(GL_EXTENSIONS, (GLuint)i));
	}
}

static char *read_extensions(const struct gp_gl *gl) {
	char *text = NULL;
	size_t size = 0;
	FILE *list = open_memstream(&text, &size);
	if (!list) {
		return NULL;
	}
	fputc(' ', list);
	put_extensions(list, gl);
	fclose(list);
	return text;
}

bool gp_gl_init(struct gp_gl *gl, gp_get_proc_address get_proc_address,
	EGLDisplay egl_display) {
	*gl = (struct gp_gl){
		.queue.impl = &gp_gl_queue,
		.get_proc_address = get_proc_address,
		.egl_display = egl_display,
	};
	if (!GP_GL_FUNCTION(gl, glGetString) ||
		!GP_GL_FUNCTION(gl, glGetIntegerv)) {
		return false;
	}
	gl->version_text = copy_string(gl, GL_VERSION);
	gl->vendor = copy_string(gl, GL_VENDOR);
	gl->renderer = copy_string(gl, GL_RENDERER);
	if (!gl->version_text || !gl->vendor || !gl->renderer) {
		goto fail;
	}
	gl->es = strncmp(gl->version_text, "OpenGL ES", 9) == 0;
	gl->version = parse_version(gl->version_text, 10);
	const char *mesa = strstr(gl->version_text, "Mesa ");
	gl->mesa = mesa ? parse_version(mesa, 100) : 0;
	gl->driver = gp_driver_find(gl->vendor, gl->renderer, gl->mesa);
	gl->extensions = read_extensions(gl);
	if (!gl->extensions) {
		goto fail;
	}
	gl->compatibility = is_compatibility(gl);
	return true;

fail:
	gp_gl_finish(gl);
	return false;
}

void gp_gl_finish(struct gp_gl *gl) {
	free(gl->vendor);
	free(gl->renderer);
	free(gl->version_text);
	free(gl->extensions);
	*gl = (struct gp_gl){0};
}

bool gp_gl_has_extension(const struct gp_gl *gl, const char *name) {
	char word[128];
	int length = snprintf(word, sizeof(word), " %s ", name);
	return memmem(gl->extensions, strlen(gl->extensions), word,
		       (size_t)length) != NULL;
}

bool gp_gl_has_version(const struct gp_gl *gl, int desktop, int es) {
	int least = gl->es ? es : desktop;
	return least != 0 && gl->version >= least;
}
