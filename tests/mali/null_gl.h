#ifndef TESTS_MALI_NULL_GL_H
#define TESTS_MALI_NULL_GL_H

#include <stdint.h>

/* Adds work that the next swap hands to the stand-in's GPU. */
void null_gl_draw(uint32_t units, int64_t duration_ns);

/* GLX on top of EGL, as gl4es has it. Xlib's types are only handles here. */
int glXMakeCurrent(void *display, unsigned long drawable, void *context);
void glXSwapBuffers(void *display, unsigned long drawable);
void *glXGetCurrentContext(void);
void (*glXGetProcAddressARB(const char *name))(void);

#endif
