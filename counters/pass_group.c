#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "counters/pass_group.h"

/* A filter draws one rectangle, or two. */
#define FILTER_DRAWS_MAX 2

/* A blur goes across and then down, so a chain has two passes of each size. */
#define LEVEL_PASSES_MAX 2
#define LEVEL_RATIO_MAX 4
#define CHAIN_PASSES_MIN 3

/* A chain that ends this small has averaged the whole picture. */
#define AVERAGE_PIXELS_MAX 4

static int shape_length(const char *name) {
	const char *number = strstr(name, " #");
	return (int)(number ? (size_t)(number - name) : strlen(name));
}

bool gp_pass_names_share_shape(const char *a, const char *b) {
	int length = shape_length(a);
	return length == shape_length(b) && memcmp(a, b, (size_t)length) == 0;
}

static uint64_t pixels_of(const struct gp_pass_result *result) {
	return (uint64_t)result->pass->shape.width * result->pass->shape.height;
}

static bool is_filter(const struct gp_pass *pass) {
	return pass->shape.kind == GP_PASS_COLOR &&
		pass->shape.color_count <= 1 &&
		pass->draw_calls <= FILTER_DRAWS_MAX;
}

/* Two scenes drawn to like targets are two things, and stay apart. */
static bool may_repeat(const struct gp_pass *pass) {
	return is_filter(pass) ||
		(pass->shape.kind != GP_PASS_COLOR &&
			pass->shape.kind != GP_PASS_WINDOW);
}

static size_t count_repeats(const struct gp_pass_result *passes, size_t count) {
	size_t length = 1;
	while (length < count && may_repeat(passes[0].pass) &&
		may_repeat(passes[length].pass) &&
		gp_pass_names_share_shape(
			passes[0].name, passes[length].name) &&
		strcmp(passes[0].pass->label, passes[length].pass->label) ==
			0) {
		length++;
	}
	return length;
}

/* Each side of a smaller level is rounded, one way or the other. */
static bool is_next_level(
	const struct gp_pass_shape *a, const struct gp_pass_shape *b) {
	const struct gp_pass_shape *large = a->width > b->width ? a : b;
	const struct gp_pass_shape *small = large == a ? b : a;
	for (uint32_t ratio = 2; ratio <= LEVEL_RATIO_MAX; ratio++) {
		if (small->width - large->width / ratio <= 1 &&
			small->height - large->height / ratio <= 1) {
			return true;
		}
	}
	return false;
}

static bool have_one_format(const char *a, const char *b) {
	return strncmp(a, b, strcspn(a, " ") + 1) == 0;
}

static size_t count_chain(const struct gp_pass_result *passes, size_t count) {
	size_t length = 0;
	while (length < count) {
		const struct gp_pass_result *level = &passes[length];
		size_t repeats = count_repeats(
			level, MIN(count - length, LEVEL_PASSES_MAX + 2));
		if (!is_filter(level->pass) || pixels_of(level) == 0 ||
			/* A chain that turns back blurs its last level more. */
			repeats > LEVEL_PASSES_MAX + (length > 0) ||
			strcmp(level->pass->label, passes->pass->label) != 0 ||
			!have_one_format(level->name, passes->name) ||
			(length > 0 &&
				!is_next_level(&level[-1].pass->shape,
					&level->pass->shape))) {
			break;
		}
		length += repeats;
	}
	return length;
}

static const char *guess_role(const struct gp_pass_result *result) {
	const struct gp_pass_shape *shape = &result->pass->shape;
	uint32_t shorter = MIN(shape->width, shape->height);
	if (shape->kind == GP_PASS_DEPTH && shorter > 0) {
		/* Few screens are square, or a whole number of squares. */
		bool is_squares =
			MAX(shape->width, shape->height) % shorter == 0;
		return is_squares ? "shadow map" : "depth prepass";
	}
	/* A second one of this shape is more likely the lights. */
	bool draws_scene = shape->has_depth &&
		result->pass->draw_calls > FILTER_DRAWS_MAX &&
		!strchr(result->name, '#');
	return shape->color_count > 1 && draws_scene ? "G-buffer" : NULL;
}

static const char *guess_chain_role(const struct gp_pass_result *last) {
	bool has_one_channel = last->name[0] == 'r' &&
		strchr("138", last->name[1]) &&
		strncmp(last->name, "r11", 3) != 0;
	if (pixels_of(last) <= AVERAGE_PIXELS_MAX) {
		return "exposure";
	}
	return has_one_channel ? "depth pyramid" : "bloom";
}

/* Returns a guess at its role. */
static const char *describe_chain(char *text, size_t size,
	const struct gp_pass_result *passes, size_t count) {
	const struct gp_pass_result *last = &passes[count - 1];
	const struct gp_pass_result *least = passes;
	for (const struct gp_pass_result *next = passes; next <= last; next++) {
		least = pixels_of(next) < pixels_of(least) ? next : least;
	}
	bool rises = least == passes;
	const struct gp_pass_shape *from = &passes->pass->shape;
	const struct gp_pass_shape *to = &(rises ? last : least)->pass->shape;
	snprintf(text, size, "%zu passes, %ux%u %s to %ux%u%s", count,
		from->width, from->height, rises ? "up" : "down", to->width,
		to->height,
		!rises && pixels_of(last) > pixels_of(least) ? " and up" : "");
	return guess_chain_role(last);
}

struct gp_pass_group gp_pass_group_at(
	const struct gp_pass_result *passes, size_t count) {
	const char *label = passes->pass->label;
	struct gp_pass_group group = {.count = count_repeats(passes, count)};
	const char *role = guess_role(passes);
	char *text = stpcpy(stpcpy(group.title, label), *label ? ": " : "");
	size_t size = sizeof(group.title) - (size_t)(text - group.title);
	size_t chain = count_chain(passes, count);
	if (chain > group.count && chain >= CHAIN_PASSES_MIN) {
		group.count = chain;
		role = describe_chain(text, size, passes, chain);
	} else if (group.count > 1) {
		snprintf(text, size, "%zu passes, %.*s", group.count,
			shape_length(passes->name), passes->name);
	} else {
		memcpy(text, passes->name, sizeof(passes->name));
	}
	if (role && !*label) {
		stpcpy(stpcpy(stpcpy(strchr(text, '\0'), " ("), role), "?)");
	}
	return group;
}
