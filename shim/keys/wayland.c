#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wayland-client.h>

#include "counters/util/array.h"
#include "counters/util/elf.h"
#include "shim/keys/listener.h"

/* The first in which a seat and its keyboard can both be released. */
#define SEAT_VERSION 5
#define MOST_SEATS 8

/* clang-format off */
#define FUNCTIONS(each) \
	each(wl_display_create_queue) each(wl_display_dispatch_queue_pending) \
	each(wl_event_queue_destroy) each(wl_proxy_add_dispatcher) \
	each(wl_proxy_create_wrapper) each(wl_proxy_destroy) \
	each(wl_proxy_marshal) each(wl_proxy_marshal_constructor_versioned) \
	each(wl_proxy_set_queue) each(wl_proxy_wrapper_destroy)
/* clang-format on */

struct seat {
	uint32_t name; /* the compositor's; 0 if this place is free */
	bool has_keyboard;
	struct wl_proxy *seat, *keyboard;
};

struct gp_wayland_listener {
#define MEMBER(name) __typeof__(&name) name;
	FUNCTIONS(MEMBER)
	const struct wl_interface *seat_interface, *keyboard_interface;

	struct wl_display *display;
	struct wl_event_queue *queue;
	struct wl_proxy *registry;
	struct seat seats[MOST_SEATS];
	bool seats_changed;
	struct gp_keyboard keyboard;
	struct gp_key_presses *presses;
};

static void release(struct gp_wayland_listener *listener,
	struct wl_proxy **proxy, uint32_t request) {
	if (*proxy) {
		listener->wl_proxy_marshal(*proxy, request);
		listener->wl_proxy_destroy(*proxy);
		gp_keyboard_release_all(&listener->keyboard);
	}
	*proxy = NULL;
}

static void forget_seat(
	struct gp_wayland_listener *listener, struct seat *seat) {
	release(listener, &seat->keyboard, WL_KEYBOARD_RELEASE);
	release(listener, &seat->seat, WL_SEAT_RELEASE);
	*seat = (struct seat){0};
}

static void note_seat_event(struct gp_wayland_listener *listener,
	const struct wl_proxy *target, const char *event,
	const union wl_argument *arguments) {
	bool is_new = strcmp(event, "global") == 0 &&
		strcmp(arguments[1].s, "wl_seat") == 0 &&
		arguments[2].u >= SEAT_VERSION;
	for (size_t i = 0; i < MOST_SEATS; i++) {
		struct seat *seat = &listener->seats[i];
		if (is_new && seat->name == 0) {
			seat->name = arguments[0].u;
			is_new = false;
		} else if (strcmp(event, "global_remove") == 0 &&
			seat->name == arguments[0].u) {
			forget_seat(listener, seat);
		} else if (strcmp(event, "capabilities") == 0 &&
			seat->seat == target) {
			seat->has_keyboard =
				arguments[0].u & WL_SEAT_CAPABILITY_KEYBOARD;
		}
	}
	listener->seats_changed = true;
}

/* A compositor sends keys only to the client that has the focus. */
static int on_event(const void *data, void *target, uint32_t opcode,
	const struct wl_message *message, union wl_argument *arguments) {
	struct gp_wayland_listener *listener =
		(struct gp_wayland_listener *)(uintptr_t)data;
	struct gp_keyboard *keyboard = &listener->keyboard;
	const char *event = message->name;
	if (strcmp(event, "key") == 0) {
		gp_key_presses_add(listener->presses,
			gp_keyboard_set(keyboard, arguments[2].u,
				arguments[3].u !=
					WL_KEYBOARD_KEY_STATE_RELEASED));
	} else if (strcmp(event, "enter") == 0) {
		const struct wl_array *held = arguments[2].a;
		const uint32_t *codes = held->data;
		for (size_t i = 0; i < held->size / sizeof(*codes); i++) {
			gp_keyboard_set(keyboard, codes[i], true);
		}
	} else if (strcmp(event, "leave") == 0) {
		gp_keyboard_release_all(keyboard);
	} else if (strcmp(event, "keymap") == 0) {
		close(arguments[1].h);
	} else {
		note_seat_event(listener, target, event, arguments);
	}
	return 0;
}

static struct wl_proxy *follow(
	struct gp_wayland_listener *listener, struct wl_proxy *proxy) {
	if (proxy) {
		listener->wl_proxy_add_dispatcher(
			proxy, on_event, listener, NULL);
	}
	return proxy;
}

/* After all events, since binding a seat that has gone would end the game. */
static void update_seat(
	struct gp_wayland_listener *listener, struct seat *seat) {
	if (seat->name != 0 && !seat->seat) {
		seat->seat = follow(listener,
			listener->wl_proxy_marshal_constructor_versioned(
				listener->registry, WL_REGISTRY_BIND,
				listener->seat_interface, SEAT_VERSION,
				seat->name, "wl_seat", SEAT_VERSION, NULL));
	}
	if (!seat->has_keyboard) {
		release(listener, &seat->keyboard, WL_KEYBOARD_RELEASE);
	} else if (!seat->keyboard) {
		seat->keyboard = follow(listener,
			listener->wl_proxy_marshal_constructor_versioned(
				seat->seat, WL_SEAT_GET_KEYBOARD,
				listener->keyboard_interface, SEAT_VERSION,
				NULL));
	}
}

void gp_wayland_listener_dispatch(struct gp_wayland_listener *listener) {
	listener->wl_display_dispatch_queue_pending(
		listener->display, listener->queue);
	for (size_t i = 0; listener->seats_changed && i < MOST_SEATS; i++) {
		update_seat(listener, &listener->seats[i]);
	}
	listener->seats_changed = false;
}

static const struct wl_interface *find_interface(
	const char *name, uintptr_t library) {
	return (const struct wl_interface *)(uintptr_t)gp_elf_find_variable(
		name, library);
}

static bool open_registry(struct gp_wayland_listener *listener) {
	/* Each proxy begins with its interface, which lies in libwayland. */
	uintptr_t library = *(const uintptr_t *)listener->display;
	const struct wl_interface *registry =
		find_interface("wl_registry_interface", library);
	listener->seat_interface = find_interface("wl_seat_interface", library);
	listener->keyboard_interface =
		find_interface("wl_keyboard_interface", library);
	bool whole = registry && listener->seat_interface &&
		listener->keyboard_interface;
#define LOAD(name) \
	listener->name = (__typeof__(&name))gp_elf_find(#name, library); \
	whole &= listener->name != NULL;
	FUNCTIONS(LOAD)
	listener->queue = whole
		? listener->wl_display_create_queue(listener->display)
		: NULL;
	struct wl_proxy *wrapper = listener->queue
		? listener->wl_proxy_create_wrapper(listener->display)
		: NULL;
	if (wrapper) {
		listener->wl_proxy_set_queue(wrapper, listener->queue);
		listener->registry = follow(listener,
			listener->wl_proxy_marshal_constructor_versioned(
				wrapper, WL_DISPLAY_GET_REGISTRY, registry, 1,
				NULL));
		listener->wl_proxy_wrapper_destroy(wrapper);
	}
	return listener->registry != NULL;
}

struct gp_wayland_listener *gp_wayland_listener_create(
	struct wl_display *display, const struct gp_keyboard *keyboard,
	struct gp_key_presses *presses) {
	struct gp_wayland_listener *listener = calloc(1, sizeof(*listener));
	if (!listener) {
		return NULL;
	}
	listener->display = display;
	listener->keyboard = *keyboard;
	listener->presses = presses;
	if (!open_registry(listener)) {
		gp_wayland_listener_destroy(listener);
		return NULL;
	}
	return listener;
}

void gp_wayland_listener_destroy(struct gp_wayland_listener *listener) {
	if (!listener) {
		return;
	}
	for (size_t i = 0; i < MOST_SEATS; i++) {
		forget_seat(listener, &listener->seats[i]);
	}
	if (listener->registry) {
		listener->wl_proxy_destroy(listener->registry);
	}
	if (listener->queue) {
		listener->wl_event_queue_destroy(listener->queue);
	}
	free(listener);
}
