/* The panel's image, from made-up frames. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shim/panel/picture.h"
#include "shim/panel/tracker.h"

static struct gp_tracker tracker;
static struct gp_layout layout;

static void add_frame(double frame_ms, double gpu_ms, double gpu_busy_ms) {
	static int64_t now_ns = 1000000000;
	struct gp_facts facts = {0};
	for (size_t fact = 0; fact < GP_FACT_COUNT; fact++) {
		facts.values[fact] = NAN;
	}
	facts.values[GP_FACT_FRAME_MS] = frame_ms;
	facts.values[GP_FACT_GPU_MS] = gpu_ms;
	facts.values[GP_FACT_GPU_BUSY_MS] = gpu_busy_ms;
	now_ns += (int64_t)(frame_ms * 1e6);
	gp_tracker_add(&tracker, now_ns, &facts, NULL, 0);
}

static void draw(struct gp_picture *picture, struct gp_content content) {
	content.readings = &tracker.figures.readings;
	content.rows = &(struct gp_panel_rows){0};
	gp_layout_init(&layout, &content);
	gp_picture_set_layout(picture, &layout);
	gp_picture_set_graph(picture, &tracker.figures);
}

static size_t pixels_of(const struct gp_image *image, uint32_t colour) {
	size_t count = 0;
	for (int i = 0; i < image->width * image->height; i++) {
		count += (image->pixels[i] & 0xffffff) == colour;
	}
	return count;
}

static const char *text_after(const char *label) {
	for (size_t i = 0; i + 1 < layout.count; i++) {
		if (strcmp(layout.shapes[i].text, label) == 0) {
			return layout.shapes[i + 1].text;
		}
	}
	return "";
}

Test(picture, redrawing_the_changes_equals_drawing_afresh) {
	static const int text_heights[] = {12, 16, 24, 48};
	static struct gp_picture kept, fresh;
	unsigned seed = 1;
	for (int step = 0; step < 480; step++) {
		double usual_ms = step % 60 < 30 ? 8 : 30;
		for (int i = rand_r(&seed) % 20; i > 0; i--) {
			double ms = rand_r(&seed) % 50 == 0
				? 300
				: usual_ms + rand_r(&seed) % 5;
			add_frame(ms,
				rand_r(&seed) % 4 ? rand_r(&seed) % 40 : NAN,
				NAN);
		}
		struct gp_content content = {
			.text_height = text_heights[step / 120],
			.one_line = step % 120 >= 100,
			.log = rand_r(&seed) % 3,
			.new_mark = rand_r(&seed) % 3 * 99,
		};
		draw(&kept, content);
		fresh = (struct gp_picture){0};
		draw(&fresh, content);
		size_t size = sizeof(uint32_t) * fresh.image.width *
			fresh.image.height;
		cr_assert(memcmp(kept.image.pixels, fresh.image.pixels, size) ==
				0,
			"step %d", step);
		free(fresh.image.pixels);
	}
}

Test(picture, a_missing_gpu_time_is_never_shown_as_0) {
	static struct gp_picture picture;
	for (int i = 0; i < 100; i++) {
		add_frame(20, NAN, NAN);
	}
	draw(&picture, (struct gp_content){0});
	cr_expect_str_eq(text_after("GPU"), "-");
	size_t label_pixels = pixels_of(&picture.image, GP_COLOUR_GPU);
	cr_expect_lt(label_pixels, 3 * 6 * 12 / 2, "no line in the graph");

	for (int i = 0; i < 100; i++) {
		add_frame(20, NAN, 7.5);
	}
	draw(&picture, (struct gp_content){0});
	cr_expect_str_eq(text_after("busy"), "7.50");
}

/* The top is 40 ms and 48 pixels, and the graph is 216 wide with lines of 1. */
Test(picture, the_graph_is_to_scale) {
	static struct gp_picture picture;
	for (int i = 0; i < 300; i++) {
		add_frame(20, 5, NAN);
	}
	draw(&picture, (struct gp_content){0});
	cr_expect_eq(
		pixels_of(&picture.image, GP_COLOUR_GPU_AREA), 216 * (6 - 1));
	cr_expect_eq(pixels_of(&picture.image, GP_COLOUR_FRAME_AREA),
		216 * (24 - 6 - 1));
}
