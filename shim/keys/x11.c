#include <X11/X.h>
#include <X11/Xproto.h>
#include <X11/extensions/XI2proto.h>
#include <dlfcn.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <xcb/xcb.h>

#include "counters/util/array.h"
#include "counters/util/log.h"
#include "counters/util/thread.h"
#include "shim/keys/listener.h"

/*
 * XInput's raw events come whoever has grabbed the keyboard, and asking for
 * them changes nothing for the game. libxcb only connects: the game may close
 * any descriptor, so we keep the socket and check it before each use.
 */

#define KEYCODE_OFFSET 8
#define PACKET_BYTES 32
#define RECHECK_MS 250
#define MOST_WINDOWS 16

struct gp_x11_listener {
	struct gp_thread thread;
	char *display_name;
	struct gp_key_presses *presses;
	_Atomic uint32_t windows[MOST_WINDOWS]; /* the latest ones */
	size_t window_count;

	struct gp_fd socket;
	uint32_t root;
	uint32_t client_mask; /* the bits of an id that tell who made it */
	uint8_t xinput;
	struct gp_keyboard keyboard;
	unsigned actions; /* that wait for the focus to be checked */
};

/* The start of what the server sends. The rest of a longer one is dropped. */
union packet {
	uint8_t type;
	xGenericReply reply;
	xQueryExtensionReply extension;
	xXIQueryVersionReply version;
	xGetInputFocusReply focus;
	xQueryPointerReply pointer;
	xQueryTreeReply tree;
	xQueryKeymapReply keymap;
	xXIRawEvent key;
};

static bool wait_for_input(const struct gp_x11_listener *listener, int ms) {
	struct pollfd socket = {
		.fd = listener->socket.number, .events = POLLIN};
	return poll(&socket, 1, ms) != 0;
}

/* Keeps the first `room` bytes. A failure closes the socket. */
static bool receive(struct gp_x11_listener *listener, char *bytes, size_t room,
	size_t length) {
	char dropped[256];
	for (size_t done = 0; done < length;) {
		size_t most = done < room ? room - done : sizeof(dropped);
		most = most < length - done ? most : length - done;
		wait_for_input(listener, -1);
		ssize_t got = gp_fd_is_intact(&listener->socket)
			? recv(listener->socket.number,
				  done < room ? bytes + done : dropped, most, 0)
			: 0;
		if (got <= 0) {
			gp_fd_close(&listener->socket);
			return false;
		}
		done += (size_t)got;
	}
	return true;
}

static bool read_packet(
	struct gp_x11_listener *listener, union packet *packet) {
	char *bytes = (char *)packet;
	if (!receive(listener, bytes, PACKET_BYTES, PACKET_BYTES)) {
		return false;
	}
	if (packet->type == GenericEvent &&
		packet->key.extension == listener->xinput) {
		listener->actions |= gp_keyboard_set(&listener->keyboard,
			packet->key.detail - KEYCODE_OFFSET,
			packet->key.evtype == XI_RawKeyPress);
	}
	bool has_more = packet->type == X_Reply || packet->type == GenericEvent;
	return receive(listener, bytes + PACKET_BYTES,
		sizeof(*packet) - PACKET_BYTES,
		has_more ? 4 * (size_t)packet->reply.length : 0);
}

/* Every request begins with an xReq, which has its length. */
static bool tell(struct gp_x11_listener *listener, const xReq *request) {
	size_t length = 4 * (size_t)request->length;
	return gp_fd_is_intact(&listener->socket) &&
		send(listener->socket.number, request, length, MSG_NOSIGNAL) ==
		(ssize_t)length;
}

/* False if the answer is an error, as when the window has gone. */
static bool ask(struct gp_x11_listener *listener, const xReq *request,
	union packet *answer) {
	bool alive = tell(listener, request);
	do {
		alive = alive && read_packet(listener, answer);
	} while (alive && answer->type != X_Reply && answer->type != X_Error);
	return alive && answer->type == X_Reply;
}

static bool ask_about(struct gp_x11_listener *listener, uint8_t question,
	uint32_t window, union packet *answer) {
	xResourceReq request = {.reqType = question,
		.length = window == None ? 1 : 2,
		.id = window};
	return ask(listener, (xReq *)&request, answer);
}

/* With no window manager, keys go to the window under the pointer. */
static uint32_t find_focus(struct gp_x11_listener *listener) {
	union packet answer;
	if (!ask_about(listener, X_GetInputFocus, None, &answer)) {
		return None;
	}
	uint32_t focus = answer.focus.focus;
	if (focus != PointerRoot && focus != listener->root) {
		return focus;
	}
	return ask_about(listener, X_QueryPointer, listener->root, &answer)
		? answer.pointer.child
		: None;
}

static bool is_within(
	struct gp_x11_listener *listener, uint32_t window, uint32_t outer) {
	union packet answer;
	while (window != outer && window != None) {
		window = ask_about(listener, X_QueryTree, window, &answer)
			? answer.tree.parent
			: None;
	}
	return window != None;
}

/*
 * Java gives the focus to another window of the same client, and Wine to one
 * around the game's, which another connection made.
 */
static bool game_has_focus(struct gp_x11_listener *listener) {
	uint32_t focus = find_focus(listener);
	for (size_t i = 0; focus != None && i < MOST_WINDOWS; i++) {
		uint32_t window = listener->windows[i];
		if (window != None &&
			(((window ^ focus) & listener->client_mask) == 0 ||
				is_within(listener, window, focus))) {
			return true;
		}
	}
	return false;
}

/* Xwayland sends no release for a key that was down as the focus left. */
static void forget_released_keys(struct gp_x11_listener *listener) {
	union packet answer;
	if (!ask_about(listener, X_QueryKeymap, None, &answer)) {
		return;
	}
	for (unsigned key = KEYCODE_OFFSET; key <= UINT8_MAX; key++) {
		if (!(answer.keymap.map[key / 8] >> key % 8 & 1)) {
			gp_keyboard_set(&listener->keyboard,
				key - KEYCODE_OFFSET, false);
		}
	}
}

#define XCB_CALL(library, name) ((__typeof__(&name))dlsym(library, #name))

static bool connect_to_server(struct gp_x11_listener *listener) {
	/* Never closed, so that the game cannot unload it under us. */
	void *xcb = dlopen("libxcb.so.1", RTLD_LAZY | RTLD_NOLOAD);
	if (!xcb) {
		return false;
	}
	xcb_connection_t *connection =
		XCB_CALL(xcb, xcb_connect)(listener->display_name, NULL);
	if (XCB_CALL(xcb, xcb_connection_has_error)(connection)) {
		return false;
	}
	const xcb_setup_t *setup = XCB_CALL(xcb, xcb_get_setup)(connection);
	listener->client_mask = ~setup->resource_id_mask;
	listener->root =
		XCB_CALL(xcb, xcb_setup_roots_iterator)(setup).data->root;
	return gp_fd_adopt(&listener->socket,
		XCB_CALL(xcb, xcb_get_file_descriptor)(connection));
}

static bool select_raw_keys(struct gp_x11_listener *listener) {
	struct {
		xQueryExtensionReq head;
		char name[16];
	} find = {
		.head = {.reqType = X_QueryExtension,
			.length = sizeof(find) / 4,
			.nbytes = sizeof(find.name) - 1},
		.name = "XInputExtension",
	};
	union packet answer;
	if (!ask(listener, (xReq *)&find, &answer) ||
		!answer.extension.present) {
		return false;
	}
	listener->xinput = answer.extension.major_opcode;
	/* Before 2.1, a grab stops raw events too. */
	xXIQueryVersionReq version = {.reqType = listener->xinput,
		.ReqType = X_XIQueryVersion,
		.length = sizeof(version) / 4,
		.major_version = 2,
		.minor_version = 1};
	struct {
		xXISelectEventsReq head;
		xXIEventMask devices;
		uint8_t mask[4];
	} select = {
		.head = {.reqType = listener->xinput,
			.ReqType = X_XISelectEvents,
			.length = sizeof(select) / 4,
			.win = listener->root,
			.num_masks = 1},
		.devices = {.deviceid = XIAllMasterDevices, .mask_len = 1},
	};
	XISetMask(select.mask, XI_RawKeyPress);
	XISetMask(select.mask, XI_RawKeyRelease);
	return ask(listener, (xReq *)&version, &answer) &&
		tell(listener, (xReq *)&select);
}

static void listen_to_server(struct gp_thread *thread) {
	struct gp_x11_listener *listener =
		GP_CONTAINER_OF(thread, struct gp_x11_listener, thread);
	if (!connect_to_server(listener) || !select_raw_keys(listener)) {
		gp_log("the keys are off, since the X server cannot be reached or lacks XInput 2 "
		       "(use 'gpuprof start', 'stop', 'mark' and 'overlay')");
		gp_fd_close(&listener->socket);
	}
	while (listener->socket.open) {
		unsigned actions = listener->actions;
		listener->actions = 0;
		union packet packet;
		if (actions != 0) {
			gp_key_presses_add(listener->presses,
				game_has_focus(listener) ? actions : 0);
		} else if (gp_keyboard_is_idle(&listener->keyboard) ||
			wait_for_input(listener, RECHECK_MS)) {
			read_packet(listener, &packet);
		} else {
			forget_released_keys(listener);
		}
		if (!gp_fd_is_intact(&listener->socket)) {
			gp_fd_close(&listener->socket);
		}
	}
}

struct gp_x11_listener *gp_x11_listener_create(const char *display_name,
	const struct gp_keyboard *keyboard, struct gp_key_presses *presses) {
	struct gp_x11_listener *listener = calloc(1, sizeof(*listener));
	if (listener) {
		listener->display_name =
			display_name ? strdup(display_name) : NULL;
		listener->keyboard = *keyboard;
		listener->presses = presses;
		gp_thread_start(
			&listener->thread, "gpuprof-keys", listen_to_server);
	}
	return listener;
}

void gp_x11_listener_add_window(struct gp_x11_listener *listener, uint32_t id) {
	listener->windows[listener->window_count++ % MOST_WINDOWS] = id;
}

void gp_x11_listener_abandon(struct gp_x11_listener *listener) {
	if (listener) {
		gp_fd_close(&listener->socket);
	}
}
