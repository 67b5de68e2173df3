#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "shim/panel/picture.h"

static void paint_shapes(struct gp_picture *picture, struct gp_rect clip) {
	const struct gp_layout *layout = &picture->layout;
	clip = gp_rect_intersect(clip, layout->shapes[0].rect);
	for (size_t i = 0; i < layout->count; i++) {
		const struct gp_shape *shape = &layout->shapes[i];
		struct gp_rect part = gp_rect_intersect(shape->rect, clip);
		if (part.width <= 0 || part.height <= 0) {
			continue;
		}
		if (shape->text[0] == '\0') {
			gp_image_fill(&picture->image, part, shape->colour);
			continue;
		}
		struct gp_face face = gp_face_of_height(shape->rect.height);
		gp_image_write(&picture->image, part, &face, shape->rect.x,
			shape->rect.y, shape->colour, shape->text);
	}
}

static struct gp_rect enclose(struct gp_rect a, struct gp_rect b) {
	int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
	return (struct gp_rect){
		.x = x,
		.y = y,
		.width = MAX(a.x + a.width, b.x + b.width) - x,
		.height = MAX(a.y + a.height, b.y + b.height) - y,
	};
}

static void paint_everything(
	struct gp_picture *picture, const struct gp_layout *layout) {
	struct gp_rect whole = layout->shapes[0].rect;
	struct gp_image *image = &picture->image;
	if (whole.width != image->width || whole.height != image->height ||
		!image->pixels) {
		free(image->pixels);
		*image = (struct gp_image){
			.width = whole.width,
			.height = whole.height,
			.pixels = calloc(
				(size_t)whole.width * (size_t)whole.height,
				sizeof(*image->pixels)),
		};
	}
	picture->layout = *layout;
	memset(picture->bars, 0, sizeof(picture->bars));
	if (image->pixels) {
		paint_shapes(picture, whole);
	}
}

void gp_picture_set_layout(
	struct gp_picture *picture, const struct gp_layout *layout) {
	struct gp_layout *old = &picture->layout;
	if (!picture->image.pixels || layout->count != old->count ||
		memcmp(old->shapes, layout->shapes, sizeof(*old->shapes)) !=
			0) {
		paint_everything(picture, layout);
		return;
	}
	for (size_t i = 0; i < layout->count; i++) {
		const struct gp_shape *shape = &layout->shapes[i];
		if (memcmp(&old->shapes[i], shape, sizeof(*shape)) != 0) {
			struct gp_rect changed =
				enclose(old->shapes[i].rect, shape->rect);
			old->shapes[i] = *shape;
			paint_shapes(picture, changed);
		}
	}
}

/* Between two heights above the graph's floor. */
static void paint_span(const struct gp_image *image, struct gp_rect column,
	int low, int high, uint32_t colour) {
	column.y += column.height - high;
	column.height = high - low;
	gp_image_fill(image, column, colour);
}

static void paint_bar(const struct gp_picture *picture, int index) {
	const struct gp_image *image = &picture->image;
	const struct gp_bar *bar = &picture->bars[index];
	struct gp_rect column = picture->layout.graph;
	column.width /= GP_GRAPH_COLUMNS;
	column.x += index * column.width;
	paint_span(image, column, bar->frame, column.height, GP_COLOUR_DARK);
	if (bar->hitch_colour != 0) {
		paint_span(image, column, 0, bar->frame, bar->hitch_colour);
		return;
	}
	paint_span(image, column, bar->gpu, bar->frame, GP_COLOUR_FRAME_AREA);
	paint_span(image, column, 0, bar->gpu, GP_COLOUR_GPU_AREA);
	paint_span(image, column, bar->gpu_low, bar->gpu_high, GP_COLOUR_GPU);
	paint_span(image, column, bar->frame_low, bar->frame_high,
		GP_COLOUR_FRAME);
}

/* What was not measured has no height, and all else at least a line's. */
static int16_t height_of(
	const struct gp_layout *layout, float ms, float top_ms) {
	if (ms <= 0) {
		return 0;
	}
	float share = ms < top_ms ? ms / top_ms : 1;
	int height = (int)(share * (float)layout->graph.height + 0.5F);
	return (int16_t)MAX(height, layout->line_width);
}

/* The piece of a line that leads from the column before to this one. */
static void join(int now, int before, int width, int16_t *low, int16_t *high) {
	before = now > 0 && before > 0 ? before : now;
	*low = (int16_t)MAX(MIN(now, before) - width, 0);
	*high = (int16_t)MAX(now, before);
}

static void scroll(struct gp_picture *picture, uint64_t columns) {
	if (columns == 0 || columns >= GP_GRAPH_COLUMNS) {
		return;
	}
	struct gp_rect graph = picture->layout.graph;
	gp_image_scroll_left(&picture->image, graph,
		(int)columns * graph.width / GP_GRAPH_COLUMNS);
	memmove(picture->bars, picture->bars + columns,
		(GP_GRAPH_COLUMNS - (size_t)columns) * sizeof(*picture->bars));
}

bool gp_picture_set_graph(
	struct gp_picture *picture, const struct gp_figures *figures) {
	const struct gp_layout *layout = &picture->layout;
	if (!picture->image.pixels || layout->graph.width == 0) {
		return false;
	}
	scroll(picture, figures->closed_columns - picture->scrolled_columns);
	picture->scrolled_columns = figures->closed_columns;

	float top_ms = (float)figures->readings.graph_top_ms;
	struct gp_bar before = {0};
	for (int i = 0; i < GP_GRAPH_COLUMNS; i++) {
		const struct gp_graph_column *column = &figures->graph[i];
		struct gp_bar bar = {
			.frame = height_of(layout, column->frame_ms, top_ms),
			.gpu = height_of(layout, column->gpu_ms, top_ms),
			.hitch_colour = column->hitch_colour,
		};
		join(bar.frame, before.frame, layout->line_width,
			&bar.frame_low, &bar.frame_high);
		join(bar.gpu, before.gpu, layout->line_width, &bar.gpu_low,
			&bar.gpu_high);
		if (memcmp(&bar, &picture->bars[i], sizeof(bar)) != 0) {
			picture->bars[i] = bar;
			paint_bar(picture, i);
		}
		before = bar.hitch_colour == 0 ? bar : (struct gp_bar){0};
	}
	return true;
}
