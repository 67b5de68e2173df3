#include <X11/Xlib.h>
#include <pthread.h>

#include "counters/util/array.h"
#include "counters/util/log.h"
#include "shim/keys/keys.h"
#include "shim/keys/listener.h"

struct window {
	uintptr_t display, surface;
	struct gp_native_window native;
	bool tried;
	/* Only one window of a connection has it, or keys would count twice. */
	struct gp_wayland_listener *wayland;
};

static struct keys {
	struct gp_sink sink;
	struct gp_settings *settings;
	struct gp_logger *logger;
	struct gp_keyboard keyboard;
	struct gp_key_presses presses;

	pthread_mutex_t
		lock; /* for the rest; only the game's threads take it */
	struct window *windows;
	size_t window_count;
	struct gp_x11_listener *x11;
} keys = {.lock = PTHREAD_MUTEX_INITIALIZER};

static struct window *find_window(uintptr_t display, uintptr_t surface) {
	for (size_t i = 0; i < keys.window_count; i++) {
		struct window *window = &keys.windows[i];
		if (window->display == display &&
			(surface == 0 || window->surface == surface)) {
			return window;
		}
	}
	return NULL;
}

void gp_keys_add_window(
	uintptr_t display, uintptr_t surface, struct gp_native_window window) {
	pthread_mutex_lock(&keys.lock);
	struct window *windows = surface == 0 || find_window(display, surface)
		? NULL
		: GP_GROW(keys.windows, keys.window_count);
	if (windows) {
		keys.windows = windows;
		windows[keys.window_count++] =
			(struct window){.display = display,
				.surface = surface,
				.native = window};
	}
	pthread_mutex_unlock(&keys.lock);
}

void gp_keys_forget(uintptr_t display, uintptr_t surface) {
	pthread_mutex_lock(&keys.lock);
	for (struct window *window = find_window(display, surface); window;
		window = find_window(display, surface)) {
		gp_wayland_listener_destroy(window->wayland);
		*window = keys.windows[--keys.window_count];
	}
	pthread_mutex_unlock(&keys.lock);
}

static void poll_wayland(struct window *window) {
	for (size_t i = 0; i < keys.window_count; i++) {
		const struct window *other = &keys.windows[i];
		if (other->wayland &&
			other->native.connection == window->native.connection) {
			gp_wayland_listener_dispatch(other->wayland);
			return;
		}
	}
	if (!window->tried) {
		window->tried = true;
		window->wayland =
			gp_wayland_listener_create(window->native.connection,
				&keys.keyboard, &keys.presses);
	}
}

static void listen_to_x11(struct window *window) {
	struct gp_native_window native = window->native;
	window->tried = true;
	if (!keys.x11) {
		bool named =
			native.system == GP_WINDOW_XLIB && native.connection;
		keys.x11 = gp_x11_listener_create(
			named ? DisplayString(native.connection) : NULL,
			&keys.keyboard, &keys.presses);
	}
	if (keys.x11) {
		gp_x11_listener_add_window(keys.x11, native.id);
	}
}

void gp_keys_poll(uintptr_t display, uintptr_t surface) {
	pthread_mutex_lock(&keys.lock);
	struct window *window = find_window(display, surface);
	enum gp_window_system system =
		window ? window->native.system : GP_WINDOW_NONE;
	if (system == GP_WINDOW_WAYLAND) {
		poll_wayland(window);
	} else if (system != GP_WINDOW_NONE && !window->tried) {
		listen_to_x11(window);
	}
	pthread_mutex_unlock(&keys.lock);
}

/* NULL, or why it cannot be done. */
static const char *act(enum gp_key_action action) {
	if (action == GP_KEY_OVERLAY) {
		keys.settings->overlay_form =
			(keys.settings->overlay_form + 1) %
			(GP_OVERLAY_HIDDEN + 1);
		return NULL;
	}
	if (action == GP_KEY_MARK) {
		return gp_logger_mark(keys.logger, "mark");
	}
	if (!gp_logger_is_logging(keys.logger)) {
		return gp_logger_start(keys.logger);
	}
	gp_logger_stop(keys.logger);
	return NULL;
}

static void keys_tick(struct gp_sink *sink, uint64_t dropped_rows) {
	for (enum gp_key_action i = 0; i < GP_KEY_ACTION_COUNT; i++) {
		for (; keys.presses.counts[i] > 0; keys.presses.counts[i]--) {
			const char *error = act(i);
			if (error) {
				gp_log("the key does nothing in this game: %s",
					error);
			}
		}
	}
}

struct gp_sink *gp_keys_start(
	struct gp_settings *settings, struct gp_logger *logger) {
	static const struct gp_sink_impl impl = {.tick = keys_tick};
	keys.sink.impl = &impl;
	keys.settings = settings;
	keys.logger = logger;
	gp_keyboard_init(&keys.keyboard, settings);
	return &keys.sink;
}

void gp_keys_abandon(void) {
	gp_x11_listener_abandon(keys.x11);
	keys = (struct keys){.lock = PTHREAD_MUTEX_INITIALIZER};
}
