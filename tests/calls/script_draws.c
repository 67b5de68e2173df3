#include <dlfcn.h>

#include "tests/calls/script.h"
#include "tests/games/scene.h"

static void fill_buffer(GLenum target, const void *data, size_t size) {
	GLuint buffer = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(target, buffer);
	glBufferData(target, size, data, GL_STATIC_DRAW);
}

void play_draws(void) {
	static const GLuint indices[] = {0, 1, 2};
	static const GLuint commands[] = {3, 1, 0, 0, 0, 3, 1, 0, 0, 0};
	fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof(indices));
	fill_buffer(GL_DRAW_INDIRECT_BUFFER, commands, sizeof(commands));
	GLuint list = glGenLists(1);
	glNewList(list, GL_COMPILE);
	glRectf(0, 0, 1, 1);
	glEndList();
	skip_frame();

	glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 5);
	glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
	glDrawRangeElements(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_INT, NULL);
	glDrawElementsInstancedBaseVertexBaseInstance(
		GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 2, 0, 0);
	glMultiDrawArrays(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 3}, 2);
	glDrawArraysIndirect(GL_TRIANGLES, NULL);
	glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL, 2, 0);
	expect("draw_calls", 7);
	expect("vertices", 3 * (5 + 1 + 1 + 2 + 2 + 1 + 2));
	next_frame();

	glBegin(GL_POINTS);
	glVertex2f(0, 0);
	glEnd();
	glRectf(0, 0, 1, 1);
	glCallList(list);
	expect("draw_calls", 3);
	next_frame();

	glBindFramebuffer(GL_FRAMEBUFFER, 0);
	glBindFramebufferEXT(GL_FRAMEBUFFER, 0);
	glDrawBuffer(GL_BACK);
	glClear(GL_COLOR_BUFFER_BIT);
	glCopyPixels(0, 0, 1, 1, GL_COLOR);
	expect("framebuffer_switches", 2);
}

#undef glDrawArrays
void glDrawArrays(GLenum mode, GLint first, GLsizei count);

void play_routes(void) {
	void *library = dlopen("libGL.so.1", RTLD_LAZY);
	require(library, "libGL");
	const PFNGLDRAWARRAYSPROC routes[] = {
		glDrawArrays,
		epoxy_glDrawArrays,
		dlsym(library, "glDrawArrays"),
		dlsym(RTLD_DEFAULT, "glDrawArrays"),
		dlsym(RTLD_NEXT, "glDrawArrays"),
		((void *(*)(const char *))dlsym(library, "glXGetProcAddress"))(
			"glDrawArraysEXT"),
		((void *(*)(const char *))dlsym(
			library, "glXGetProcAddressARB"))("glDrawArrays"),
		(PFNGLDRAWARRAYSPROC)eglGetProcAddress("glDrawArrays"),
		NULL,
	};
	for (const PFNGLDRAWARRAYSPROC *draw = routes; *draw; draw++) {
		(*draw)(GL_TRIANGLES, 0, 3);
		expect("draw_calls", 1);
		expect("vertices", 3);
		next_frame();
	}
}
