#include <stdio.h>
#include <string.h>

#include "shim/overlay/amount.h"
#include "shim/overlay/panel.h"

#define CHARACTERS 36
#define TEXT_MAX 128

/* Moves down the panel. */
struct pen {
	struct gp_mesh *mesh;
	struct gp_face normal, small, large;
	int left, right, y;
	int gap; /* the unit of spacing */
	int line; /* from one row of normal text to the next */
};

static int width_of(const struct gp_face *face, const char *text) {
	return (int)strlen(text) * face->width;
}

/* Text of any size shares the baseline of the pen's row. */
static int put(struct pen *pen, const struct gp_face *face, int x,
	enum gp_colour colour, const char *text) {
	int y = pen->y + (pen->normal.height - face->height) * 3 / 4;
	return gp_mesh_text(pen->mesh, face, x, y, colour, text);
}

/* Returns the x at which the text starts. */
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
	gp_mesh_fill_rounded(pen->mesh,
		(struct gp_rect){x, pen->y - pen->normal.height / 16, width,
			pen->normal.height},
		pen->gap, colour);
	put(pen, &pen->normal, x + pen->normal.width / 2, GP_COLOUR_WELL, word);
	return x + width;
}

static void put_rule(struct pen *pen) {
	gp_mesh_fill(pen->mesh,
		(struct gp_rect){pen->left, pen->y + pen->gap,
			pen->right - pen->left, pen->mesh->line_width},
		GP_COLOUR_LINE);
	pen->y += 3 * pen->gap;
}

static struct gp_amount reading(const struct gp_panel *panel, double value) {
	bool known = panel->readings->version != 0 && !panel->stalled;
	return gp_amount_plain(known ? value : NAN);
}

static void put_limit(struct pen *pen, enum gp_limit limit) {
	static const struct {
		char word[8];
		enum gp_colour colour;
	} badges[GP_LIMIT_COUNT] = {
		[GP_LIMIT_UNKNOWN] = {"-", GP_COLOUR_UNKNOWN},
		[GP_LIMIT_CPU] = {"CPU", GP_COLOUR_CPU},
		[GP_LIMIT_GPU] = {"GPU", GP_COLOUR_GPU},
		[GP_LIMIT_PRESENT] = {"PRESENT", GP_COLOUR_PRESENT},
	};
	int x = pen->right - badge_width(pen, badges[limit].word);
	put_badge(pen, x, badges[limit].colour, badges[limit].word);
	put_before(pen, &pen->small, x, GP_COLOUR_QUIET, "limited by ");
}

static void put_headline(struct pen *pen, const struct gp_panel *panel) {
	const struct gp_readings *readings = panel->readings;
	int x = put_before(pen, &pen->normal, pen->right, GP_COLOUR_TEXT,
		reading(panel, readings->low_fps).number);
	put_before(pen, &pen->small, x, GP_COLOUR_QUIET, "1% low ");
	pen->y += pen->line;
	put_limit(pen, panel->stalled ? GP_LIMIT_UNKNOWN : readings->limit);
	x = put(pen, &pen->large, pen->left, GP_COLOUR_TEXT,
		reading(panel, readings->fps).number);
	put(pen, &pen->normal, x + pen->gap, GP_COLOUR_QUIET, "FPS");
	pen->y += pen->line + pen->gap;
}

static void put_graph(struct pen *pen, const struct gp_panel *panel) {
	struct gp_rect well = {pen->left, pen->y, pen->right - pen->left,
		4 * pen->normal.height};
	gp_mesh_fill(pen->mesh, well, GP_COLOUR_WELL);
	gp_mesh_fill(pen->mesh,
		(struct gp_rect){well.x, well.y + well.height / 2, well.width,
			pen->mesh->line_width},
		GP_COLOUR_LINE);
	gp_mesh_graph(pen->mesh, well);
	if (panel->readings->version != 0) {
		char top[TEXT_MAX];
		snprintf(top, sizeof(top), "%d ms",
			(int)panel->readings->graph_top_ms);
		put(pen, &pen->small, well.x + pen->gap, GP_COLOUR_QUIET, top);
	}
	pen->y += well.height + pen->gap;
}

static void put_time(struct pen *pen, int column, enum gp_colour colour,
	const char *name, struct gp_amount ms) {
	int x = pen->left + column * pen->normal.width;
	x = put(pen, &pen->small, x, colour, name) + pen->gap;
	x = put(pen, &pen->normal, x, GP_COLOUR_TEXT, ms.number);
	put(pen, &pen->small, x + pen->gap / 2, GP_COLOUR_QUIET, "ms");
}

static void put_times(struct pen *pen, const struct gp_panel *panel) {
	const struct gp_readings *readings = panel->readings;
	put_time(pen, 0, GP_COLOUR_FRAME, "frame",
		reading(panel, readings->frame_ms));
	put_time(pen, 14, GP_COLOUR_GPU, "GPU",
		reading(panel, readings->gpu_ms));
	put_time(pen, 26, GP_COLOUR_CPU, "CPU",
		reading(panel, readings->cpu_ms));
	pen->y += pen->line;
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
		gp_mesh_text(pen->mesh, &pen->small, pen->left, pen->y,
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

static void put_news(struct pen *pen, const struct gp_panel *panel) {
	if (panel->readings->hitch_count > 0 && !panel->stalled) {
		put_hitch(pen, panel->readings);
		return;
	}
	put(pen, &pen->normal, pen->left, GP_COLOUR_QUIET,
		panel->stalled ? "no figures" : "no hitch so far");
	pen->y += pen->line + pen->gap / 2;
	put_note(pen, panel->stalled ? "the log's disk or pipe is stuck" : "");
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

static void put_rows(struct pen *pen, const struct gp_panel *panel) {
	const struct gp_overlay_rows *rows = panel->rows;
	int lines = (panel->room - pen->y - 5 * pen->gap) / pen->line;
	if (rows->count == 0 || lines < 1) {
		return;
	}
	size_t shown = rows->count + (rows->left_out > 0) <= (size_t)lines
		? rows->count
		: (size_t)lines - 1;
	bool known = panel->readings->version != 0 && !panel->stalled;
	put_rule(pen);
	for (size_t i = 0; i < shown; i++) {
		put_row(pen, rows->columns[i]->counter,
			known ? panel->readings->rows[i] : NAN);
	}
	size_t hidden = rows->count - shown + rows->left_out;
	if (hidden > 0) {
		char text[TEXT_MAX];
		snprintf(text, sizeof(text), "and %zu more", hidden);
		put(pen, &pen->small, pen->left, GP_COLOUR_QUIET, text);
		pen->y += pen->line;
	}
}

void gp_panel_lay_out(const struct gp_panel *panel, struct gp_mesh *mesh) {
	struct gp_face normal = gp_face_of_height(panel->text_height);
	int gap = normal.height / 4;
	struct pen pen = {
		.mesh = mesh,
		.normal = normal,
		.small = gp_face_of_height(normal.height * 3 / 4),
		.large = gp_face_of_height(normal.height * 2),
		.left = 3 * gap,
		.right = 3 * gap + CHARACTERS * normal.width,
		.y = 3 * gap,
		.gap = gap,
		.line = normal.height + gap / 2,
	};
	mesh->line_width = (normal.height + 8) / 16;
	mesh->width = pen.right + 3 * gap;

	/* The background comes first, but its height is known last. */
	struct gp_rect whole = {0, 0, mesh->width, 4 * gap};
	mesh->vertex_count = 0;
	gp_mesh_fill_rounded(mesh, whole, 2 * gap, GP_COLOUR_PANEL);

	put_headline(&pen, panel);
	put_graph(&pen, panel);
	put_times(&pen, panel);
	put_rule(&pen);
	put_news(&pen, panel);
	put_rows(&pen, panel);

	size_t vertex_count = mesh->vertex_count;
	whole.height = mesh->height = pen.y + 2 * gap;
	mesh->vertex_count = 0;
	gp_mesh_fill_rounded(mesh, whole, 2 * gap, GP_COLOUR_PANEL);
	mesh->vertex_count = vertex_count;
}
