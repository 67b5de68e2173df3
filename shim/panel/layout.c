#include <math.h>
#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "shim/panel/layout.h"

#define CHARACTERS 36
#define LINE_CHARACTERS 41
#define TEXT_MAX 128

/* Moves down the panel. */
struct pen {
	struct gp_layout *layout;
	struct gp_face normal, small, large;
	int left, right, y;
	int gap; /* the unit of spacing */
	int line; /* from one row of normal text to the next */
};

static int width_of(const struct gp_face *face, const char *text) {
	return (int)strlen(text) * face->width;
}

static void add_shape(struct pen *pen, struct gp_rect rect,
	enum gp_colour colour, const char *text) {
	struct gp_layout *layout = pen->layout;
	if (layout->count < GP_LENGTH(layout->shapes)) {
		struct gp_shape *shape = &layout->shapes[layout->count++];
		*shape = (struct gp_shape){.rect = rect, .colour = colour};
		memcpy(shape->text, text, strnlen(text, GP_SHAPE_TEXT_MAX - 1));
	}
}

/* Text of any size shares the baseline of the pen's row. */
static int put(struct pen *pen, const struct gp_face *face, int x,
	enum gp_colour colour, const char *text) {
	int y = pen->y + (pen->normal.height - face->height) * 3 / 4;
	int width = width_of(face, text);
	add_shape(
		pen, (struct gp_rect){x, y, width, face->height}, colour, text);
	return x + width;
}

/* Returns the x at which the text starts, where `put` returns its end. */
static int put_before(struct pen *pen, const struct gp_face *face, int end,
	enum gp_colour colour, const char *text) {
	int x = end - width_of(face, text);
	put(pen, face, x, colour, text);
	return x;
}

static int badge_width(const struct pen *pen, const char *word) {
	return width_of(&pen->normal, word) + pen->normal.width;
}

static int put_badge(
	struct pen *pen, int x, enum gp_colour colour, const char *word) {
	int width = badge_width(pen, word);
	add_shape(pen,
		(struct gp_rect){x, pen->y - pen->normal.height / 16, width,
			pen->normal.height},
		colour, "");
	put(pen, &pen->normal, x + pen->normal.width / 2, GP_COLOUR_DARK, word);
	return x + width;
}

static void put_rule(struct pen *pen) {
	add_shape(pen,
		(struct gp_rect){pen->left, pen->y + pen->gap,
			pen->right - pen->left, pen->layout->line_width},
		GP_COLOUR_LINE, "");
	pen->y += 3 * pen->gap;
}

static struct gp_amount reading(
	const struct gp_content *content, double value) {
	bool known = content->readings->version != 0;
	return gp_amount_plain(known ? value : NAN);
}

/* At the right edge. Returns the x at which it starts. */
static int put_limit(struct pen *pen, enum gp_limit limit) {
	static const struct {
		char word[8];
		enum gp_colour colour;
	} badges[GP_LIMIT_COUNT] = {
		[GP_LIMIT_UNKNOWN] = {"-", GP_COLOUR_UNKNOWN},
		[GP_LIMIT_CPU] = {"CPU", GP_COLOUR_CPU},
		[GP_LIMIT_GPU] = {"GPU", GP_COLOUR_GPU},
		[GP_LIMIT_PRESENT] = {"PRESENT", GP_COLOUR_PRESENT},
		[GP_LIMIT_DRIVER] = {"DRIVER", GP_COLOUR_FRAME},
		[GP_LIMIT_CAP] = {"CAP", GP_COLOUR_QUIET},
	};
	int x = pen->right - badge_width(pen, badges[limit].word);
	put_badge(pen, x, badges[limit].colour, badges[limit].word);
	return x;
}

/* Whether the log is being written, or for a moment a new mark's number. */
static void put_status(
	struct pen *pen, int end, const struct gp_content *content) {
	if (content->new_mark > 0) {
		char text[TEXT_MAX];
		snprintf(text, sizeof(text),
			content->one_line ? "MARK" : "MARK %zu",
			content->new_mark);
		put_before(pen, &pen->small, end, GP_COLOUR_CPU, text);
	} else if (content->log == GP_LOG_RECORDING && !content->stalled) {
		put_before(pen, &pen->small, end, GP_COLOUR_RECORDING, "REC");
	} else {
		put_before(pen, &pen->small, end, GP_COLOUR_QUIET,
			content->log == GP_LOG_HELD ? "HELD" : "");
	}
}

static void put_headline(struct pen *pen, const struct gp_content *content) {
	const struct gp_readings *readings = content->readings;
	int x = put_before(pen, &pen->normal, pen->right, GP_COLOUR_TEXT,
		reading(content, readings->low_fps).number);
	put_before(pen, &pen->small, x, GP_COLOUR_QUIET, "1% low ");
	pen->y += pen->line;
	x = put_limit(pen, readings->limit);
	put_before(pen, &pen->small, x, GP_COLOUR_QUIET, "limited by ");
	x = put(pen, &pen->large, pen->left, GP_COLOUR_TEXT,
		reading(content, readings->fps).number);
	put(pen, &pen->normal, x + pen->gap, GP_COLOUR_QUIET, "FPS");
	pen->y += pen->line;
}

static void put_graph(struct pen *pen, const struct gp_content *content) {
	char top[TEXT_MAX] = "";
	if (content->readings->version != 0) {
		snprintf(top, sizeof(top), "%d ms",
			(int)content->readings->graph_top_ms);
	}
	put(pen, &pen->small, pen->left, GP_COLOUR_QUIET, top);
	put_status(pen, pen->right, content);
	pen->y += pen->line;
	struct gp_rect graph = {pen->left, pen->y, pen->right - pen->left,
		4 * pen->normal.height};
	add_shape(pen, graph, GP_COLOUR_DARK, "");
	pen->layout->graph = graph;
	pen->y += graph.height + pen->gap;
}

static void put_time(struct pen *pen, const struct gp_content *content,
	int column, enum gp_colour colour, const char *name, double ms) {
	int x = pen->left + column * pen->normal.width;
	struct gp_amount amount = reading(content, ms);
	x = put(pen, &pen->small, x, colour, name) + pen->gap;
	x = put(pen, &pen->normal, x, GP_COLOUR_TEXT, amount.number);
	put(pen, &pen->small, x + pen->gap / 2, GP_COLOUR_QUIET,
		content->one_line ? "" : "ms");
}

/* Some drivers have no harmless timer, but the kernel's busy time. */
static void put_gpu_time(
	struct pen *pen, const struct gp_content *content, int column) {
	const struct gp_readings *readings = content->readings;
	bool busy = isnan(readings->gpu_ms) && !isnan(readings->gpu_busy_ms);
	put_time(pen, content, column, GP_COLOUR_GPU, busy ? "busy" : "GPU",
		busy ? readings->gpu_busy_ms : readings->gpu_ms);
}

static void put_times(struct pen *pen, const struct gp_content *content) {
	const struct gp_readings *readings = content->readings;
	put_time(pen, content, 0, GP_COLOUR_FRAME, "frame", readings->frame_ms);
	put_gpu_time(pen, content, 14);
	put_time(pen, content, 26, GP_COLOUR_CPU, "CPU", readings->cpu_ms);
	pen->y += pen->line;
}

static void put_one_line(struct pen *pen, const struct gp_content *content) {
	const struct gp_readings *readings = content->readings;
	int x = pen->left + 4 * pen->normal.width;
	put_before(pen, &pen->normal, x, GP_COLOUR_TEXT,
		reading(content, readings->fps).number);
	put(pen, &pen->small, x + pen->gap, GP_COLOUR_QUIET, "FPS");
	put_gpu_time(pen, content, 9);
	put_time(pen, content, 19, GP_COLOUR_CPU, "CPU", readings->cpu_ms);
	put_status(pen, pen->left + 32 * pen->normal.width, content);
	put_limit(pen, readings->limit);
	pen->y += pen->normal.height;
}

/* Two lines of small text, broken between words. */
static void put_note(struct pen *pen, const char *text) {
	size_t room = (size_t)((pen->right - pen->left) / pen->small.width);
	for (int i = 0; i < 2; i++) {
		size_t length = strnlen(text, room + 1);
		if (length > room) {
			const char *space = memrchr(text, ' ', length);
			length = space ? (size_t)(space - text) : room;
		}
		char line[TEXT_MAX];
		snprintf(line, sizeof(line), "%.*s", (int)length, text);
		add_shape(pen,
			(struct gp_rect){pen->left, pen->y,
				width_of(&pen->small, line), pen->small.height},
			GP_COLOUR_TEXT, line);
		text += length + (text[length] == ' ');
		pen->y += pen->small.height;
	}
}

static void put_hitch(struct pen *pen, const struct gp_readings *readings) {
	const struct gp_hitch *hitch = &readings->hitch;
	char text[TEXT_MAX] = {0};
	const char *cause = gp_cause_name(hitch->cause);
	for (size_t i = 0; cause[i]; i++) {
		text[i] = (char)(cause[i] - 'a' + 'A');
	}
	enum gp_colour colour = gp_cause_colour(hitch->cause);
	int x = put_badge(pen, pen->left, colour, text);
	snprintf(text, sizeof(text), " %s ms hitch",
		gp_amount_plain(hitch->frame_ms).number);
	put(pen, &pen->normal, x, colour, text);

	int age_s = (int)readings->hitch_age_s;
	snprintf(text, sizeof(text), age_s < 120 ? "%d s ago" : "%d min ago",
		age_s < 120 ? age_s : age_s / 60);
	put_before(pen, &pen->small, pen->right, GP_COLOUR_QUIET, text);
	pen->y += pen->line + pen->gap / 2;
	put_note(pen, hitch->evidence);
}

static void put_news(struct pen *pen, const struct gp_content *content) {
	if (content->readings->hitch_count > 0) {
		put_hitch(pen, content->readings);
		return;
	}
	put(pen, &pen->normal, pen->left, GP_COLOUR_QUIET,
		content->stalled ? "no figures" : "no hitch so far");
	pen->y += pen->line + pen->gap / 2;
	put_note(
		pen, content->stalled ? "the log's disk or pipe is stuck" : "");
}

static void put_row(
	struct pen *pen, const struct gp_counter *counter, double value) {
	struct gp_amount amount = gp_amount_of(counter, value);
	int x = pen->right;
	if (amount.unit[0] != '\0') {
		x = put_before(
			    pen, &pen->small, x, GP_COLOUR_QUIET, amount.unit) -
			pen->gap;
	}
	x = put_before(pen, &pen->normal, x, GP_COLOUR_TEXT, amount.number);

	int room = (x - pen->left) / pen->normal.width - 1;
	bool fits = (int)strlen(counter->name) <= room;
	char name[TEXT_MAX];
	snprintf(name, sizeof(name), fits ? "%.*s" : "%.*s~",
		fits || room < 1 ? CHARACTERS : room - 1, counter->name);
	put(pen, &pen->normal, pen->left, GP_COLOUR_QUIET, name);
	pen->y += pen->line;
}

static void put_pass(struct pen *pen, const struct gp_dear_pass *pass) {
	int x = put_before(pen, &pen->small, pen->right, GP_COLOUR_QUIET, "ms");
	x = put_before(pen, &pen->normal, x - pen->gap, GP_COLOUR_TEXT,
		gp_amount_plain(pass->gpu_ms).number);
	int room = (x - pen->left) / pen->small.width - 1;
	bool fits = (int)strlen(pass->title) <= room;
	char title[TEXT_MAX];
	snprintf(title, sizeof(title), fits ? "%.*s" : "%.*s~",
		fits ? room : room - 1, pass->title);
	put(pen, &pen->small, pen->left, GP_COLOUR_GPU, title);
}

/* They keep their lines, so that the panel's size is steady. */
static void put_passes(struct pen *pen, const struct gp_content *content) {
	int height = GP_DEAREST_PASSES * pen->line + 5 * pen->gap;
	if (!content->has_passes || pen->y + height > content->room) {
		return;
	}
	put_rule(pen);
	for (size_t i = 0; i < GP_DEAREST_PASSES; i++) {
		if (i < content->passes.count && !content->stalled) {
			put_pass(pen, &content->passes.passes[i]);
		}
		pen->y += pen->line;
	}
}

static void put_rows(struct pen *pen, const struct gp_content *content) {
	const struct gp_panel_rows *rows = content->rows;
	int lines = (content->room - pen->y - 5 * pen->gap) / pen->line;
	if (rows->count == 0 || lines < 1) {
		return;
	}
	size_t shown = rows->count + (rows->left_out > 0) <= (size_t)lines
		? rows->count
		: (size_t)lines - 1;
	bool known = content->readings->version != 0;
	put_rule(pen);
	for (size_t i = 0; i < shown; i++) {
		put_row(pen, rows->columns[i]->counter,
			known ? content->readings->rows[i] : NAN);
	}
	size_t hidden = rows->count - shown + rows->left_out;
	if (hidden > 0) {
		char text[TEXT_MAX];
		snprintf(text, sizeof(text), "and %zu more", hidden);
		put(pen, &pen->small, pen->left, GP_COLOUR_QUIET, text);
		pen->y += pen->line;
	}
}

void gp_layout_init(
	struct gp_layout *layout, const struct gp_content *content) {
	struct gp_face normal = gp_face_of_height(content->text_height);
	int gap = normal.height / 4;
	int padding = content->one_line ? gap : 3 * gap;
	int characters = content->one_line ? LINE_CHARACTERS : CHARACTERS;
	struct pen pen = {
		.layout = layout,
		.normal = normal,
		.small = gp_face_of_height(normal.height * 3 / 4),
		.large = gp_face_of_height(normal.height * 2),
		.left = padding,
		.right = padding + characters * normal.width,
		.y = padding,
		.gap = gap,
		.line = normal.height + gap / 2,
	};
	layout->graph = (struct gp_rect){0};
	layout->line_width = (normal.height + 8) / 16;
	layout->count = 1;
	if (content->one_line) {
		put_one_line(&pen, content);
	} else {
		put_headline(&pen, content);
		put_graph(&pen, content);
		put_times(&pen, content);
		put_rule(&pen);
		put_news(&pen, content);
		put_passes(&pen, content);
		put_rows(&pen, content);
		pen.y += gap;
	}
	layout->shapes[0] = (struct gp_shape){
		.rect = {.width = pen.right + padding, .height = pen.y + gap},
		.colour = GP_COLOUR_PANEL,
	};
}
