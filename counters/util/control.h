#ifndef GP_COUNTERS_UTIL_CONTROL_H
#define GP_COUNTERS_UTIL_CONTROL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

/*
 * How the command talks to a running game: one request and one reply, as
 * packets on an abstract Unix socket. That leaves no file behind a killed
 * game, and is found from any login. Each side refuses any other user.
 * The layouts are the same for 32-bit and 64-bit programs.
 */

/* Formats our uid. A game adds a suffix that is unique to it. */
#define GP_CONTROL_PREFIX "gpuprof-1/%u/"

/*
 * At its first frame a game announces itself to 'gpuprof run' with one reply,
 * and with an O_PATH descriptor of its log. GPUPROF_NOTIFY gives two ways to
 * send it. It holds the number and inode of an inherited socket, which passes
 * into any sandbox. It is also the name of an abstract socket, for when a
 * launcher has closed that one.
 */
#define GP_NOTIFY_FORMAT "gpuprof-run/%d/%llu"

#define GP_LABEL_MAX 255
#define GP_CONTROL_PACKET_MAX (1 << 19)

enum gp_control_action {
	GP_CONTROL_STATUS,
	GP_CONTROL_START,
	GP_CONTROL_STOP,
	GP_CONTROL_MARK,
	GP_CONTROL_FOLLOW, /* then the header, and packets of whole rows */
	GP_CONTROL_OVERLAY, /* the label names a form */
	GP_CONTROL_PASSES, /* then a struct gp_dearest_passes */
};

enum gp_overlay_form {
	GP_OVERLAY_FULL,
	GP_OVERLAY_LINE,
	GP_OVERLAY_HIDDEN,
};

/* From "full", "line" or "hidden". False for any other name. */
bool gp_overlay_form_parse(const char *name, enum gp_overlay_form *form);

struct gp_control_request {
	uint32_t action;
	char label[GP_LABEL_MAX + 1];
};

struct gp_control_reply {
	uint32_t logging;
	char error[128]; /* empty if it was done */
	char program[64];
	char log[4096]; /* empty if there is no log file */
};

#define GP_NOTICE_SURFACES 8

/*
 * The threads that make the frames, by the ids that the game has for them. It
 * follows the announcement by the same ways, and comes again at each change.
 */
struct gp_thread_notice {
	int64_t started_ns; /* the monotonic clock at time_s = 0 */
	int64_t max_bytes; /* of the capture, which the stacks are part of */
	/* A surface's place is its number modulo the length. 0 is none. */
	uint32_t surfaces[GP_NOTICE_SURFACES];
	pid_t presenters[GP_NOTICE_SURFACES];
	pid_t game; /* its own thread, if a worker presents for it */
	uint32_t measuring; /* whether frames are logged, or kept */
};

/* Returns the address's length. */
socklen_t gp_control_address(struct sockaddr_un *address, const char *name);

/* The pid at the other end; negative unless it runs as our user. */
pid_t gp_control_peer(int socket);

#endif
