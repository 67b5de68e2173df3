#include "cli/doctor/scenes.h"
#include "cli/common/offscreen/offscreen.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

#define MESH_COLUMNS 16
#define LOAD_SIDE_MIN 4
#define LOAD_SIDE_MAX 1024
#define LOAD_TARGET_NS (3 * GP_NS_PER_MS / 2)

/* The vertex buffer holds one triangle that covers a target, then the mesh. */
#define COVER_FIRST 0
#define MESH_FIRST 3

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

bool gp_scenes_init(struct gp_scenes *scenes, const struct gp_gl *gl,
	struct gp_status *why) {
	if (!can_paint(gl)) {
		gp_status_set(why, "%s lacks shaders or framebuffer objects",
			gl->version_text);
		return false;
	}
	*scenes = (struct gp_scenes){
		.plain_program = link_program(plain_shader),
		.costly_program = link_program(costly_shader),
		.load_target = create_target(LOAD_SIDE_MIN),
		.load_side = LOAD_SIDE_MIN,
	};
	bool complete = scenes->plain_program && scenes->costly_program &&
		scenes->load_target;
	for (size_t i = 0; i < GP_LENGTH(scenes->pass_targets); i++) {
		scenes->pass_targets[i] = create_target(GP_PASS_SIDE);
		complete = complete && scenes->pass_targets[i];
	}
	create_vertices();
	scenes->streamed_buffer =
		create_buffer(GP_UPLOAD_BUFFER_BYTES, NULL, GL_DYNAMIC_DRAW);
	scenes->streamed_texture = create_texture(GP_UPLOAD_TEXTURE_SIDE);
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
static void draw_load(const struct gp_scenes *scenes, int draws) {
	aim(scenes->load_target, scenes->load_side, scenes->costly_program);
	glEnable(GL_BLEND);
	for (int i = 0; i < draws; i++) {
		glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	}
	glDisable(GL_BLEND);
}

static int64_t time_load(const struct gp_scenes *scenes) {
	int64_t best = INT64_MAX;
	for (int attempt = 0; attempt < 3; attempt++) {
		int64_t start = gp_now_ns();
		draw_load(scenes, GP_LOAD_DRAWS);
		glFinish();
		int64_t taken = gp_now_ns() - start;
		best = taken < best ? taken : best;
	}
	return best;
}

void gp_scenes_calibrate(struct gp_scenes *scenes) {
	/* On a slow board a wait alone can take longer than the target. */
	int64_t overhead = time_load(scenes);
	while (scenes->load_side < LOAD_SIDE_MAX) {
		GLsizei side = scenes->load_side * 3 / 2;
		scenes->load_side = side < LOAD_SIDE_MAX ? side : LOAD_SIDE_MAX;
		/* No larger, since a tiling GPU may visit every tile. */
		scenes->load_target = create_target(scenes->load_side);
		if (time_load(scenes) >= overhead + LOAD_TARGET_NS) {
			return;
		}
	}
}

static void upload(const struct gp_scenes *scenes) {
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

static void pause_frame(void) {
	glFinish();
	int64_t spun = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) +
		GP_PAUSE_SPIN_MS * GP_NS_PER_MS;
	while (gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) < spun) {
	}
	gp_sleep_ns(GP_PAUSE_SLEEP_MS * GP_NS_PER_MS);
}

/* Nothing is cleared: a driver may clear with draws, which some counters see.
 */
void gp_scenes_draw(struct gp_scenes *scenes, const struct gp_work *work) {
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
	aim(0, GP_SURFACE_SIDE,
		work->stream ? link_program(plain_shader)
			     : scenes->plain_program);
	glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	for (int i = 0; i < work->mesh_draws; i++) {
		glDrawArrays(GL_TRIANGLES, MESH_FIRST, 3 * GP_MESH_TRIANGLES);
	}
	if (work->pause) {
		pause_frame();
		/* So that the GPU has work on both sides of the pause. */
		glDrawArrays(GL_TRIANGLES, COVER_FIRST, 3);
	}
}
