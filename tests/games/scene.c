#include "tests/games/scene.h"
#include "tests/games/window.h"

static bool is_modern(void) {
	return epoxy_is_desktop_gl() && epoxy_gl_version() >= 33;
}

static void attach(
	GLuint program, GLenum stage, const char *preface, const char *body) {
	const char *version = "precision mediump float;\n";
	if (epoxy_is_desktop_gl()) {
		version = is_modern() ? "#version 330\n" : "#version 120\n";
	}
	const char *parts[] = {version, preface, body};
	GLuint shader = glCreateShader(stage);
	glShaderSource(shader, 3, parts, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
}

GLuint scene_program(const char *vertex, const char *fragment) {
	GLuint program = glCreateProgram();
	attach(program, GL_VERTEX_SHADER,
		is_modern() ? "in vec4 position;\n"
			    : "attribute vec4 position;\n",
		vertex);
	attach(program, GL_FRAGMENT_SHADER,
		is_modern() ? "out vec4 colour;\n"
			    : "#define colour gl_FragColor\n",
		fragment);
	glBindAttribLocation(program, 0, "position");
	glLinkProgram(program);
	GLint linked = 0;
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	require(linked, "linking a program");
	return program;
}

void scene_init(void) {
	static const GLfloat triangle[] = {-0.5F, -0.5F, 0.5F, -0.5F, 0, 0.5F};
	glUseProgram(scene_program("void main() { gl_Position = position; }",
		"void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }"));
	GLuint name = 0;
	if (is_modern()) {
		glGenVertexArrays(1, &name);
		glBindVertexArray(name);
	}
	glGenBuffers(1, &name);
	glBindBuffer(GL_ARRAY_BUFFER, name);
	glBufferData(
		GL_ARRAY_BUFFER, sizeof(triangle), triangle, GL_STATIC_DRAW);
	glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
	glEnableVertexAttribArray(0);
}

void scene_draw(int count) {
	for (int i = 0; i < count; i++) {
		glDrawArrays(GL_TRIANGLES, 0, 3);
	}
}
