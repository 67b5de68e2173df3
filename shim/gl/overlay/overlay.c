#include <pthread.h>
#include <string.h>
#include <ucontext.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"
#include "shim/gl/overlay/overlay.h"
#include "shim/gl/overlay/renderer.h"
#include "shim/gl/overlay/window.h"
#include "shim/hooks/thread.h"
#include "shim/panel/panel.h"
#include "shim/session/session.h"
#include "shim/session/surface.h"

/* The longest that a resize goes unseen if the viewport does not show it. */
#define MEASURE_NS (500 * GP_NS_PER_MS)

/* Above the age of any back buffer that is worth repairing. */
#define MOST_AGE 1000

/* A driver may compile shaders in any call that draws. */
#define NEEDED_STACK_BYTES ((size_t)256 << 10)
#define SPARE_STACK_BYTES ((size_t)1 << 20)

/*
 * The second context is our own. Switching to it costs two flushes, so it
 * serves only while the game's cannot.
 */
enum which_context {
	GAMES_CONTEXT,
	SECOND_CONTEXT,
	CONTEXT_COUNT,
};

struct window {
	uintptr_t surface;
	uint32_t number; /* in the log; 0 until its first swap has returned */
	int64_t drawn_ns;

	struct gp_window_shape shape;
	int64_t measured_ns;
	int viewport_width, viewport_height;
	bool viewport_misleads; /* it changed, but the window had not */

	struct gp_rect area; /* the panel's, from the bottom left */
	/* Back buffers older than this many swaps may show an earlier panel. */
	unsigned clean_swaps;
	enum gp_overlay_form form;
	bool repainting; /* the game was told to draw all of this frame */
	bool covered; /* what was there waits in the overlay's `beneath` */
};

/* What the overlay keeps for one of the game's contexts. */
struct gp_overlay {
	bool tried, usable;
	struct gp_window_api window_api;
	struct gp_renderer renderers[CONTEXT_COUNT];
	struct gp_texture textures[CONTEXT_COUNT][GP_PANEL_WINDOWS];
	size_t window_count;
	struct window windows[GP_PANEL_WINDOWS];

	uintptr_t second_context;
	bool second_ready, second_failed;
	struct gp_texture beneath; /* in the second context */

	pthread_t thread; /* the last that drew, and its stack's bounds */
	uintptr_t stack_low, stack_high;
	ucontext_t caller, callee;
	char spare_stack[SPARE_STACK_BYTES];
};

/* One call of the overlay, for a surface of the current context. */
struct job {
	struct gp_panel *panel; /* NULL after the swap */
	struct gp_context *context;
	struct gp_overlay *overlay;
	uintptr_t surface;
};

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
	if (overlay->window_count < GP_PANEL_WINDOWS) {
		return &overlay->windows[overlay->window_count++];
	}
	struct window *idlest = overlay->windows;
	for (size_t i = 1; i < GP_PANEL_WINDOWS; i++) {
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
		*window = (struct window){
			.surface = surface, .clean_swaps = MOST_AGE};
	}
	window->number = number;
	return window;
}

/* Asking costs a round trip to X, so the viewport says when it is worth it. */
static void update_shape(const struct gp_overlay *overlay,
	struct window *window, const GLfloat viewport[4]) {
	int width = (int)viewport[2], height = (int)viewport[3];
	bool hinted = !window->viewport_misleads &&
		(width != window->viewport_width ||
			height != window->viewport_height);
	window->viewport_width = width;
	window->viewport_height = height;
	if (!hinted && window->drawn_ns - window->measured_ns < MEASURE_NS) {
		return;
	}
	struct gp_window_shape shape =
		gp_window_measure(&overlay->window_api, window->surface);
	bool resized = shape.width != window->shape.width ||
		shape.height != window->shape.height;
	window->shape = shape;
	window->measured_ns = window->drawn_ns;
	window->viewport_misleads = hinted && !resized;
}

static void move_panel(struct window *window, struct gp_rect area) {
	struct gp_rect kept = gp_rect_intersect(window->area, area);
	if (window->area.width > 0 &&
		memcmp(&kept, &window->area, sizeof(kept)) != 0) {
		window->clean_swaps = 0;
	}
	window->area = area;
}

/* Draws the panel in the current context. False if that cannot do it. */
static bool paint(const struct job *job, struct window *window,
	enum which_context which, const struct gp_gl_state *state) {
	struct gp_overlay *overlay = job->overlay;
	struct gp_renderer *renderer = &overlay->renderers[which];
	const struct gp_overlay_api *api = &renderer->api;
	struct gp_texture *texture =
		&overlay->textures[which][window - overlay->windows];
	struct gp_window_shape shape = window->shape;
	struct gp_panel_image *shown = gp_panel_lock(job->panel,
		(struct gp_panel_window){.surface = window->number,
			.width = shape.width,
			.height = shape.height},
		window->drawn_ns);
	bool is_new = shown && shown->version != texture->version;

	/* Drivers remark on new shaders and textures to the game's callback. */
	bool silenced = is_new && api->has_debug_output &&
		api->glIsEnabled(GL_DEBUG_OUTPUT);
	if (silenced) {
		api->glDisable(GL_DEBUG_OUTPUT);
	}
	bool able = !is_new ||
		gp_texture_upload(texture, renderer, &shown->image, shape.srgb);
	if (shown && able) {
		texture->version = shown->version;
		struct gp_rect area = shown->area;
		area.y = shape.height - area.y - area.height;
		move_panel(window, area);
	}
	if (shown) {
		gp_panel_unlock(shown);
	}
	if (able && texture->name != 0 && window->area.width > 0) {
		window->covered = shape.preserved &&
			gp_texture_copy_window(&overlay->beneath, renderer,
				window->area, shape.srgb);
		able = gp_texture_draw(texture, renderer, state, window->area);
	}
	if (silenced) {
		api->glEnable(GL_DEBUG_OUTPUT);
	}
	return able;
}

static bool uncover(const struct job *job, struct window *window,
	const struct gp_gl_state *state) {
	struct gp_renderer *renderer = &job->overlay->renderers[SECOND_CONTEXT];
	renderer->api.glDisable(GL_DITHER);
	/* GLES decodes an sRGB copy as it reads it, so encoding stays on. */
	struct gp_gl_state exact = *state;
	exact.switches_on = 0;
	return gp_texture_draw(
		&job->overlay->beneath, renderer, &exact, window->area);
}

/* Before the swap it paints the panel, and after it uncovers what was there. */
static bool in_second_context(const struct job *job, struct window *window) {
	struct gp_overlay *overlay = job->overlay;
	const struct gp_context *game = job->context;
	if (overlay->second_context == 0) {
		overlay->second_context =
			gp_window_create_context(game, window->surface);
	}
	/* A context can be made not to flush when it is released. */
	overlay->renderers[GAMES_CONTEXT].api.glFlush();
	uintptr_t read = gp_window_current(&overlay->window_api, true);
	if (overlay->second_context == 0 ||
		!gp_winsys_bind(&game->winsys, window->surface, window->surface,
			overlay->second_context)) {
		return false;
	}
	struct gp_renderer *renderer = &overlay->renderers[SECOND_CONTEXT];
	struct gp_gl gl;
	if (!overlay->second_ready &&
		gp_gl_init(
			&gl, game->gl.get_proc_address, game->gl.egl_display)) {
		overlay->second_ready = gp_renderer_init(renderer, &gl);
		gp_gl_finish(&gl);
	}
	bool drawn = false;
	if (overlay->second_ready) {
		struct gp_gl_state state;
		gp_gl_state_read(&state, &renderer->api);
		drawn = job->panel ? paint(job, window, SECOND_CONTEXT, &state)
				   : uncover(job, window, &state);
	}
	gp_winsys_bind(&game->winsys, window->surface, read, game->handle);
	return drawn;
}

/* GL can pause none of these, nor put them back once they are ended. */
static bool would_be_noticed(const struct gp_game_state *game) {
	return game->display_list_open || game->open_queries > 0 ||
		game->conditional_render || game->open_feedbacks > 0 ||
		game->sets_subroutines;
}

static void draw_window(const struct job *job, struct window *window) {
	struct gp_overlay *overlay = job->overlay;
	const struct gp_renderer *renderer = &overlay->renderers[GAMES_CONTEXT];
	struct gp_gl_state state;
	gp_gl_state_read(&state, &renderer->api);
	window->drawn_ns = gp_now_ns();
	update_shape(overlay, window, state.viewport);
	if (window->shape.width <= 0 || window->shape.height <= 0) {
		return;
	}
	bool drawn = !state.fragile && !window->shape.preserved &&
		!would_be_noticed(&job->context->game) &&
		paint(job, window, GAMES_CONTEXT, &state);
	/* A context that was destroyed lives only until it is released. */
	if (drawn || renderer->failed || overlay->second_failed ||
		job->context->destroyed) {
		return;
	}
	overlay->second_failed = !in_second_context(job, window);
	if (overlay->second_failed) {
		gp_log("the overlay is missing from frames that end with a query or the like open, "
		       "since no second context can draw to the window; logging goes on "
		       "('gpuprof top' shows live figures)");
	}
}

static void work(const struct job *job) {
	struct gp_overlay *overlay = job->overlay;
	const struct gp_context *context = job->context;
	if (!job->panel) {
		in_second_context(job, find_window(overlay, job->surface));
		return;
	}
	if (!overlay->tried) {
		overlay->tried = true;
		overlay->usable =
			gp_renderer_init(&overlay->renderers[GAMES_CONTEXT],
				&context->gl) &&
			gp_window_api_init(
				&overlay->window_api, &context->winsys);
		if (!overlay->usable) {
			gp_log("the overlay needs OpenGL 2 or OpenGL ES 2, but the game has '%s', "
			       "so it is off; logging goes on ('gpuprof top' shows live figures)",
				context->gl.version_text);
		}
	}
	/* GLX lets a game swap a window that it is not drawing to. */
	if (overlay->usable &&
		gp_window_current(&overlay->window_api, false) ==
			job->surface) {
		uint32_t number = gp_surface_number(
			context->winsys.display, job->surface);
		draw_window(job, open_window(overlay, job->surface, number));
	}
}

static bool has_stack_to_spare(struct gp_overlay *overlay) {
	pthread_t thread = pthread_self();
	pthread_attr_t attributes;
	if (!pthread_equal(thread, overlay->thread)) {
		void *low = NULL;
		size_t size = 0;
		if (pthread_getattr_np(thread, &attributes) == 0) {
			pthread_attr_getstack(&attributes, &low, &size);
			pthread_attr_destroy(&attributes);
		}
		overlay->thread = thread;
		overlay->stack_low = (uintptr_t)low;
		overlay->stack_high = (uintptr_t)low + size;
	}
	/* Outside the bounds is a coroutine's stack, of unknown size. */
	uintptr_t here = (uintptr_t)__builtin_frame_address(0);
	return here > overlay->stack_low + NEEDED_STACK_BYTES &&
		here < overlay->stack_high;
}

/* makecontext passes only ints. */
static void run_from_halves(unsigned high, unsigned low) {
	const struct job *job =
		(const struct job *)(uintptr_t)((uint64_t)high << 32 | low);
	work(job);
}

static void run(const struct job *job) {
	struct gp_overlay *overlay = job->overlay;
	if (has_stack_to_spare(overlay)) {
		work(job);
		return;
	}
	uint64_t address = (uintptr_t)job;
	if (getcontext(&overlay->callee) == 0) {
		overlay->callee.uc_stack =
			(stack_t){.ss_sp = overlay->spare_stack,
				.ss_size = SPARE_STACK_BYTES};
		overlay->callee.uc_link = &overlay->caller;
		makecontext(&overlay->callee, (void (*)(void))run_from_halves,
			2, (unsigned)(address >> 32), (unsigned)address);
		/* Calls from that stack are inside this hook too. */
		uintptr_t hook_stack = gp_this_thread.hook_stack;
		gp_this_thread.hook_stack = UINTPTR_MAX;
		swapcontext(&overlay->caller, &overlay->callee);
		gp_this_thread.hook_stack = hook_stack;
	}
}

/* Deletes its GL objects. It may draw again later. */
static void release(struct gp_context *context) {
	struct gp_overlay *overlay = context->overlay;
	if (!overlay->usable) {
		return;
	}
	struct gp_renderer *renderer = &overlay->renderers[GAMES_CONTEXT];
	for (size_t i = 0; i < overlay->window_count; i++) {
		gp_texture_finish(
			&overlay->textures[GAMES_CONTEXT][i], renderer);
	}
	gp_renderer_finish(renderer);
	if (overlay->second_context != 0) {
		gp_window_destroy_context(
			&context->winsys, overlay->second_context);
	}
	free(overlay);
	context->overlay = NULL;
}

static struct window *window_of(
	const struct gp_context *context, uintptr_t surface) {
	return context && context->overlay
		? find_window(context->overlay, surface)
		: NULL;
}

void gp_overlay_draw(const struct gp_session *session,
	struct gp_context *context, uintptr_t surface) {
	enum gp_overlay_form form = session->settings.overlay_form;
	struct window *window = window_of(context, surface);
	if (window) {
		window->form = form;
		window->clean_swaps += window->clean_swaps < MOST_AGE;
	}
	if (form == GP_OVERLAY_HIDDEN) {
		if (window) {
			move_panel(window, (struct gp_rect){0});
		}
		return;
	}
	if (!context->overlay) {
		context->overlay = calloc(1, sizeof(*context->overlay));
		context->release_overlay = release;
	}
	if (context->overlay) {
		run(&(struct job){.panel = session->panel,
			.context = context,
			.overlay = context->overlay,
			.surface = surface});
	}
}

void gp_overlay_after_swap(struct gp_context *context, uintptr_t surface) {
	struct window *window = window_of(context, surface);
	if (window) {
		window->repainting = false;
	}
	if (window && window->covered) {
		window->covered = false;
		run(&(struct job){.context = context,
			.overlay = context->overlay,
			.surface = surface});
	}
}

unsigned gp_overlay_limit_age(uintptr_t surface, unsigned age) {
	struct window *window = window_of(gp_this_thread.context, surface);
	if (!window) {
		return age;
	}
	window->repainting |= age > window->clean_swaps ||
		window->form != gp_session_get()->settings.overlay_form;
	return window->repainting ? 0 : age;
}

void gp_overlay_add_damage(struct gp_damage *room, uintptr_t surface,
	EGLint **rects, EGLint *count) {
	const struct window *window =
		window_of(gp_this_thread.context, surface);
	/* An empty list stands for the whole surface. */
	if (!window || *count <= 0 || !*rects) {
		return;
	}
	size_t used = 4 * (size_t)*count;
	if (window->repainting || window->clean_swaps == 0 ||
		(size_t)*count >= GP_LENGTH(room->rects) / 4) {
		*count = 0;
		return;
	}
	struct gp_rect area = window->area;
	const EGLint panel[] = {area.x, area.y, area.width, area.height};
	memcpy(room->rects, *rects, used * sizeof(EGLint));
	memcpy(room->rects + used, panel, sizeof(panel));
	*rects = room->rects;
	++*count;
}
