#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "shim/panel/panel.h"
#include "shim/panel/picture.h"
#include "shim/panel/tracker.h"

#define NO_SLOT SIZE_MAX

/* Each new image costs the render thread an upload. */
#define REDRAW_NS (100 * GP_NS_PER_MS)
#define MARK_SHOWN_NS (2 * GP_NS_PER_S)

/* The writer is stuck once this time and these frames pass with no tick. */
#define STALLED_NS (3 * GP_NS_PER_S)
#define STALLED_FRAMES 40

/* Text of 16 pixels at 720 lines, 24 at 1080, and 48 at 2160. */
#define WINDOW_TEXT_LINES 42
#define SCALE_1_TEXT_HEIGHT 16

/* One window's image. Whoever sets `locked` may use what follows it. */
struct view {
	_Atomic uint32_t surface;
	_Atomic int64_t shown_ns;
	atomic_bool locked;

	struct gp_panel_image shown;
	struct gp_panel_window window;
	enum gp_overlay_form form;
	struct gp_content content;
	struct gp_figures figures;
	int64_t drawn_ns, ticked_ns, passes_ns;
	unsigned frames_since_tick;
	struct gp_layout next_layout; /* too large for a game's stack */
	struct gp_picture picture;
};

struct gp_panel {
	struct gp_sink sink;
	const struct gp_settings *settings;
	const struct gp_logger *logger;
	const struct gp_slow_rows *slow_rows;
	struct gp_panel_rows rows;
	bool software;
	size_t fact_slots[GP_FACT_COUNT];
	_Atomic uint32_t versions;
	struct view views[GP_PANEL_WINDOWS];

	/* The writer's alone. */
	size_t mark_count;
	int64_t marked_ns;
	struct gp_tracker trackers[GP_PANEL_WINDOWS];
	struct gp_pass_watch pass_watch;
};

/* A panel that does not fit keeps its top left in view. */
static int place(int room, int size, int margin, bool at_end) {
	int spare = MAX(room - size, 0);
	margin = MIN(margin, spare / 2);
	return at_end ? spare - margin : margin;
}

static void lay_out(struct gp_panel *panel, struct view *view) {
	const struct gp_settings *settings = panel->settings;
	int width = view->window.width, height = view->window.height;
	struct gp_content *content = &view->content;
	content->readings = &view->figures.readings;
	content->rows = &panel->rows;
	content->one_line = view->form == GP_OVERLAY_LINE;
	content->text_height = settings->overlay_scale > 0
		? (int)(settings->overlay_scale * SCALE_1_TEXT_HEIGHT)
		: MIN(width, height) / WINDOW_TEXT_LINES;
	int margin = gp_face_of_height(content->text_height).width;
	content->room = height - 2 * margin;
	gp_layout_init(&view->next_layout, content);
	gp_picture_set_layout(&view->picture, &view->next_layout);

	struct gp_image image = view->picture.image;
	unsigned corner = settings->overlay_corner;
	view->shown.image = image;
	view->shown.area = (struct gp_rect){
		.x = place(
			width, image.width, margin, corner & GP_CORNER_RIGHT),
		.y = place(height, image.height, margin,
			corner & GP_CORNER_BOTTOM),
		.width = image.width,
		.height = image.height,
	};
}

static void redraw(struct gp_panel *panel, struct view *view, bool new_text) {
	if (new_text) {
		lay_out(panel, view);
	}
	bool new_graph = gp_picture_set_graph(&view->picture, &view->figures);
	if (new_text || new_graph) {
		view->shown.version = ++panel->versions;
	}
}

static bool try_lock(struct view *view) {
	return !atomic_exchange(&view->locked, true);
}

/* The surface's own, or else the one that has been idle longest. */
static struct view *find_view(struct gp_panel *panel, uint32_t surface) {
	struct view *idlest = panel->views;
	for (size_t i = 0; i < GP_PANEL_WINDOWS; i++) {
		struct view *view = &panel->views[i];
		if (view->surface == surface || view->surface == 0) {
			return view;
		}
		idlest = view->shown_ns < idlest->shown_ns ? view : idlest;
	}
	return idlest;
}

/* A render thread draws only what cannot wait for the writer. */
struct gp_panel_image *gp_panel_lock(
	struct gp_panel *panel, struct gp_panel_window window, int64_t now_ns) {
	struct view *view = find_view(panel, window.surface);
	if (!try_lock(view)) {
		return NULL;
	}
	enum gp_overlay_form form = panel->settings->overlay_form;
	bool changed = window.width != view->window.width ||
		window.height != view->window.height || form != view->form;
	if (view->surface != window.surface && view->surface != 0) {
		view->figures = (struct gp_figures){0};
		changed = true;
	}
	if (view->frames_since_tick == 0) {
		view->ticked_ns = now_ns;
	}
	view->frames_since_tick++;
	if (view->frames_since_tick > STALLED_FRAMES &&
		now_ns - view->ticked_ns > STALLED_NS &&
		!view->content.stalled) {
		view->figures = (struct gp_figures){0};
		view->content.stalled = changed = true;
	}
	view->surface = window.surface;
	view->shown_ns = now_ns;
	if (changed) {
		view->window = window;
		view->form = form;
		redraw(panel, view, true);
	}
	if (!view->shown.image.pixels) {
		view->locked = false;
		return NULL;
	}
	return &view->shown;
}

void gp_panel_unlock(struct gp_panel_image *image) {
	GP_CONTAINER_OF(image, struct view, shown)->locked = false;
}

static struct gp_panel *panel_of(struct gp_sink *sink) {
	return GP_CONTAINER_OF(sink, struct gp_panel, sink);
}

/* The surface's own, or else the one that has been idle longest. */
static struct gp_tracker *find_tracker(
	struct gp_panel *panel, uint32_t surface) {
	struct gp_tracker *idlest = panel->trackers;
	for (size_t i = 0; i < GP_PANEL_WINDOWS; i++) {
		struct gp_tracker *tracker = &panel->trackers[i];
		if (tracker->surface == surface || tracker->surface == 0) {
			return tracker;
		}
		idlest = tracker->refreshed_ns < idlest->refreshed_ns ? tracker
								      : idlest;
	}
	return idlest;
}

static bool panel_wants_frames(struct gp_sink *sink) {
	return panel_of(sink)->settings->overlay_form != GP_OVERLAY_HIDDEN;
}

static void panel_take(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct gp_panel *panel = panel_of(sink);
	bool never_shown = panel->views[0].shown_ns == 0;
	if (never_shown && !panel->settings->overlay) {
		return;
	}
	struct gp_facts facts;
	facts.frame = frame->number;
	facts.software = panel->software;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		size_t slot = panel->fact_slots[fact];
		facts.values[fact] = slot == NO_SLOT
			? NAN
			: gp_value_to_double(values[slot]);
	}
	if (frame->slowed) {
		facts.values[GP_FACT_FRAME_MS] = NAN;
	}
	if (frame->pass_count > 0 && panel_wants_frames(sink)) {
		gp_pass_watch_take(&panel->pass_watch, frame);
	}
	double rows[GP_PANEL_ROWS];
	for (size_t i = 0; i < panel->rows.count; i++) {
		rows[i] = gp_value_to_double(
			values[panel->rows.columns[i]->slot]);
	}
	struct gp_tracker *tracker = find_tracker(panel, frame->surface);
	if (tracker->surface != frame->surface) {
		memset(tracker, 0, sizeof(*tracker));
		tracker->surface = frame->surface;
	}
	if (panel->slow_rows->count > 0) {
		gp_tracker_note_calls(tracker, panel->slow_rows->calls,
			panel->slow_rows->count);
	}
	gp_tracker_add(tracker, frame->swap_returned_ns, &facts, rows,
		panel->rows.count);
}

/* Returns whether they changed. One pass alone would only repeat gpu_ms. */
static bool update_passes(
	const struct gp_panel *panel, struct view *view, int64_t now_ns) {
	const struct gp_pass_watch *watch = &panel->pass_watch;
	struct gp_content *content = &view->content;
	bool current = watch->surface == view->surface &&
		gp_pass_watch_is_fresh(watch, now_ns);
	int64_t taken_ns = current ? watch->taken_ns : 0;
	if (taken_ns == view->passes_ns) {
		return false;
	}
	view->passes_ns = taken_ns;
	content->passes =
		current ? watch->dearest : (struct gp_dearest_passes){0};
	content->has_passes |= content->passes.count > 1;
	return content->has_passes;
}

static void update_view(struct gp_panel *panel, struct view *view,
	enum gp_log_state log, int64_t now_ns) {
	struct gp_content *content = &view->content;
	size_t mark = now_ns - panel->marked_ns < MARK_SHOWN_NS
		? panel->mark_count
		: 0;
	bool new_text = content->stalled || log != content->log ||
		mark != content->new_mark;
	content->stalled = false;
	content->log = log;
	content->new_mark = mark;
	view->frames_since_tick = 0;

	const struct gp_tracker *tracker = find_tracker(panel, view->surface);
	const struct gp_figures *figures = &tracker->figures;
	bool due = tracker->surface == view->surface &&
		figures->version != view->figures.version &&
		now_ns - view->drawn_ns >= REDRAW_NS;
	if (due) {
		new_text |= figures->readings.version !=
			view->figures.readings.version;
		view->figures = *figures;
		view->drawn_ns = now_ns;
	}
	new_text |= update_passes(panel, view, now_ns);
	if (due || new_text) {
		redraw(panel, view, new_text);
	}
}

static void panel_tick(struct gp_sink *sink, uint64_t dropped_rows) {
	struct gp_panel *panel = panel_of(sink);
	int64_t now_ns = gp_now_ns();
	size_t mark_count = gp_logger_mark_count(panel->logger);
	if (mark_count != panel->mark_count) {
		panel->mark_count = mark_count;
		panel->marked_ns = now_ns;
	}
	enum gp_log_state log = gp_logger_state(panel->logger);
	for (size_t i = 0; i < GP_PANEL_WINDOWS && panel->views[i].surface != 0;
		i++) {
		struct view *view = &panel->views[i];
		if (try_lock(view)) {
			update_view(panel, view, log, now_ns);
			view->locked = false;
		}
	}
}

static const struct gp_sink_impl panel_impl = {
	.wants_frames = panel_wants_frames,
	.take = panel_take,
	.tick = panel_tick,
};

static bool is_logged(const struct gp_plan *plan, const char *name) {
	for (size_t i = 0; i < plan->column_count; i++) {
		if (strcmp(plan->columns[i].counter->name, name) == 0) {
			return true;
		}
	}
	return false;
}

struct gp_panel *gp_panel_create(struct gp_plan *plan,
	const struct gp_settings *settings, bool software) {
	struct gp_panel *panel = calloc(1, sizeof(*panel));
	if (!panel) {
		return NULL;
	}
	panel->sink.impl = &panel_impl;
	panel->settings = settings;
	panel->software = software;
	for (enum gp_fact fact = 0; fact < GP_FACT_COUNT; fact++) {
		size_t *slot = &panel->fact_slots[fact];
		const char *name = gp_fact_column(fact);
		/* One that only waits for its key has nothing more measured. */
		bool exists = (settings->overlay || is_logged(plan, name)) &&
			gp_plan_add_extra(plan, name, slot);
		*slot = exists ? *slot : NO_SLOT;
	}
	gp_panel_rows_choose(&panel->rows, plan);
	return panel;
}

struct gp_sink *gp_panel_sink(struct gp_panel *panel,
	const struct gp_logger *logger, const struct gp_slow_rows *slow_rows) {
	panel->logger = logger;
	panel->slow_rows = slow_rows;
	return &panel->sink;
}
