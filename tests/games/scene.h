#ifndef TESTS_GAMES_SCENE_H
#define TESTS_GAMES_SCENE_H

#include <epoxy/gl.h>

/*
 * Links a program from the bodies of two shaders, on GL 2.1 or later or GLES 2
 * or later. The vertex shader gets `vec4 position`; the fragment shader writes
 * `colour`.
 */
GLuint scene_program(const char *vertex, const char *fragment);

/* Binds a plain program, and a buffer of one small triangle. */
void scene_init(void);

/* One draw call of one triangle, `count` times over. */
void scene_draw(int count);

#endif
