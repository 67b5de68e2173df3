/*
 * steps API FRAMES SCRIPT...: frames take turns among the scripts, in which
 * each letter is one step.
 *
 *   d    draw a small triangle       0-3  bind the window or a texture
 *   h    draw a heavy one over all   4-6  bind a shadow map, 3 targets, MSAA
 *   c    clear                       a    attach another texture to target 1
 *   n    clear target 2 by its name  R    bind target 3 for reading
 *   x    dispatch a heavy shader     r    read a pixel of target 3
 *   m    generate mipmaps            l    label target 2
 *   f F  glFlush, glFinish           { }  a debug group; | opens another
 *   s    sleep for 4 ms              [ ]  print the milliseconds in between
 *   q    let other threads finish
 *   w    halve the window            K    be killed, after a second
 *   e    attach a new rectangle texture of 30x20 to the bound target
 *   ( )  the game's own GL_TIME_ELAPSED, printed in microseconds at the end
 *   < >  its own GL_VERTICES_SUBMITTED, printed at the end
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/games/scene.h"
#include "tests/games/window.h"
#include "tests/steady/rest.h"

#define SIDE 192

static struct window window;
static GLuint targets[7], textures[2], plain, heavy;
static struct query {
	GLuint name;
	unsigned divisor;
} queries[256];
static size_t query_count;

static GLuint attach_texture(
	GLenum point, GLenum format, GLenum type, int side) {
	GLuint texture;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, side, side, 0, format,
		type, NULL);
	glFramebufferTexture2D(
		GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
	return texture;
}

static GLuint attach_color(int index) {
	return attach_texture(
		GL_COLOR_ATTACHMENT0 + index, GL_RGBA, GL_UNSIGNED_BYTE, SIDE);
}

static void attach_immutable(int index) {
	GLuint texture;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index,
		GL_TEXTURE_2D, texture, 0);
}

static void attach_multisampled(GLenum point, GLenum format) {
	GLuint buffer;
	glGenRenderbuffers(1, &buffer);
	glBindRenderbuffer(GL_RENDERBUFFER, buffer);
	glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, format, 80, 60);
	glFramebufferRenderbuffer(
		GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

/* Each is made when it is first used, since GLES 2 lacks some. */
static void bind_target(int index) {
	bool is_new = index != 0 && targets[index] == 0;
	if (is_new) {
		glGenFramebuffers(1, &targets[index]);
	}
	glBindFramebuffer(GL_FRAMEBUFFER, targets[index]);
	if (!is_new) {
		return;
	}
	if (index == 1) {
		textures[1] = attach_color(0);
		textures[0] = attach_color(0);
	} else if (index == 4) {
		attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT,
			GL_UNSIGNED_INT, 64);
	} else if (index == 6) {
		attach_multisampled(GL_COLOR_ATTACHMENT0, GL_RGBA8);
		attach_multisampled(
			GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
	} else if (index == 5) {
		for (int i = 0; i < 3; i++) {
			attach_immutable(i);
		}
	} else {
		attach_color(0);
	}
}

static void attach_rectangle(void) {
	GLuint texture;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_RECTANGLE, texture);
	glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 30, 20, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, NULL);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_RECTANGLE, texture, 0);
}

static void attach_other_texture(void) {
	static size_t turn;
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_2D, textures[++turn % 2], 0);
}

static void dispatch(void) {
	static const char *const source =
		"#version 430\n"
		"layout(local_size_x = 64) in;"
		"layout(std430, binding = 0) buffer b { float v[]; };"
		"void main() { float x = float(gl_GlobalInvocationID.x);"
		"for (int i = 0; i < 20; i++) x = sin(x) * 3.0;"
		"v[gl_LocalInvocationID.x] = x; }";
	static GLuint program, buffer;
	if (program == 0) {
		program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
		glGenBuffers(1, &buffer);
		glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
		glBufferData(GL_SHADER_STORAGE_BUFFER, 64 * sizeof(float), NULL,
			GL_DYNAMIC_COPY);
	}
	glUseProgram(program);
	glDispatchCompute(256, 1, 1);
}

static void begin_query(GLenum target, unsigned divisor) {
	require(query_count < GP_LENGTH(queries), "room for a query");
	struct query *query = &queries[query_count++];
	query->divisor = divisor;
	glGenQueries(1, &query->name);
	glBeginQuery(target, query->name);
}

static void step(char letter) {
	static int64_t started_ns;
	GLubyte pixel[4];
	switch (letter) {
	case 'd':
	case 'h':
		glUseProgram(letter == 'h' ? heavy : plain);
		scene_draw(1);
		break;
	case 'c':
		glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
		break;
	case 'n':
		glClearNamedFramebufferfv(
			targets[2], GL_COLOR, 0, (GLfloat[4]){0});
		break;
	case 'x':
		dispatch();
		break;
	case 'm':
		glGenerateMipmap(GL_TEXTURE_2D);
		break;
	case 'a':
		attach_other_texture();
		break;
	case 'e':
		attach_rectangle();
		break;
	case 'R':
		glBindFramebuffer(GL_READ_FRAMEBUFFER, targets[3]);
		break;
	case 'r':
		glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
		break;
	case 'l':
		glObjectLabel(
			GL_FRAMEBUFFER, targets[2], 5, "Bloom, and no more");
		break;
	case '{':
	case '|':
		glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1,
			letter == '{' ? "Scene" : "=Trees, \"far\"\n");
		break;
	case '}':
		glPopDebugGroup();
		break;
	case 'f':
		glFlush();
		break;
	case 'F':
		glFinish();
		break;
	case 'q':
		await_other_threads();
		break;
	case 's':
		gp_sleep_ns(4 * GP_NS_PER_MS);
		break;
	case 'w':
		XResizeWindow(window.display, window.id, SIDE / 2, SIDE / 2);
		XSync(window.display, False);
		glViewport(0, 0, SIDE / 2, SIDE / 2);
		break;
	case 'K':
		gp_sleep_ns(GP_NS_PER_S);
		await_other_threads();
		raise(SIGKILL);
		break;
	case '[':
		started_ns = gp_now_ns();
		break;
	case ']':
		printf("%f\n", gp_ns_to_ms(gp_now_ns() - started_ns));
		break;
	case '(':
		begin_query(GL_TIME_ELAPSED, 1000);
		break;
	case '<':
		begin_query(GL_VERTICES_SUBMITTED, 1);
		break;
	case ')':
	case '>':
		glEndQuery(letter == ')' ? GL_TIME_ELAPSED
					 : GL_VERTICES_SUBMITTED);
		break;
	default:
		require(letter >= '0' && letter <= '6', "a known step");
		bind_target(letter - '0');
	}
}

int main(int argc, char *argv[]) {
	require(argc >= 4, "usage: steps API FRAMES SCRIPT...");
	window = window_open(argv[1], SIDE, SIDE);
	scene_init();
	glGetIntegerv(GL_CURRENT_PROGRAM, (GLint *)&plain);
	heavy = scene_program(
		"void main() { gl_Position = vec4(position.xy * 9.0, 0.0, 1.0); }",
		"void main() { float x = gl_FragCoord.x + gl_FragCoord.y;"
		"for (int i = 0; i < 5; i++) x = sin(x) * 3.0;"
		"colour = vec4(x); }");
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE);
	for (int i = 3; i >= 0; i--) {
		bind_target(i);
	}
	for (int frame = 0; frame < atoi(argv[2]); frame++) {
		for (char *at = argv[3 + frame % (argc - 3)]; *at; at++) {
			step(*at);
		}
		window_swap(&window);
	}
	for (size_t i = 0; i < query_count; i++) {
		GLuint result = 0;
		glGetQueryObjectuiv(queries[i].name, GL_QUERY_RESULT, &result);
		printf("%u\n", result / queries[i].divisor);
	}
	require(glGetError() == GL_NO_ERROR, "no GL error");
	window_close(&window);
	return 0;
}
