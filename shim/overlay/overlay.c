#include <string.h>

#include "shim/overlay/board.h"
#include "shim/overlay/overlay.h"
#include "shim/overlay/painter.h"
#include "shim/overlay/panel.h"
#include "shim/overlay/side.h"
#include "shim/overlay/surface.h"
#include "shim/registry.h"
#include "shim/session.h"
#include "shim/thread.h"
#include "util/array.h"
#include "util/clock.h"
#include "util/log.h"

/* The longest that a resize goes unseen if the viewport does not show it. */
#define MEASURE_NS (500 * GP_NS_PER_MS)

/* Figures are stale once this much time and these frames have passed. */
#define STALLED_NS (3 * GP_NS_PER_S)
#define STALLED_FRAMES 40

/* Text of 16 pixels at 720 lines, 24 at 1080, and 48 at 2160. */
#define WINDOW_TEXT_LINES 42
#define SCALE_1_TEXT_HEIGHT 16

struct window {
	uintptr_t surface;
	uint32_t number; /* in the log; 0 until its first swap has returned */
	int64_t drawn_ns;

	struct gp_surface_shape shape;
	int64_t measured_ns;
	int viewport_width, viewport_height;
	bool viewport_misleads; /* it changed, but the window had not */

	struct gp_figures figures;
	int64_t figures_ns;
	unsigned frames_since_figures;
	bool stalled;
	struct gp_picture picture;
};

/* What the overlay keeps for one of the game's contexts. */
struct gp_overlay {
	bool usable;
	struct gp_surface_api surfaces;
	struct gp_painter painter;

	struct gp_side side;
	bool side_failed;
	bool side_painter_ready;
	struct gp_painter side_painter;

	uint64_t stamps;
	size_t window_count;
	struct window windows[GP_OVERLAY_WINDOWS];
	uint64_t mesh_stamp;
	struct gp_mesh mesh;
};

static struct gp_overlay *create_overlay(const struct gp_context *context) {
	struct gp_overlay *overlay = calloc(1, sizeof(*overlay));
	if (!overlay) {
		return NULL;
	}
	overlay->usable = gp_painter_init(&overlay->painter, &context->gl) &&
		gp_surface_api_init(&overlay->surfaces, &context->winsys);
	if (!overlay->usable) {
		gp_log("the overlay needs OpenGL 2 or OpenGL ES 2 with vertex array objects, "
		       "but the game has '%s', so it is off; logging goes on "
		       "('gpuprof top' shows live figures)",
			context->gl.version_text);
	}
	return overlay;
}

static struct window *find_window(
	struct gp_overlay *overlay, uintptr_t surface) {
	for (size_t i = 0; i < overlay->window_count; i++) {
		if (overlay->windows[i].surface == surface) {
			return &overlay->windows[i];
		}
	}
	return NULL;
}

static struct window *spare_window(struct gp_overlay *overlay) {
	if (overlay->window_count < GP_OVERLAY_WINDOWS) {
		return &overlay->windows[overlay->window_count++];
	}
	struct window *idlest = overlay->windows;
	for (size_t i = 1; i < GP_OVERLAY_WINDOWS; i++) {
		if (overlay->windows[i].drawn_ns < idlest->drawn_ns) {
			idlest = &overlay->windows[i];
		}
	}
	return idlest;
}

/* A handle with a new number is a new window at an old one's address. */
static struct window *open_window(
	struct gp_overlay *overlay, uintptr_t surface, uint32_t number) {
	struct window *window = find_window(overlay, surface);
	if (!window || (window->number != 0 && window->number != number)) {
		window = window ? window : spare_window(overlay);
		*window = (struct window){.surface = surface};
		window->picture.canvas = (size_t)(window - overlay->windows);
		window->picture.figures = &window->figures;
		window->picture.mesh = &overlay->mesh;
		window->picture.graph_stamp = ++overlay->stamps;
	}
	window->number = number;
	return window;
}

/* Asking costs a round trip to X, so the viewport says when it is worth it. */
static bool update_shape(const struct gp_overlay *overlay,
	struct window *window, const GLfloat viewport[4]) {
	int width = (int)viewport[2], height = (int)viewport[3];
	bool hinted = !window->viewport_misleads &&
		(width != window->viewport_width ||
			height != window->viewport_height);
	window->viewport_width = width;
	window->viewport_height = height;
	if (!hinted && window->drawn_ns - window->measured_ns < MEASURE_NS) {
		return false;
	}
	struct gp_surface_shape shape =
		gp_surface_measure(&overlay->surfaces, window->surface);
	bool resized = shape.width != window->shape.width ||
		shape.height != window->shape.height;
	window->shape = shape;
	window->measured_ns = window->drawn_ns;
	window->viewport_misleads = hinted && !resized;
	return resized;
}

/* Whether the text has changed. */
static bool update_figures(struct gp_overlay *overlay, struct window *window,
	struct gp_board *board) {
	uint32_t text_version = window->figures.readings.version;
	bool was_stalled = window->stalled;
	if (gp_board_read(board, window->number, &window->figures)) {
		window->picture.graph_stamp = ++overlay->stamps;
		window->frames_since_figures = 0;
		window->stalled = false;
	}
	if (window->frames_since_figures++ == 0) {
		window->figures_ns = window->drawn_ns;
	}
	window->stalled |= window->frames_since_figures > STALLED_FRAMES &&
		window->drawn_ns - window->figures_ns > STALLED_NS;
	return window->stalled != was_stalled ||
		window->figures.readings.version != text_version;
}

/* A panel that does not fit keeps its top left in view. */
static int place(int room, int size, int margin, bool at_end) {
	int spare = room > size ? room - size : 0;
	margin = 2 * margin > spare ? spare / 2 : margin;
	return at_end ? spare - margin : margin;
}

static void lay_out(struct gp_overlay *overlay, struct window *window,
	const struct gp_session *session) {
	const struct gp_settings *settings = &session->settings;
	int width = window->shape.width, height = window->shape.height;
	int text_height = settings->overlay_scale > 0
		? (int)(settings->overlay_scale * SCALE_1_TEXT_HEIGHT)
		: (width < height ? width : height) / WINDOW_TEXT_LINES;
	int margin = gp_face_of_height(text_height).width;
	struct gp_panel panel = {
		.readings = &window->figures.readings,
		.rows = gp_board_rows(session->board),
		.stalled = window->stalled,
		.text_height = text_height,
		.room = height - 2 * margin,
	};
	struct gp_mesh *mesh = &overlay->mesh;
	gp_panel_lay_out(&panel, mesh);

	unsigned corner = settings->overlay_corner;
	int top =
		place(height, mesh->height, margin, corner & GP_CORNER_BOTTOM);
	struct gp_picture *picture = &window->picture;
	picture->area = (struct gp_rect){
		place(width, mesh->width, margin, corner & GP_CORNER_RIGHT),
		height - top - mesh->height, mesh->width, mesh->height};
	picture->srgb = window->shape.srgb;
	picture->graph_height = mesh->graph_height;
	picture->line_width = mesh->line_width;
	picture->mesh_stamp = overlay->mesh_stamp = ++overlay->stamps;
}

/* The one mesh in memory may be another window's by now. */
static bool paint(struct gp_overlay *overlay, struct window *window,
	const struct gp_session *session, struct gp_painter *painter,
	const struct gp_gl_state *state) {
	const struct gp_picture *picture = &window->picture;
	if (painter->canvases[picture->canvas].mesh_stamp !=
			picture->mesh_stamp &&
		overlay->mesh_stamp != picture->mesh_stamp) {
		lay_out(overlay, window, session);
	}
	return gp_painter_draw(painter, state, picture);
}

static bool prepare_side_painter(
	struct gp_overlay *overlay, const struct gp_context *context) {
	struct gp_gl gl;
	if (!overlay->side_painter_ready &&
		gp_gl_init(&gl, context->gl.get_proc_address,
			context->gl.egl_display)) {
		overlay->side_painter_ready =
			gp_painter_init(&overlay->side_painter, &gl);
		gp_gl_finish(&gl);
	}
	return overlay->side_painter_ready;
}

static bool paint_from_side(struct gp_overlay *overlay, struct window *window,
	const struct gp_session *session, const struct gp_context *context) {
	struct gp_side *side = &overlay->side;
	if (side->handle == 0 &&
		!gp_side_init(side, context, window->surface)) {
		return false;
	}
	/* A context can be made not to flush when it is released. */
	overlay->painter.api.glFlush();
	if (!gp_side_enter(side, context, window->surface)) {
		return false;
	}
	bool drawn = prepare_side_painter(overlay, context);
	if (drawn) {
		struct gp_painter *painter = &overlay->side_painter;
		struct gp_gl_state state;
		gp_gl_state_read(&state, &painter->api);
		drawn = paint(overlay, window, session, painter, &state);
	}
	gp_side_leave(side, context);
	return drawn;
}

/* GL can pause none of these, nor put them back once they are ended. */
static bool would_be_noticed(const struct gp_game_state *game) {
	return game->display_list_open || game->open_queries > 0 ||
		game->conditional_render || game->open_feedbacks > 0 ||
		game->sets_subroutines;
}

static void draw_window(struct gp_overlay *overlay, struct window *window,
	const struct gp_session *session, const struct gp_context *context) {
	struct gp_gl_state state;
	gp_gl_state_read(&state, &overlay->painter.api);
	window->drawn_ns = gp_now_ns();
	bool resized = update_shape(overlay, window, state.viewport);
	if (window->shape.width <= 0 || window->shape.height <= 0) {
		return;
	}
	if (update_figures(overlay, window, session->board) || resized) {
		lay_out(overlay, window, session);
	}
	if (!state.fragile && !would_be_noticed(&context->game) &&
		paint(overlay, window, session, &overlay->painter, &state)) {
		return;
	}
	/* A context that was destroyed lives only until it is released. */
	if (overlay->painter.failed || overlay->side_failed ||
		context->destroyed) {
		return;
	}
	overlay->side_failed =
		!paint_from_side(overlay, window, session, context);
	if (overlay->side_failed) {
		gp_log("the overlay is missing from frames that end with a query or the like open, "
		       "since no second context can draw to the window; logging goes on "
		       "('gpuprof top' shows live figures)");
	}
}

void gp_overlay_draw(const struct gp_session *session,
	struct gp_context *context, uintptr_t surface) {
	if (!context->overlay) {
		context->overlay = create_overlay(context);
	}
	struct gp_overlay *overlay = context->overlay;
	/* GLX lets a game swap a window that it is not drawing to. */
	if (!overlay || !overlay->usable ||
		gp_surface_current(&overlay->surfaces) != surface) {
		return;
	}
	uint32_t number =
		gp_registry_surface_number(context->winsys.display, surface);
	draw_window(overlay, open_window(overlay, surface, number), session,
		context);
}

void gp_overlay_release(struct gp_context *context) {
	struct gp_overlay *overlay = context->overlay;
	if (overlay && overlay->usable) {
		gp_painter_finish(&overlay->painter);
		gp_side_finish(&overlay->side, context);
		free(overlay);
		context->overlay = NULL;
	}
}

void gp_overlay_add_damage(struct gp_damage *room, uintptr_t surface,
	EGLint **rects, EGLint *count) {
	const struct gp_context *context = gp_this_thread.context;
	const struct window *window = context && context->overlay
		? find_window(context->overlay, surface)
		: NULL;
	/* An empty list stands for the whole surface. */
	if (!window || *count <= 0 || !*rects) {
		return;
	}
	size_t used = 4 * (size_t)*count;
	if ((size_t)*count >= GP_LENGTH(room->rects) / 4) {
		*count = 0;
		return;
	}
	struct gp_rect area = window->picture.area;
	const EGLint panel[] = {area.x, area.y, area.width, area.height};
	memcpy(room->rects, *rects, used * sizeof(EGLint));
	memcpy(room->rects + used, panel, sizeof(panel));
	*rects = room->rects;
	++*count;
}
