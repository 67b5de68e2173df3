#include <stdio.h>
#include <string.h>

#include "tests/pitfalls/games/habits.h"

/* More than the shim has made by the time that a habit picks them. */
#define PICKED_NAMES 256

static const GLenum targets[] = {GL_VERTICES_SUBMITTED, GL_PRIMITIVES_SUBMITTED,
	GL_FRAGMENT_SHADER_INVOCATIONS, GL_PRIMITIVES_GENERATED,
	GL_SAMPLES_PASSED, GL_TIME_ELAPSED};

enum {
	TARGETS = sizeof(targets) / sizeof(targets[0])
};

static void print_error(const char *after) {
	printf("%s: error %#x\n", after, glGetError());
}

static GLuint result_of(GLuint name) {
	GLuint result = 0;
	glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
	return result;
}

static void print_current(const GLuint names[TARGETS]) {
	for (int i = 0; i < TARGETS; i++) {
		GLint name = -1, indexed = -1;
		glGetQueryiv(targets[i], GL_CURRENT_QUERY, &name);
		glGetQueryIndexediv(targets[i], 0, GL_CURRENT_QUERY, &indexed);
		require(name == indexed, "one current query");
		printf("%s ",
			name == 0                          ? "none"
				: (GLuint)name == names[i] ? "mine"
							   : "another's");
	}
	puts("");
}

/* From before its first swap to frame 2, in frame 6, and in frames 10 to 12. */
static void own_queries(struct stage *stage) {
	GLuint names[TARGETS];
	glGenQueries(TARGETS, names);
	for (int frame = 1; frame <= 16; frame++) {
		print_current(names);
		for (int i = 0; i < TARGETS &&
			(frame == 1 || frame == 6 || frame == 10);
			i++) {
			glBeginQuery(targets[i], names[i]);
		}
		stage_draw(stage);
		for (int i = 0; i < TARGETS &&
			(frame == 2 || frame == 6 || frame == 12);
			i++) {
			glEndQuery(targets[i]);
			GLuint result = result_of(names[i]);
			printf("%#x: %u\n", targets[i],
				targets[i] == GL_TIME_ELAPSED ? 0 : result);
		}
		window_swap(&stage->window);
	}
	print_error("queries");
}

static void occlusion_every_frame(struct stage *stage) {
	GLuint name = 0;
	glGenQueries(1, &name);
	for (int i = 0; i < 10; i++) {
		glBeginQuery(GL_SAMPLES_PASSED, name);
		stage_draw(stage);
		glEndQuery(GL_SAMPLES_PASSED);
		glBeginConditionalRender(name, GL_QUERY_WAIT);
		window_swap(&stage->window);
		glEndConditionalRender();
		printf("%u samples\n", result_of(name));
	}
	print_error("occlusion");
}

static void begin_query(GLuint name) {
	glBeginQuery(GL_SAMPLES_PASSED, name);
	glEndQuery(GL_SAMPLES_PASSED);
	glDeleteQueries(1, &name);
}

static void ask_if_query(GLuint name) {
	printf("%d", glIsQuery(name));
}

static void delete_query(GLuint name) {
	glDeleteQueries(1, &name);
}

static void read_query(GLuint name) {
	result_of(name);
}

static void read_query_into_buffer(GLuint name) {
	GLint buffer = 0;
	glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
	glGetQueryBufferObjectuiv(name, buffer, GL_QUERY_RESULT_AVAILABLE, 0);
}

static void render_on_query(GLuint name) {
	glBeginConditionalRender(name, GL_QUERY_WAIT);
}

/* The errors are part of what it prints: most of these calls should fail. */
static void picked_names(struct stage *stage) {
	void (*const uses[])(GLuint) = {begin_query, ask_if_query, delete_query,
		read_query, read_query_into_buffer, render_on_query};
	for (size_t i = 0; i < sizeof(uses) / sizeof(uses[0]); i++) {
		stage_play(stage, 3);
		for (GLuint name = 1; name <= PICKED_NAMES; name++) {
			uses[i](name);
			printf("%x ", glGetError());
		}
		puts("");
	}
	stage_play(stage, 3);
	glEndQuery(GL_VERTICES_SUBMITTED);
	print_error("ending a query that was not begun");
	stage_play(stage, 3);
}

static void query_buffer(struct stage *stage) {
	GLuint buffer = 0, words[4] = {1, 2, 3, 4};
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_QUERY_BUFFER, buffer);
	glBufferData(GL_QUERY_BUFFER, sizeof(words), words, GL_STATIC_READ);
	stage_play(stage, 10);
	GLint bound = 0;
	glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
	glGetBufferSubData(GL_QUERY_BUFFER, 0, sizeof(words), words);
	printf("bound %d: %u %u %u %u\n", (GLuint)bound == buffer, words[0],
		words[1], words[2], words[3]);
	print_error("query buffer");
}

static void print_message(GLenum source, GLenum type, GLuint id,
	GLenum severity, GLsizei length, const GLchar *text, const void *user) {
	if (type == GL_DEBUG_TYPE_ERROR) {
		printf("callback: %s\n", text);
	}
}

static void pending_error(struct stage *stage) {
	glEnable(GL_DEBUG_OUTPUT);
	glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
	glDebugMessageCallback(print_message, NULL);
	glLineWidth(-1);
	stage_play(stage, 5);
	print_error("five frames later");
	stage_play(stage, 5);
	print_error("ten frames later");
}

static void list_across_swap(struct stage *stage) {
	stage_play(stage, 3);
	stage_draw(stage);
	glNewList(1, GL_COMPILE);
	window_swap(&stage->window);
	glEndList();
	for (int i = 0; i < 6; i++) {
		glCallList(1);
		stage_play(stage, 1);
	}
	print_error("lists");
}

static void failed_list(struct stage *stage) {
	stage_play(stage, 3);
	glNewList(1, GL_TRIANGLES);
	print_error("a bad mode");
	stage_play(stage, 3);
	if (strstr(stage->api, "core")) {
		glNewList(1, GL_COMPILE);
	} else {
		glBegin(GL_POINTS);
		glNewList(1, GL_COMPILE);
		glEnd();
	}
	print_error("a bad time");
	stage_play(stage, 4);
}

static void play_with_listed_query(struct stage *stage, GLenum mode) {
	glNewList(1, mode);
	glBeginQuery(GL_VERTICES_SUBMITTED, 3);
	glEndQuery(GL_VERTICES_SUBMITTED);
	glBeginQuery(GL_VERTICES_SUBMITTED, 4);
	glEndList();
	if (mode == GL_COMPILE_AND_EXECUTE) {
		glEndQuery(GL_VERTICES_SUBMITTED);
	}
	while (stage->frame < 10) {
		stage_play(stage, 1);
		glCallList(1);
		stage_draw(stage);
		glEndQuery(GL_VERTICES_SUBMITTED);
		printf("%u vertices\n", result_of(4));
		window_swap(&stage->window);
	}
	print_error("listed queries");
}

static void query_listed_early(struct stage *stage) {
	play_with_listed_query(stage, GL_COMPILE);
}

static void query_listed_late(struct stage *stage) {
	stage_play(stage, 4);
	play_with_listed_query(stage, GL_COMPILE);
}

static void query_listed_and_run(struct stage *stage) {
	stage_play(stage, 4);
	play_with_listed_query(stage, GL_COMPILE_AND_EXECUTE);
}

const struct habit query_habits[] = {
	{"own-queries", own_queries},
	{"occlusion-every-frame", occlusion_every_frame},
	{"picked-names", picked_names},
	{"query-buffer", query_buffer},
	{"pending-error", pending_error},
	{"list-across-swap", list_across_swap},
	{"failed-list", failed_list},
	{"query-listed-early", query_listed_early},
	{"query-listed-late", query_listed_late},
	{"query-listed-and-run", query_listed_and_run},
	{0},
};
