#ifndef GP_SHIM_GL_PIXELS_H
#define GP_SHIM_GL_PIXELS_H

#include "counters/gl/gl.h"

/* The bytes of one pixel in the game's memory; 0 for an unknown layout. */
int gp_pixel_size(GLenum format, GLenum type);

#endif
