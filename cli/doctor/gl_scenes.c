#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/offscreen/offscreen.h"
#include "cli/doctor/painter.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

#define MESH_COLUMNS 16

/* The vertex buffer holds one triangle that covers a target, then the mesh. */
#define COVER_FIRST 0
#define MESH_FIRST 3

struct scenes {
	struct gp_painter base;
	struct gp_offscreen context;
	GLuint plain_program, costly_program;
	GLuint streamed_buffer, streamed_texture, hitch_texture;
	GLuint pass_targets[2 * GP_PASSES];
	GLuint load_target;
	GLsizei load_side;
	GLsync drawn; /* after the last frame's drawing */
};

static struct scenes *scenes_of(struct gp_painter *painter) {
	return (struct scenes *)painter;
}

static const char vertex_shader[] =
	"attribute vec4 position;\n"
	"varying vec2 place;\n"
	"void main() { place = position.xy; gl_Position = position; }";

static const char fragment_preface[] = "#ifdef GL_ES\n"
				       "precision mediump float;\n"
				       "#endif\n"
				       "varying vec2 place;\n";

static const char plain_shader[] =
	"void main() { gl_FragColor = vec4(place, 0.5, 1.0); }";

static const char costly_shader[] =
	"void main() {\n"
	"	vec4 v = place.xyyx;\n"
	"	for (int i = 0; i < 16; i++) { v = fract(v * v.yzwx + 0.3); }\n"
	"	gl_FragColor = v;\n"
	"}";

static void attach(
	GLuint program, GLenum stage, const char *preface, const char *body) {
	GLuint shader = glCreateShader(stage);
	glShaderSource(shader, 2, (const char *[]){preface, body}, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
}

/* 0 if it does not link. */
static GLuint link_program(const char *fragment_shader) {
	GLuint program = glCreateProgram();
	attach(program, GL_VERTEX_SHADER, "", vertex_shader);
	attach(program, GL_FRAGMENT_SHADER, fragment_preface, fragment_shader);
	glBindAttribLocation(program, 0, "position");
	glLinkProgram(program);
	GLint linked = GL_FALSE;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	return linked ? program : 0;
}

static GLuint create_texture(GLsizei side) {
	GLuint texture = 0;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, side, side, 0, GL_RGBA,
		GL_UNSIGNED_BYTE, NULL);
	return texture;
}

/* 0 if it cannot be drawn to. */
static GLuint create_target(GLsizei side) {
	GLuint target = 0;
	glGenFramebuffers(1, &target);
	glBindFramebuffer(GL_FRAMEBUFFER, target);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_2D, create_texture(side), 0);
	GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
	return status == GL_FRAMEBUFFER_COMPLETE ? target : 0;
}

static GLuint create_buffer(GLsizeiptr size, const void *data, GLenum usage) {
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_ARRAY_BUFFER, buffer);
	glBufferData(GL_ARRAY_BUFFER, size, data, usage);
	return buffer;
}

/* Each triangle covers pixels, so that no stage culls it before it counts. */
static void create_vertices(void) {
	struct triangle {
		GLfloat corners[3][2];
	} triangles[1 + GP_MESH_TRIANGLES] = {{{{-1, -1}, {3, -1}, {-1, 3}}}};
	const GLfloat cell = 2.0F / MESH_COLUMNS;
	for (int i = 0; i < GP_MESH_TRIANGLES; i++) {
		int column = i % MESH_COLUMNS, row = i / MESH_COLUMNS;
		GLfloat x = (GLfloat)column * cell - 1;
		GLfloat y = (GLfloat)row * cell - 1;
		triangles[1 + i] = (struct triangle){
			{{x, y}, {x + cell, y}, {x, y + cell}}};
	}
	create_buffer(sizeof(triangles), triangles, GL_STATIC_DRAW);
	glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
	glEnableVertexAttribArray(0);
}

static bool can_paint(const struct gp_gl *gl) {
	return gp_gl_has_version(gl, 30, 20) ||
		(gp_gl_has_version(gl, 20, 0) &&
			gp_gl_has_extension(gl, "GL_ARB_framebuffer_object"));
}

static bool create_objects(struct scenes *scenes, struct gp_status *why) {
	const struct gp_gl *gl = &scenes->context.gl;
	if (!can_paint(gl)) {
		gp_status_set(why, "%s lacks shaders or framebuffer objects",
			gl->version_text);
		return false;
	}
	scenes->plain_program = link_program(plain_shader);
	scenes->costly_program = link_program(costly_shader);
	bool complete = scenes->plain_program && scenes->costly_program;
	for (size_t i = 0; i < GP_LENGTH(scenes->pass_targets); i++) {
		scenes->pass_targets[i] = create_target(GP_PASS_SIDE);
		complete = complete && scenes->pass_targets[i];
	}
	create_vertices();
	scenes->streamed_buffer =
		create_buffer(GP_UPLOAD_BUFFER_BYTES, NULL, GL_DYNAMIC_DRAW);
	scenes->streamed_texture = create_texture(GP_UPLOAD_TEXTURE_SIDE);
	scenes->hitch_texture = create_texture(1);
	glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
	gp_status_set(why, "the driver refused a shader or a render target");
	return complete;
}

static void aim(GLuint target, GLsizei side, GLuint program) {
	glBindFramebuffer(GL_FRAMEBUFFER, target);
	glViewport(0, 0, side, side);
	glUseProgram(program);
}

/* Blended, or a tiling GPU would shade only the last layer. */
static void draw_load(const struct scenes *scenes, int draws) {
	aim(scenes->load_target, scenes->load_side, scenes->costly_program);
	glEnable(GL_BLEND);
	for (int i = 0; i < draws; i++) {
		glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	}
	glDisable(GL_BLEND);
}

/* The target is no larger, since a tiling GPU may visit every tile. */
static void resize_load(struct gp_painter *painter, int side) {
	scenes_of(painter)->load_side = side;
	scenes_of(painter)->load_target = create_target(side);
}

static void upload(const struct scenes *scenes) {
	static const char zeros[GP_UPLOAD_BUFFER_BYTES];
	_Static_assert(4 * GP_UPLOAD_TEXTURE_SIDE * GP_UPLOAD_TEXTURE_SIDE <=
			sizeof(zeros),
		"the texture is filled from the same bytes");
	glBindBuffer(GL_ARRAY_BUFFER, scenes->streamed_buffer);
	glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(zeros), zeros);
	glBindTexture(GL_TEXTURE_2D, scenes->streamed_texture);
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, GP_UPLOAD_TEXTURE_SIDE,
		GP_UPLOAD_TEXTURE_SIDE, GL_RGBA, GL_UNSIGNED_BYTE, zeros);
}

/* No GPU stores three bytes a pixel, so the driver has to convert them. */
static void upload_slowly(const struct scenes *scenes) {
	const GLsizei side = GP_HITCH_TEXTURE_SIDE;
	uint8_t *pixels = gp_alloc((size_t)side * (size_t)side, 3);
	glBindTexture(GL_TEXTURE_2D, scenes->hitch_texture);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, side, side, 0, GL_RGB,
		GL_UNSIGNED_BYTE, pixels);
	free(pixels);
}

/* Nothing is cleared: a driver may clear with draws, which counters see. */
static void draw(struct gp_painter *painter, const struct gp_work *work) {
	const struct scenes *scenes = scenes_of(painter);
	for (int i = 0; i < work->passes; i++) {
		aim(scenes->pass_targets[i], GP_PASS_SIDE,
			scenes->plain_program);
		glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	}
	if (work->load_draws > 0) {
		draw_load(scenes, work->load_draws);
	}
	if (work->stream) {
		upload(scenes);
	}
	if (work->hitch) {
		upload_slowly(scenes);
	}
	aim(0, GP_SURFACE_SIDE,
		work->stream ? link_program(plain_shader)
			     : scenes->plain_program);
	glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	for (int i = 0; i < work->mesh_draws; i++) {
		glDrawArrays(GL_TRIANGLES, MESH_FIRST, 3 * GP_MESH_TRIANGLES);
	}
	if (work->stream) {
		glFinish();
	}
}

static void flush(struct gp_painter *painter) {
	glFlush();
}

static void swap(struct gp_painter *painter) {
	if (!gp_offscreen_swap(&scenes_of(painter)->context)) {
		gp_log("cannot draw the workload: a swap failed");
		exit(EXIT_FAILURE);
	}
}

static void wait_idle(struct gp_painter *painter) {
	glFinish();
}

static bool is_gpu_behind(struct gp_painter *painter) {
	struct scenes *scenes = scenes_of(painter);
	const struct gp_gl *gl = &scenes->context.gl;
	if (!gp_gl_has_version(gl, 32, 30) &&
		!gp_gl_has_extension(gl, "GL_ARB_sync")) {
		return false;
	}
	bool is_behind = false;
	if (scenes->drawn) {
		is_behind = glClientWaitSync(scenes->drawn, 0, 0) ==
			GL_TIMEOUT_EXPIRED;
		glDeleteSync(scenes->drawn);
	}
	scenes->drawn = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
	return is_behind;
}

static void finish(struct gp_painter *painter) {
	GLenum error = glGetError();
	gp_offscreen_close(&scenes_of(painter)->context);
	if (error != GL_NO_ERROR) {
		gp_log("cannot draw the workload: GL error 0x%04x", error);
		exit(EXIT_FAILURE);
	}
}

static const struct gp_painter_impl painter_impl = {
	.resize_load = resize_load,
	.draw = draw,
	.flush = flush,
	.swap = swap,
	.wait_idle = wait_idle,
	.is_gpu_behind = is_gpu_behind,
	.finish = finish,
};

struct gp_painter *gp_gl_painter_create(size_t route, struct gp_status *why) {
	static struct scenes scenes = {.base.impl = &painter_impl};
	struct gp_offscreen_route routes[GP_ROUTES_MAX];
	gp_status_set(why, "the GPU has gone");
	if (route >= gp_offscreen_routes_find(routes) ||
		!gp_offscreen_open(&scenes.context, &routes[route], why)) {
		return NULL;
	}
	if (!create_objects(&scenes, why)) {
		gp_offscreen_close(&scenes.context);
		return NULL;
	}
	return &scenes.base;
}
