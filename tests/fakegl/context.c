/* The core GL calls of a GLES 3 context that draws nothing. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "tests/fakegl/fake.h"

struct fake fake = {.frame = 1};

static GLenum pending_error;
static bool debug_output;

unsigned fake_setting(const char *name, unsigned otherwise) {
	const char *text = getenv(name);
	return text ? strtoul(text, NULL, 10) : otherwise;
}

bool fake_is_driver(const char *name) {
	const char *driver = getenv("FAKEGL_DRIVER");
	return driver && strcmp(driver, name) == 0;
}

void fake_error(GLenum error) {
	if (debug_output) {
		printf("debug message: 0x%x\n", error);
	}
	if (pending_error == GL_NO_ERROR) {
		pending_error = error;
	}
}

bool fake_is_lost(void) {
	bool lost = fake.frame >= fake_setting("FAKEGL_LOST_FRAME", -1);
	if (lost) {
		fake_error(GL_CONTEXT_LOST);
	}
	return lost;
}

void fake_expect(bool condition, const char *complaint) {
	if (!condition) {
		fprintf(stderr, "fakegl: frame %u: %s\n", fake.frame,
			complaint);
		_exit(3);
	}
}

GLenum glGetError(void) {
	GLenum error = pending_error;
	pending_error = GL_NO_ERROR;
	return error;
}

static const char *string(GLenum name) {
	bool radeon = fake_is_driver("radeon");
	switch (name) {
	case GL_VENDOR:
		return fake_is_driver("intel") ? "Intel" : "Fake";
	case GL_RENDERER:
		return radeon ? "AMD Fake (radeonsi, navi21, ACO, DRM 3.61)"
			      : "Mesa Fake";
	case GL_VERSION:
		return getenv("FAKEGL_VERSION") ?: "OpenGL ES 3.0 Mesa 25.0.7";
	case GL_EXTENSIONS:
		return radeon
			? "GL_AMD_performance_monitor"
			: "GL_AMD_performance_monitor GL_EXT_disjoint_timer_query GL_KHR_debug";
	default:
		fake_error(GL_INVALID_ENUM);
		return NULL;
	}
}

const GLubyte *glGetString(GLenum name) {
	return (const GLubyte *)string(name);
}

void glGetIntegerv(GLenum name, GLint *value) {
	if (fake_is_lost()) {
		return;
	}
	if (name == GL_GPU_DISJOINT_EXT) {
		*value = fake_take_disjoint();
	} else {
		fake_error(GL_INVALID_ENUM);
	}
}

void glEnable(GLenum capability) {
	debug_output |= capability == GL_DEBUG_OUTPUT;
}

void glDisable(GLenum capability) {
	debug_output &= capability != GL_DEBUG_OUTPUT;
}

GLboolean glIsEnabled(GLenum capability) {
	return capability == GL_DEBUG_OUTPUT && debug_output;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
	fake.draws++;
	fake_clock_draw();
}

void glTexStorage2D(GLenum target, GLsizei levels, GLenum format, GLsizei width,
	GLsizei height) {
}

void glFinish(void) {
	fake.finished_frame = fake.frame;
	fake.end_queued = false;
}

/* One that follows a swap is the swapped frame's. */
GLsync glFenceSync(GLenum condition, GLbitfield flags) {
	static unsigned frames[64], count;
	unsigned *frame = &frames[count++ % GP_LENGTH(frames)];
	*frame = fake.frame - 1;
	return (GLsync)frame;
}

GLenum glClientWaitSync(GLsync sync, GLbitfield flags, GLuint64 timeout) {
	if (timeout > 0) {
		glFinish();
	}
	return fake_is_lost() || *(const unsigned *)sync <= fake.finished_frame
		? GL_CONDITION_SATISFIED
		: GL_TIMEOUT_EXPIRED;
}

void glDeleteSync(GLsync sync) {
}

void glFlush(void) {
}
