#include <string.h>

#include "tests/calls/script.h"
#include "tests/games/scene.h"

static void expect_first_uses(int programs) {
	expect("programs_first_used", programs);
	expect_some("first_draw_ms");
}

static void expect_compiles(int shaders) {
	expect("shaders_compiled", shaders);
	expect_some("shader_ms");
}

/* Binding a new program may wait for its link, so it is shader time. */
static void first_draws_with(GLuint program) {
	glUseProgram(program);
	scene_draw(2);
	expect("program_switches", 1);
	expect("draw_calls", 2);
	expect_some("shader_ms");
	expect_first_uses(1);
	next_frame();
}

static void reload_as_binary(GLuint program) {
	static char binary[1 << 20];
	GLint formats = 0;
	GLsizei size = 0;
	GLenum format = 0;
	glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &formats);
	require(formats > 0, "program binaries");
	glGetProgramBinary(program, sizeof(binary), &size, &format, binary);
	GLuint copy = glCreateProgram();
	skip_frame();
	glProgramBinary(copy, format, binary, size);
	expect_some("shader_ms");
	next_frame();
	first_draws_with(copy);
}

void play_programs(void) {
	GLuint first = plain_program(), second = plain_program();
	expect_compiles(4);
	next_frame();

	GLint linked = 0;
	glGetProgramiv(first, GL_LINK_STATUS, &linked);
	expect_some("shader_ms");
	next_frame();

	/* A program that is only bound has not been used. */
	glUseProgram(second);
	skip_frame();
	first_draws_with(first);
	first_draws_with(second);

	glUseProgram(first);
	glGetUniformLocation(first, "none");
	scene_draw(1);
	expect("program_switches", 1);
	expect("draw_calls", 1);
	next_frame();

	glLinkProgram(first);
	scene_draw(2);
	expect_some("shader_ms");
	expect("draw_calls", 2);
	expect_first_uses(1);
	next_frame();

	/* A deleted program lives on while it is bound. */
	glDeleteProgram(second);
	second = plain_program();
	glUseProgram(second);
	glDeleteProgram(second);
	skip_frame();
	scene_draw(1);
	expect("draw_calls", 1);
	expect_first_uses(1);
	next_frame();

	reload_as_binary(first);
}

static GLuint stage(GLenum kind, const char *body) {
	return glCreateShaderProgramv(kind, 2,
		(const char *[]){"#version 430 compatibility\n", body});
}

void play_pipelines(void) {
	static const char white[] = "void main() { gl_FragColor = vec4(1); }";
	GLuint vertex = stage(
		GL_VERTEX_SHADER, "void main() { gl_Position = vec4(1); }");
	GLuint fragments[] = {stage(GL_FRAGMENT_SHADER, white),
		stage(GL_FRAGMENT_SHADER, white)};
	GLuint compute = stage(GL_COMPUTE_SHADER,
		"layout(local_size_x = 1) in; void main() {}");
	expect_compiles(4);
	next_frame();

	GLuint pipeline = 0;
	glGenProgramPipelines(1, &pipeline);
	glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
	glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragments[0]);
	glUseProgramStages(pipeline, GL_COMPUTE_SHADER_BIT, compute);
	glBindProgramPipeline(pipeline);
	skip_frame();

	/* The bound program hides the pipeline. */
	scene_draw(1);
	expect("draw_calls", 1);
	next_frame();

	glUseProgram(0);
	scene_draw(2);
	expect("program_switches", 1);
	expect("draw_calls", 2);
	expect_first_uses(2);
	next_frame();

	glDispatchCompute(1, 1, 1);
	glDispatchCompute(1, 1, 1);
	expect("dispatches", 2);
	expect_first_uses(1);
	next_frame();

	glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragments[1]);
	skip_frame();
	scene_draw(1);
	expect("draw_calls", 1);
	expect_first_uses(1);
}

void play_old_programs(void) {
	static const char assembly[] =
		"!!ARBfp1.0\nMOV result.color, fragment.color;\nEND";
	GLuint program = plain_program();
	skip_frame();

	/* Assembly programs have names of their own. */
	glUseProgram(0);
	glEnable(GL_FRAGMENT_PROGRAM_ARB);
	glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, program);
	glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB,
		strlen(assembly), assembly);
	scene_draw(2);
	expect("program_switches", 2);
	expect_compiles(1);
	expect("draw_calls", 2);
	expect_first_uses(1);
	next_frame();

	/* Immediate mode reaches the driver in some later call. */
	glUseProgramObjectARB(program);
	glBegin(GL_POINTS);
	glVertex2f(0, 0);
	glEnd();
	expect("program_switches", 1);
	expect_some("shader_ms");
	expect("draw_calls", 1);
	expect("programs_first_used", 1);
	expect_empty("first_draw_ms");
}
