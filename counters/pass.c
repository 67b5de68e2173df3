#include <string.h>

#include "counters/pass.h"
#include "counters/util/number.h"

const char *gp_pass_kind_name(enum gp_pass_kind kind) {
	static const char names[][8] = {
		[GP_PASS_WINDOW] = "window",
		[GP_PASS_COLOR] = "color",
		[GP_PASS_DEPTH] = "depth",
		[GP_PASS_COMPUTE] = "compute",
		[GP_PASS_MIPMAP] = "mipmap",
		[GP_PASS_REST] = "rest",
	};
	return names[kind];
}

static char *put_target(char *out, const struct gp_pass_shape *shape) {
	if (shape->kind != GP_PASS_COLOR) {
		return stpcpy(out, gp_pass_kind_name(shape->kind));
	}
	if (shape->color_count == 0) {
		out = stpcpy(out, "framebuffer");
	} else if (shape->color_count > 1) {
		out = stpcpy(gp_put_count(out, shape->color_count), " targets");
	} else {
		out = stpcpy(out, shape->format[0] ? shape->format : "color");
	}
	return shape->has_depth ? stpcpy(out, " + depth") : out;
}

static char *put_shape(char *out, const struct gp_pass_shape *shape) {
	out = put_target(out, shape);
	if (shape->width != 0) {
		*out++ = ' ';
		out = gp_put_count(out, shape->width);
		*out++ = 'x';
		out = gp_put_count(out, shape->height);
	}
	if (shape->samples > 1) {
		*out++ = ' ';
		out = stpcpy(gp_put_count(out, shape->samples), "x MSAA");
	}
	return out;
}

void gp_pass_name(struct gp_pass_result *passes, size_t index) {
	struct gp_pass_result *pass = &passes[index];
	char *end = put_shape(pass->name, &pass->pass->shape);
	pass->shape_length = (uint32_t)(end - pass->name);
	pass->occurrence = 1;
	for (const struct gp_pass_result *other = pass; other-- != passes;) {
		if (other->shape_length == pass->shape_length &&
			other->pass->shape.width == pass->pass->shape.width &&
			memcmp(other->name, pass->name, pass->shape_length) ==
				0) {
			pass->occurrence = other->occurrence + 1;
			end = gp_put_count(stpcpy(end, " #"), pass->occurrence);
			break;
		}
	}
	*end = '\0';
}
