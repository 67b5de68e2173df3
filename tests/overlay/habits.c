#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "tests/games/scene.h"
#include "tests/overlay/habits.h"

#define PICKED_NAMES 40

static GLuint query, scene;

static GLuint result_of(GLuint name) {
	GLuint result = 0;
	glGetQueryObjectuiv(name, GL_QUERY_RESULT, &result);
	return result;
}

static GLenum occlusion_target(void) {
	return epoxy_is_desktop_gl() ? GL_SAMPLES_PASSED
				     : GL_ANY_SAMPLES_PASSED;
}

static void begin_query(GLenum target) {
	if (!query) {
		glGenQueries(1, &query);
	}
	glBeginQuery(target, query);
}

static void begin_occlusion(const struct window *window, int frame) {
	begin_query(occlusion_target());
}

static void end_occlusion(const struct window *window, int frame) {
	glEndQuery(occlusion_target());
	require(result_of(query) == 0, "no samples in the game's query");
}

static void begin_primitives(const struct window *window, int frame) {
	begin_query(GL_PRIMITIVES_GENERATED);
	scene_draw(2);
}

static void end_primitives(const struct window *window, int frame) {
	glEndQuery(GL_PRIMITIVES_GENERATED);
	require(result_of(query) == 2, "only the game's primitives");
}

static void begin_condition(const struct window *window, int frame) {
	begin_occlusion(window, frame);
	end_occlusion(window, frame);
	glBeginConditionalRender(query, GL_QUERY_WAIT);
}

static void end_condition(const struct window *window, int frame) {
	glEndConditionalRender();
}

static GLuint current_program(void) {
	GLint program = 0;
	glGetIntegerv(GL_CURRENT_PROGRAM, &program);
	return program;
}

static void begin_feedback(const struct window *window, int frame) {
	if (frame == 1) {
		GLuint buffer = 0;
		glTransformFeedbackVaryings(current_program(), 1,
			(const char *[]){"gl_Position"},
			GL_INTERLEAVED_ATTRIBS);
		glLinkProgram(current_program());
		glGenBuffers(1, &buffer);
		glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
		glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 4096, NULL,
			GL_STREAM_READ);
	}
	glBeginTransformFeedback(GL_TRIANGLES);
}

static void end_feedback(const struct window *window, int frame) {
	glEndTransformFeedback();
}

static void begin_list(const struct window *window, int frame) {
	glNewList(1, GL_COMPILE);
}

static void end_list(const struct window *window, int frame) {
	glEndList();
	begin_occlusion(window, frame);
	glCallList(1);
	end_occlusion(window, frame);
}

static void delete_program(const struct window *window, int frame) {
	if (frame == 2) {
		glDeleteProgram(current_program());
	}
}

static void spoil_program(const struct window *window, int frame) {
	if (frame == 2) {
		glAttachShader(
			current_program(), glCreateShader(GL_VERTEX_SHADER));
		glDisable(GL_DEBUG_OUTPUT);
		glLinkProgram(current_program());
		glEnable(GL_DEBUG_OUTPUT);
	}
}

static void bind_pipeline(const struct window *window, int frame) {
	const char *vertex = "#version 330\nlayout(location = 0) in vec4 at;\n"
			     "void main() { gl_Position = at; }";
	const char *fragment =
		"#version 330\nout vec4 colour;\n"
		"void main() { colour = vec4(0.0, 0.0, 1.0, 1.0); }";
	if (frame == 1) {
		GLuint pipeline = 0;
		glUseProgram(0);
		glGenProgramPipelines(1, &pipeline);
		glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
			glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
		glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
			glCreateShaderProgramv(
				GL_FRAGMENT_SHADER, 1, &fragment));
		glBindProgramPipeline(pipeline);
	}
}

static void choose_subroutine(const struct window *window, int frame) {
	static GLuint program;
	if (frame == 1) {
		const char *source =
			"#version 400\nsubroutine vec4 place();\n"
			"subroutine(place) vec4 a() { return vec4(0.0); }\n"
			"subroutine(place) vec4 b() { return vec4(1.0); }\n"
			"subroutine uniform place chosen;\n"
			"void main() { gl_Position = chosen(); }";
		program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
		scene = current_program();
	}
	glUseProgram(program);
	glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &(GLuint){1});
}

static void check_subroutine(const struct window *window, int frame) {
	GLuint chosen = 0;
	glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &chosen);
	require(chosen == 1, "the game's subroutine");
	glUseProgram(scene);
}

static void draw_lines(const struct window *window, int frame) {
	glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
}

static void draw_nowhere(const struct window *window, int frame) {
	glDrawBuffers(1, &(GLenum){GL_NONE});
}

static void draw_to_back(const struct window *window, int frame) {
	glDrawBuffers(
		1, &(GLenum){epoxy_is_desktop_gl() ? GL_BACK_LEFT : GL_BACK});
}

/* After the first swap, takes every low name but that of the scene's buffer. */
static void pick_names(const struct window *window, int frame) {
	GLint own = 0;
	glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &own);
	for (GLint name = own + 1; name <= PICKED_NAMES; name++) {
		require(frame > 1 || !(glIsBuffer(name) || glIsTexture(name)),
			"a free name");
		glBindTexture(GL_TEXTURE_CUBE_MAP, name);
		glBindBuffer(GL_ARRAY_BUFFER, name);
		GLint size = 0;
		glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
		require(size == (frame > 1 ? name : 0), "the game's buffer");
		glBufferData(GL_ARRAY_BUFFER, name, NULL, GL_STATIC_DRAW);
	}
	glBindBuffer(GL_ARRAY_BUFFER, own);
}

static void use_client_array(const struct window *window, int frame) {
	static const GLfloat triangle[] = {0, 0, 1, 0, 1, -1};
	if (frame == 1) {
		if (epoxy_is_desktop_gl()) {
			glBindVertexArray(0);
		}
		glBindBuffer(GL_ARRAY_BUFFER, 0);
		glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, triangle);
		glEnableVertexAttribArray(0);
	}
}

static void grow_window(const struct window *window, int frame) {
	if (frame == 2) {
		XResizeWindow(window->display, window->id, 900, 720);
		XSync(window->display, False);
	}
}

static void sleep_once(const struct window *window, int frame) {
	usleep(frame == 30 ? 900000 : 10000);
}

static void draw_many(const struct window *window, int frame) {
	scene_draw(122);
}

static void clear_a_texture(const struct window *window, int frame) {
	static GLuint texture, target;
	if (target == 0) {
		glGenTextures(1, &texture);
		glBindTexture(GL_TEXTURE_2D, texture);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512, 256, 0, GL_RGBA,
			GL_UNSIGNED_BYTE, NULL);
		glGenFramebuffers(1, &target);
		glBindFramebuffer(GL_FRAMEBUFFER, target);
		glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
			GL_TEXTURE_2D, texture, 0);
	}
	glBindFramebuffer(GL_FRAMEBUFFER, target);
	glClear(GL_COLOR_BUFFER_BIT);
	glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void run_command(const struct window *window, int frame) {
	if (frame == 3) {
		// NOLINTNEXTLINE(cert-env33-c): the test's own command
		require(system(getenv("COMMAND")) == 0, "the command");
	}
}

/* Under EGL. The objects live on, nameless, while this context binds them. */
static void delete_elsewhere(
	const struct window *window, GLuint buffer, GLuint texture) {
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
		epoxy_gl_version() / 10, EGL_CONTEXT_MINOR_VERSION,
		epoxy_gl_version() % 10, EGL_NONE};
	EGLContext loader = eglCreateContext(window->egl_display,
		EGL_NO_CONFIG_KHR, window->egl_context, version);
	require(loader &&
			eglMakeCurrent(window->egl_display, NULL, NULL, loader),
		"a loader");
	glDeleteBuffers(1, &buffer);
	glDeleteTextures(1, &texture);
	window_make_current(window);
}

static void lose_buffer(const struct window *window, int frame) {
	if (frame == 1) {
		GLuint buffer = 0;
		glGenBuffers(1, &buffer);
		glBindBuffer(GL_ARRAY_BUFFER, buffer);
		glBufferData(GL_ARRAY_BUFFER, 1000, NULL, GL_STREAM_DRAW);
		delete_elsewhere(window, buffer, 0);
	}
}

static void check_buffer(const struct window *window, int frame) {
	GLint size = 0;
	glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
	require(size == 1000, "the game's nameless buffer");
}

static void lose_texture(const struct window *window, int frame) {
	if (frame == 1) {
		GLuint texture = 0;
		glGenTextures(1, &texture);
		glActiveTexture(GL_TEXTURE15);
		glBindTexture(GL_TEXTURE_2D, texture);
		glTexParameteri(
			GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
		delete_elsewhere(window, 0, texture);
	}
}

static void check_texture(const struct window *window, int frame) {
	GLint wrap = 0;
	glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
	require(wrap == GL_MIRRORED_REPEAT, "the game's nameless texture");
}

static void *swap_once(void *window) {
	window_make_current(window);
	window_swap(window);
	window_release(window);
	return NULL;
}

static void swap_on_small_stack(const struct window *window, int frame) {
	pthread_attr_t attributes;
	pthread_t thread;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 24 << 10);
	window_release(window);
	require(pthread_create(
			&thread, &attributes, swap_once, (void *)window) == 0,
		"a thread");
	pthread_join(thread, NULL);
	window_make_current(window);
}

#define KEPT_SIZE 256

static GLubyte kept[KEPT_SIZE * KEPT_SIZE * 4];

static void read_corner(GLubyte *pixels) {
	GLint viewport[4];
	glGetIntegerv(GL_VIEWPORT, viewport);
	glReadPixels(0, viewport[3] - KEPT_SIZE, KEPT_SIZE, KEPT_SIZE, GL_RGBA,
		GL_UNSIGNED_BYTE, pixels);
}

/* A patch under the panel shows whether what comes back is the right way up. */
static void preserve(const struct window *window, int frame) {
	require(eglSurfaceAttrib(window->egl_display, window->egl_surface,
			EGL_SWAP_BEHAVIOR, EGL_BUFFER_PRESERVED),
		"a preserved back buffer");
	glEnable(GL_SCISSOR_TEST);
	glScissor(20, 250, 30, 30);
	glClearColor(0.1F, 0.2F, 0.9F, 1);
	glClear(GL_COLOR_BUFFER_BIT);
	glDisable(GL_SCISSOR_TEST);
	read_corner(kept);
}

static void check_preserved(const struct window *window, int frame) {
	static GLubyte now[sizeof(kept)];
	read_corner(now);
	require(memcmp(now, kept, sizeof(kept)) == 0,
		"the game's own pixels after the swap");
}

const struct habit *habit_find(const char *name) {
	static const struct habit habits[] = {
		{"plain"},
		{"hostile", hostile_set, hostile_reset},
		{"occlusion", begin_occlusion, end_occlusion},
		{"primitives", begin_primitives, end_primitives},
		{"condition", begin_condition, end_condition},
		{"feedback", begin_feedback, end_feedback},
		{"list", begin_list, end_list},
		{"deleted", delete_program},
		{"spoiled", spoil_program},
		{"pipeline", bind_pipeline},
		{"subroutine", choose_subroutine, check_subroutine},
		{"lines", draw_lines},
		{"nowhere", draw_nowhere, draw_to_back},
		{"names", NULL, pick_names},
		{"client", use_client_array},
		{"resize", NULL, grow_window},
		{"sleep", sleep_once},
		{"many", draw_many},
		{"two-passes", NULL, clear_a_texture},
		{"command", run_command},
		{"lost-buffer", lose_buffer, check_buffer},
		{"lost-texture", lose_texture, check_texture},
		{"small-stack", swap_on_small_stack},
		{"preserved", preserve, check_preserved},
	};
	for (size_t i = 0; i < GP_LENGTH(habits); i++) {
		if (strcmp(habits[i].name, name) == 0) {
			return &habits[i];
		}
	}
	require(false, "a known habit");
	return NULL;
}
