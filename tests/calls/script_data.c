#include "tests/calls/script.h"
#include "tests/games/scene.h"

static char data[1 << 16];

static void uploaded(double bytes) {
	expect("upload_bytes", bytes);
	expect_some("upload_ms");
	next_frame();
}

static void waited(void) {
	expect_some("sync_ms");
	next_frame();
}

static GLuint bind_new_texture(GLenum target) {
	GLuint texture = 0;
	glGenTextures(1, &texture);
	glBindTexture(target, texture);
	return texture;
}

static GLuint bind_new_buffer(GLenum target) {
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(target, buffer);
	return buffer;
}

static void rgba_image(const void *pixels) {
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 16, 8, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, pixels);
}

void play_textures(void) {
	GLuint texture = bind_new_texture(GL_TEXTURE_2D);
	rgba_image(NULL);
	uploaded(0);
	rgba_image(data);
	uploaded(16 * 8 * 4);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 2, 4, 3, GL_RGB,
		GL_UNSIGNED_SHORT_5_6_5, data);
	uploaded(4 * 3 * 2);
	glTextureSubImage2D(texture, 0, 1, 2, 5, 3, GL_RG, GL_FLOAT, data);
	uploaded(5 * 3 * 8);
	glTextureImage2DEXT(texture, GL_TEXTURE_2D, 0, GL_RGB, 4, 7, 0, GL_BGR,
		GL_HALF_FLOAT, data);
	uploaded(4 * 7 * 6);
	glTexImage1D(GL_TEXTURE_1D, 0, GL_RED, 9, 0, GL_RED, GL_BYTE, data);
	uploaded(9);
	glTexImage3D(
		GL_TEXTURE_3D, 0, GL_RGBA, 2, 3, 5, 0, GL_RGBA, GL_SHORT, data);
	uploaded(2 * 3 * 5 * 8);
	glCompressedTexImage2D(
		GL_TEXTURE_2D, 0, GL_COMPRESSED_RED_RGTC1, 8, 8, 0, 32, data);
	glCompressedTextureSubImage2D(
		texture, 0, 4, 4, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, data);
	uploaded(32 + 8);
	bind_new_texture(GL_TEXTURE_2D);
	glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 8, 8);
	uploaded(0);

	/* With an unpack buffer, a null pointer is the buffer's start. */
	bind_new_texture(GL_TEXTURE_2D);
	bind_new_buffer(GL_PIXEL_UNPACK_BUFFER);
	glBufferData(
		GL_PIXEL_UNPACK_BUFFER, sizeof(data), NULL, GL_STREAM_DRAW);
	rgba_image(NULL);
	uploaded(16 * 8 * 4);
}

void play_buffers(void) {
	const GLenum target = GL_COPY_WRITE_BUFFER;
	GLuint buffer = bind_new_buffer(target);
	glBufferData(target, 1000, NULL, GL_DYNAMIC_DRAW);
	uploaded(0);
	glNamedBufferData(buffer, 900, data, GL_DYNAMIC_DRAW);
	glBufferSubData(target, 7, 30, data);
	glNamedBufferSubDataEXT(buffer, 7, 5, data);
	uploaded(935);
	glMapBuffer(target, GL_WRITE_ONLY);
	glUnmapBuffer(target);
	glMapNamedBuffer(buffer, GL_WRITE_ONLY);
	glUnmapNamedBuffer(buffer);
	glMapNamedBufferEXT(buffer, GL_WRITE_ONLY);
	glUnmapNamedBufferEXT(buffer);
	uploaded(3 * 900);
	glMapBufferRange(target, 100, 200, GL_MAP_WRITE_BIT);
	glUnmapBuffer(target);
	uploaded(200);
	glMapBufferRange(
		target, 100, 200, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
	glFlushMappedBufferRange(target, 10, 50);
	glUnmapBuffer(target);
	uploaded(50);

	glMapBufferRange(target, 0, 200, GL_MAP_READ_BIT);
	waited();
	glUnmapBuffer(target);
	uploaded(0);

	/* Nobody sees what is written through a persistent mapping. */
	const GLbitfield persistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
	bind_new_buffer(target);
	glBufferStorage(target, 64, data, persistent);
	glMapBufferRange(target, 0, 64, persistent);
	uploaded(64);

	/* A call that fails at once has uploaded nothing. */
	glBufferSubData(target, 0, -1, data);
	require(!glMapBuffer(target, GL_WRITE_ONLY), "no second mapping");
	require(glGetError() == GL_INVALID_VALUE, "the game's own error");
	uploaded(0);

	/* A size that no driver takes costs one cell, and no more. */
	glBufferSubData(target, 0, PTRDIFF_MAX / 3 * 2, data);
	require(glGetError() != GL_NO_ERROR, "a refusal");
	expect_empty("upload_bytes");
	expect_some("upload_ms");
	next_frame();
	bind_new_buffer(target);
	glBufferData(target, 100, data, GL_STREAM_DRAW);
	uploaded(100);
}

void play_waits(void) {
	glFinish();
	waited();
	GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
	glFlush();
	next_frame();
	require(glClientWaitSync(fence, 0, UINT64_MAX) != GL_WAIT_FAILED,
		"the fence");
	waited();
	glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, data);
	waited();
	glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, data);
	waited();
	glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, data);
	waited();

	GLuint query = 0, samples = 0;
	glGenQueries(1, &query);
	glBeginQuery(GL_SAMPLES_PASSED, query);
	glEndQuery(GL_SAMPLES_PASSED);
	next_frame();
	glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
	waited();

	if (game_window.egl_display) {
		EGLDisplay display = game_window.egl_display;
		EGLSync sync = eglCreateSync(display, EGL_SYNC_FENCE, NULL);
		eglClientWaitSync(display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT,
			EGL_FOREVER);
	} else {
		glXWaitGL();
	}
	waited();
}

/* ES 2 has no unpack buffer to ask about, and its own mapping calls. */
void play_es2(void) {
	rgba_image(NULL);
	uploaded(0);
	rgba_image(data);
	uploaded(16 * 8 * 4);
	glMapBufferOES(GL_ARRAY_BUFFER, GL_WRITE_ONLY_OES);
	glUnmapBufferOES(GL_ARRAY_BUFFER);
	uploaded(3 * sizeof(GLfloat[2]));
	scene_draw(4);
	expect("draw_calls", 4);
}
