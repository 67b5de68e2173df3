#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <pthread.h>
#include <stdio.h>

#include "tests/events/plan.h"

static char data[BUFFER_BYTES];
static GLuint fragment, program;

static GLuint compile(GLenum stage, const char *source, int delay_ms) {
	GLuint shader = glCreateShader(stage);
	/* In two strings, of which the first goes by its length. */
	glShaderSource(shader, 2, (const char *[]){source, source + 5},
		(GLint[]){5, -1});
	delay_next_call(delay_ms);
	glCompileShader(shader);
	return shader;
}

static void link_program(void) {
	GLuint vertex = compile(GL_VERTEX_SHADER, VERTEX_SOURCE, 0);
	program = glCreateProgram();
	glObjectLabel(GL_PROGRAM, program, 5, "waterfall");
	glAttachShader(program, vertex);
	glAttachShader(program, fragment);
	glDeleteShader(vertex);
	delay_next_call(PLANTED_MS);
	glLinkProgram(program);
	glDetachShader(program, vertex);
	printf("%u\n", program);
}

static void draw(int delay_ms) {
	delay_next_call(delay_ms);
	glDrawArrays(GL_POINTS, 0, 1);
}

static void upload(GLint format, const void *pixels) {
	delay_next_call(PLANTED_MS);
	glTexImage2D(GL_TEXTURE_2D, 0, format, 512, 256, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, pixels);
}

static void renew_texture(void) {
	glDeleteTextures(1, &(GLuint){TEXTURE_NAME});
	glBindTexture(GL_TEXTURE_2D, TEXTURE_NAME);
}

/* With no context the call does nothing, but takes its time. */
static void *load(void *unused) {
	delay_next_call(PLANTED_MS);
	glFinish();
	return NULL;
}

void play_planted(enum planted step) {
	switch (step) {
	case PLANTED_COMPILE:
		fragment = compile(
			GL_FRAGMENT_SHADER, FRAGMENT_SOURCE, PLANTED_MS);
		break;
	case PLANTED_LINK:
		link_program();
		break;
	case PLANTED_FIRST_DRAW:
		glUseProgram(program);
		draw(PLANTED_MS);
		break;
	case PLANTED_DRAW:
		draw(0);
		draw(0);
		draw(PLANTED_MS);
		break;
	case PLANTED_TEXTURE:
		renew_texture();
		glObjectLabel(GL_TEXTURE, TEXTURE_NAME, -1, AWKWARD_LABEL);
		upload(GL_RGB8, data);
		break;
	case PLANTED_LATE_LABEL:
		renew_texture();
		upload(GL_SRGB8_ALPHA8, data);
		glObjectLabel(GL_TEXTURE, TEXTURE_NAME, -1, "boss");
		break;
	case PLANTED_REUSED_NAME:
		renew_texture();
		upload(3, data);
		renew_texture();
		glObjectLabel(GL_TEXTURE, TEXTURE_NAME, -1, "another");
		break;
	case PLANTED_UNPACK_BUFFER:
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, BUFFER_NAME);
		glBufferData(GL_PIXEL_UNPACK_BUFFER, BUFFER_BYTES, data,
			GL_STREAM_DRAW);
		upload(GL_RGBA8, (const void *)4);
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
		break;
	case PLANTED_BUFFER:
		glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, BUFFER_NAME);
		glObjectLabel(GL_BUFFER, BUFFER_NAME, -1, "terrain");
		delay_next_call(PLANTED_MS);
		glBufferData(GL_ELEMENT_ARRAY_BUFFER, BUFFER_BYTES, data,
			GL_STATIC_DRAW);
		break;
	case PLANTED_BUFFER_UPDATE:
		delay_next_call(PLANTED_MS);
		glBufferSubData(
			GL_ELEMENT_ARRAY_BUFFER, 4, BUFFER_BYTES / 2, data);
		break;
	case PLANTED_FENCE: {
		GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
		delay_next_call(PLANTED_MS);
		glClientWaitSync(fence, 0, 0);
		break;
	}
	case PLANTED_READ_BACK:
		delay_next_call(PLANTED_MS);
		glReadPixels(0, 0, 16, 8, GL_BGRA, GL_UNSIGNED_BYTE, data);
		break;
	case PLANTED_LOADER: {
		pthread_t loader;
		pthread_create(&loader, NULL, load, NULL);
		pthread_join(loader, NULL);
		break;
	}
	case PLANTED_END:
		break;
	}
}

void play_flood(int frame) {
	for (int i = 0; i < FLOOD_CALLS; i++) {
		delay_next_call(1);
		glFinish();
	}
	if (frame == FLOOD_FRAMES - 1) {
		upload(GL_RGB8, data);
	}
}

void play_quiet(void) {
	glFinish();
}
