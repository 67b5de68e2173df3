#include <errno.h>

#include "shim/gl/ask.h"
#include "shim/gl/pixels.h"
#include "shim/gl/uploads.h"

/* No driver takes a larger side, and the product of three cannot overflow. */
#define LONGEST_SIDE (1 << 18)

/* No driver takes more at once, and the sum of larger sizes could overflow. */
#define MOST_BYTES (INT64_C(1) << 32)

static int64_t unknown_size(void) {
	gp_tally_spoil(GP_TOTAL_UPLOAD_BYTES);
	return 0;
}

static bool has_unpack_buffers(const struct gp_gl *gl) {
	return gp_gl_has_version(gl, 21, 30) ||
		gp_gl_has_extension(gl,
			gl->es ? "GL_NV_pixel_buffer_object"
			       : "GL_ARB_pixel_buffer_object");
}

int64_t gp_uploaded(int64_t bytes) {
	if (bytes > MOST_BYTES) {
		unknown_size();
	} else if (bytes > 0) {
		gp_tally_add(GP_TOTAL_UPLOAD_BYTES, bytes);
	}
	return bytes;
}

bool gp_has_pixels(const void *pixels) {
	if (pixels) {
		return true;
	}
	/* With an unpack buffer bound, NULL is an offset like any other. */
	const struct gp_context *context = gp_context_to_ask();
	GLint buffer = 0;
	if (!context) {
		unknown_size();
	} else if (has_unpack_buffers(&context->gl)) {
		context->get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING, &buffer);
	}
	return buffer != 0;
}

static bool is_side(GLsizei length) {
	return length > 0 && length <= LONGEST_SIDE;
}

int64_t gp_image_bytes(GLsizei width, GLsizei height, GLsizei depth,
	GLenum format, GLenum type) {
	if (!is_side(width) || !is_side(height) || !is_side(depth)) {
		return 0;
	}
	int64_t pixel_size = gp_pixel_size(format, type);
	return pixel_size > 0 ? pixel_size * width * height * depth
			      : unknown_size();
}

int64_t gp_buffer_bytes(enum gp_buffer_naming naming, GLuint buffer) {
	static const char names[][32] = {"glGetBufferParameteriv",
		"glGetNamedBufferParameteriv",
		"glGetNamedBufferParameterivEXT"};
	struct gp_context *context = gp_context_to_ask();
	if (!context) {
		return unknown_size();
	}
	PFNGLGETBUFFERPARAMETERIVPROC *get =
		&context->get_buffer_parameter[naming];
	if (!*get) {
		int game_errno = errno;
		*get = (PFNGLGETBUFFERPARAMETERIVPROC)gp_gl_lookup(
			&context->gl, names[naming]);
		errno = game_errno;
	}
	GLint size = 0;
	if (*get) {
		(*get)(buffer, GL_BUFFER_SIZE, &size);
	}
	return size > 0 && size < INT32_MAX ? size : unknown_size();
}
