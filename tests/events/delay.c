#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>
#include <unistd.h>

#include "tests/events/plan.h"

/* Lies between the shim and the real driver, to make chosen calls slow. */

static _Thread_local int delay_ms;

void delay_next_call(int ms) {
	delay_ms = ms;
}

static void delay(void) {
	if (delay_ms > 0) {
		usleep((useconds_t)delay_ms * 1000);
	}
	delay_ms = 0;
}

#define REAL(name) (delay(), (__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void glCompileShader(GLuint shader) {
	REAL(glCompileShader)(shader);
}

void glLinkProgram(GLuint program) {
	REAL(glLinkProgram)(program);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
	REAL(glDrawArrays)(mode, first, count);
}

void glTexImage2D(GLenum target, GLint level, GLint internalFormat,
	GLsizei width, GLsizei height, GLint border, GLenum format, GLenum type,
	const GLvoid *pixels) {
	REAL(glTexImage2D)(target, level, internalFormat, width, height, border,
		format, type, pixels);
}

void glBufferData(
	GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
	REAL(glBufferData)(target, size, data, usage);
}

void glBufferSubData(
	GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
	REAL(glBufferSubData)(target, offset, size, data);
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
	return REAL(glClientWaitSync)(sync, flags, timeout);
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height,
	GLenum format, GLenum type, GLvoid *pixels) {
	REAL(glReadPixels)(x, y, width, height, format, type, pixels);
}

void glFinish(void) {
	REAL(glFinish)();
}
