#include "shim/gl/pixels.h"

static int components(GLenum format) {
	switch (format) {
	case GL_ALPHA:
	case GL_ALPHA_INTEGER:
	case GL_BLUE:
	case GL_BLUE_INTEGER:
	case GL_COLOR_INDEX:
	case GL_DEPTH_COMPONENT:
	case GL_GREEN:
	case GL_GREEN_INTEGER:
	case GL_LUMINANCE:
	case GL_LUMINANCE_INTEGER_EXT:
	case GL_RED:
	case GL_RED_INTEGER:
	case GL_STENCIL_INDEX:
		return 1;
	case GL_LUMINANCE_ALPHA:
	case GL_LUMINANCE_ALPHA_INTEGER_EXT:
	case GL_RG:
	case GL_RG_INTEGER:
		return 2;
	case GL_BGR:
	case GL_BGR_INTEGER:
	case GL_RGB:
	case GL_RGB_INTEGER:
	case GL_SRGB_EXT:
		return 3;
	case GL_ABGR_EXT:
	case GL_BGRA:
	case GL_BGRA_INTEGER:
	case GL_RGBA:
	case GL_RGBA_INTEGER:
	case GL_SRGB_ALPHA_EXT:
		return 4;
	default:
		return 0;
	}
}

int gp_pixel_size(GLenum format, GLenum type) {
	switch (type) {
	case GL_BYTE:
	case GL_UNSIGNED_BYTE:
		return components(format);
	case GL_HALF_FLOAT:
	case GL_HALF_FLOAT_OES:
	case GL_SHORT:
	case GL_UNSIGNED_SHORT:
		return 2 * components(format);
	case GL_FLOAT:
	case GL_INT:
	case GL_UNSIGNED_INT:
		return 4 * components(format);

	/* These pack a whole pixel. */
	case GL_UNSIGNED_BYTE_2_3_3_REV:
	case GL_UNSIGNED_BYTE_3_3_2:
		return 1;
	case GL_UNSIGNED_SHORT_1_5_5_5_REV:
	case GL_UNSIGNED_SHORT_4_4_4_4:
	case GL_UNSIGNED_SHORT_4_4_4_4_REV:
	case GL_UNSIGNED_SHORT_5_5_5_1:
	case GL_UNSIGNED_SHORT_5_6_5:
	case GL_UNSIGNED_SHORT_5_6_5_REV:
	case GL_UNSIGNED_SHORT_8_8_MESA:
	case GL_UNSIGNED_SHORT_8_8_REV_MESA:
		return 2;
	case GL_UNSIGNED_INT_10F_11F_11F_REV:
	case GL_UNSIGNED_INT_10_10_10_2:
	case GL_UNSIGNED_INT_24_8:
	case GL_UNSIGNED_INT_2_10_10_10_REV:
	case GL_UNSIGNED_INT_5_9_9_9_REV:
	case GL_UNSIGNED_INT_8_8_8_8:
	case GL_UNSIGNED_INT_8_8_8_8_REV:
		return 4;
	case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
		return 8;
	default:
		return 0;
	}
}
