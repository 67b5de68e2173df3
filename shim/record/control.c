#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counters/dearest_passes.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/control.h"
#include "counters/util/fd.h"
#include "shim/record/control.h"
#include "shim/record/process.h"
#include "shim/record/row.h"
#include "shim/record/threads.h"

#define SOCKET_KIND (SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC)
#define MAX_CLIENTS 8
#define BATCH_BYTES 16384
#define REQUEST_TIMEOUT_NS (2 * GP_NS_PER_S)

struct client {
	struct gp_fd socket;
	enum {
		CLIENT_NONE,
		CLIENT_ASKING,
		/* The reply waits a tick, by which the log shows the change. */
		CLIENT_SERVED,
		CLIENT_FOLLOWING,
	} state;
	int64_t accepted_ns;
	enum gp_control_action action;
	const char *error;
};

struct control {
	struct gp_sink sink;
	const struct gp_plan *plan;
	struct gp_row_layout *layout;
	struct gp_logger *logger;
	struct gp_settings *settings;
	bool announced;
	struct gp_thread_notice notice; /* the last that was sent */
	char name[64];
	struct gp_fd listener;
	bool cannot_listen;
	struct client clients[MAX_CLIENTS];
	size_t follower_count;
	struct gp_pass_watch pass_watch; /* while somebody follows */
	size_t batch_length;
	char batch[]; /* BATCH_BYTES, and room for the line that passes them */
};

static struct control *control_of(struct gp_sink *sink) {
	return GP_CONTAINER_OF(sink, struct control, sink);
}

/* The name stays the same, so that a follower can come back. */
static void start_listening(struct control *control) {
	struct sockaddr_un address;
	socklen_t length = gp_control_address(&address, control->name);
	struct gp_fd *listener = &control->listener;
	if (!gp_fd_adopt(listener, socket(AF_UNIX, SOCKET_KIND, 0)) ||
		bind(listener->number, (struct sockaddr *)&address, length) !=
			0 ||
		listen(listener->number, MAX_CLIENTS) != 0) {
		/* The game may have closed it, or a child hold the name. */
		control->cannot_listen = errno != EBADF && errno != EADDRINUSE;
		gp_fd_close(listener);
	}
}

static void describe(
	const struct control *control, struct gp_control_reply *reply) {
	reply->logging = gp_logger_is_logging(control->logger);
	snprintf(reply->program, sizeof(reply->program), "%s",
		gp_process_name());
	snprintf(reply->log, sizeof(reply->log), "%s",
		gp_logger_path(control->logger));
}

/* Nobody listens if 'gpuprof run' has ended, and that needs no message. */
static void send_to_run(const char *notify, const struct msghdr *message) {
	int inherited;
	unsigned long long inode;
	struct stat64 status;
	if (sscanf(notify, GP_NOTIFY_FORMAT, &inherited, &inode) != 2) {
		return;
	}
	if (fstat64(inherited, &status) == 0 && S_ISSOCK(status.st_mode) &&
		status.st_ino == inode) {
		sendmsg(inherited, message, MSG_NOSIGNAL | MSG_DONTWAIT);
		return;
	}
	struct sockaddr_un address;
	socklen_t length = gp_control_address(&address, notify);
	struct gp_fd run;
	if (gp_fd_adopt(&run, socket(AF_UNIX, SOCKET_KIND, 0)) &&
		connect(run.number, (struct sockaddr *)&address, length) == 0 &&
		gp_control_peer(run.number) >= 0) {
		sendmsg(run.number, message, MSG_NOSIGNAL | MSG_DONTWAIT);
	}
	gp_fd_close(&run);
}

static void announce(const struct control *control) {
	struct gp_control_reply status = {0};
	describe(control, &status);
	struct msghdr message = {
		.msg_iov = &(struct iovec){&status, sizeof(status)},
		.msg_iovlen = 1,
	};
	_Alignas(struct cmsghdr) char extra[CMSG_SPACE(sizeof(int))] = {0};
	struct gp_fd log;
	if (gp_fd_adopt(&log, open(status.log, O_PATH | O_CLOEXEC))) {
		message.msg_control = extra;
		message.msg_controllen = sizeof(extra);
		struct cmsghdr *header = CMSG_FIRSTHDR(&message);
		header->cmsg_len = CMSG_LEN(sizeof(int));
		header->cmsg_level = SOL_SOCKET;
		header->cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(header), &log.number, sizeof(int));
	}
	send_to_run(control->settings->notify, &message);
	gp_fd_close(&log);
}

static void keep_run_informed(struct control *control) {
	if (!control->announced) {
		announce(control);
		control->announced = true;
	}
	struct gp_sink *log = gp_logger_sink(control->logger);
	struct gp_thread_notice notice = {
		.started_ns = gp_process()->started_ns,
		.max_bytes = control->settings->max_bytes,
		.measuring = log->impl->wants_frames(log),
	};
	gp_threads_read(&notice);
	if (memcmp(&notice, &control->notice, sizeof(notice)) != 0) {
		control->notice = notice;
		send_to_run(control->settings->notify,
			&(struct msghdr){
				.msg_iov = &(
					struct iovec){&notice, sizeof(notice)},
				.msg_iovlen = 1,
			});
	}
}

static void drop(struct control *control, struct client *client) {
	control->follower_count -= client->state == CLIENT_FOLLOWING;
	gp_fd_close(&client->socket);
	client->state = CLIENT_NONE;
}

/* A reader that is too slow misses the packet; one that has gone is dropped. */
static void send_packet(struct control *control, struct client *client,
	const void *packet, size_t length) {
	if (!gp_fd_is_intact(&client->socket) ||
		(send(client->socket.number, packet, length, MSG_NOSIGNAL) <
				0 &&
			errno != EAGAIN)) {
		drop(control, client);
	}
}

static void send_batch(struct control *control) {
	for (size_t i = 0; control->batch_length > 0 && i < MAX_CLIENTS; i++) {
		if (control->clients[i].state == CLIENT_FOLLOWING) {
			send_packet(control, &control->clients[i],
				control->batch, control->batch_length);
		}
	}
	control->batch_length = 0;
}

/* Polls first: even an accept that finds nobody takes a descriptor's number. */
static void admit(struct control *control, struct client *client) {
	int listener = control->listener.number;
	if (poll(&(struct pollfd){listener, POLLIN}, 1, 0) != 1 ||
		!gp_fd_adopt(&client->socket,
			accept4(listener, NULL, NULL,
				SOCK_NONBLOCK | SOCK_CLOEXEC))) {
		return;
	}
	client->state = CLIENT_ASKING;
	client->accepted_ns = gp_now_ns();
	if (gp_control_peer(client->socket.number) < 0) {
		drop(control, client);
	}
}

static const char *set_form(struct gp_settings *settings, const char *name) {
	enum gp_overlay_form form = GP_OVERLAY_FULL;
	if (!gp_overlay_form_parse(name, &form)) {
		return "its libgpuprof.so is older than this command";
	}
	settings->overlay_form = form;
	return settings->overlay || settings->keys
		? NULL
		: "it was started without --overlay";
}

/* NULL, or why it cannot be done. */
static const char *act(
	struct control *control, const struct gp_control_request *request) {
	switch (request->action) {
	case GP_CONTROL_STATUS:
	case GP_CONTROL_PASSES:
		return NULL;
	case GP_CONTROL_START:
		return gp_logger_start(control->logger);
	case GP_CONTROL_STOP:
		gp_logger_stop(control->logger);
		return NULL;
	case GP_CONTROL_MARK:
		return gp_logger_mark(control->logger, request->label);
	case GP_CONTROL_OVERLAY:
		return set_form(control->settings, request->label);
	case GP_CONTROL_FOLLOW:
		return control->follower_count < MAX_CLIENTS / 2
			? NULL
			: "too many programs follow it already";
	default:
		return "its libgpuprof.so is older than this command";
	}
}

static void serve(struct control *control, struct client *client) {
	struct gp_control_request request;
	ssize_t length = gp_fd_is_intact(&client->socket)
		? recv(client->socket.number, &request, sizeof(request), 0)
		: 0;
	if (length == sizeof(request)) {
		request.label[GP_LABEL_MAX] = '\0';
		client->action = request.action;
		client->error = act(control, &request);
		client->state = CLIENT_SERVED;
	} else if (length >= 0 ||
		gp_now_ns() - client->accepted_ns > REQUEST_TIMEOUT_NS) {
		drop(control, client);
	}
}

static void reply(struct control *control, struct client *client) {
	struct gp_control_reply reply = {0};
	describe(control, &reply);
	snprintf(reply.error, sizeof(reply.error), "%s",
		client->error ? client->error : "");
	send_packet(control, client, &reply, sizeof(reply));
	const struct gp_pass_watch *watch = &control->pass_watch;
	if (client->action == GP_CONTROL_PASSES &&
		gp_pass_watch_is_fresh(watch, gp_now_ns())) {
		send_packet(control, client, &watch->dearest,
			sizeof(watch->dearest));
	}
	if (client->state == CLIENT_NONE || client->error ||
		client->action != GP_CONTROL_FOLLOW) {
		drop(control, client);
		return;
	}
	int room = 2 * GP_CONTROL_PACKET_MAX;
	setsockopt(client->socket.number, SOL_SOCKET, SO_SNDBUF, &room,
		sizeof(room));
	client->state = CLIENT_FOLLOWING;
	control->follower_count++;
	char *end = gp_row_put_header(control->batch, control->plan);
	send_packet(control, client, control->batch,
		(size_t)(end - control->batch));
}

/* Sending would tell as well, but a game that does not draw sends nothing. */
static bool has_left(const struct client *client) {
	return !gp_fd_is_intact(&client->socket) ||
		poll(&(struct pollfd){client->socket.number, 0}, 1, 0) > 0;
}

static void control_tick(struct gp_sink *sink, uint64_t dropped_rows) {
	struct control *control = control_of(sink);
	if (control->settings->notify) {
		keep_run_informed(control);
	}
	if (!control->cannot_listen && !gp_fd_is_intact(&control->listener)) {
		start_listening(control);
	}
	send_batch(control);
	bool may_admit = control->listener.open;
	for (size_t i = 0; i < MAX_CLIENTS; i++) {
		struct client *client = &control->clients[i];
		if (client->state == CLIENT_SERVED) {
			reply(control, client);
		} else if (client->state == CLIENT_FOLLOWING &&
			has_left(client)) {
			drop(control, client);
		} else if (client->state == CLIENT_NONE && may_admit) {
			admit(control, client);
			may_admit = false;
		}
		if (client->state == CLIENT_ASKING) {
			serve(control, client);
		}
	}
}

static bool control_wants_frames(struct gp_sink *sink) {
	return control_of(sink)->follower_count > 0;
}

static void control_take(struct gp_sink *sink, const struct gp_frame *frame,
	const struct gp_value *values) {
	struct control *control = control_of(sink);
	if (control->follower_count == 0) {
		return;
	}
	if (frame->pass_count > 0) {
		gp_pass_watch_take(&control->pass_watch, frame);
	}
	char *end = gp_row_put(control->batch + control->batch_length,
		control->layout, values);
	control->batch_length = (size_t)(end - control->batch);
	if (control->batch_length >= BATCH_BYTES) {
		send_batch(control);
	}
}

static void control_abandon(struct gp_sink *sink) {
	struct control *control = control_of(sink);
	gp_fd_close(&control->listener);
	for (size_t i = 0; i < MAX_CLIENTS; i++) {
		gp_fd_close(&control->clients[i].socket);
	}
}

static const struct gp_sink_impl control_impl = {
	.wants_frames = control_wants_frames,
	.take = control_take,
	.tick = control_tick,
	.abandon = control_abandon,
};

struct gp_sink *gp_control_create(const struct gp_plan *plan,
	struct gp_logger *logger, struct gp_settings *settings) {
	struct control *control = malloc(
		sizeof(*control) + BATCH_BYTES + gp_row_max_length(plan));
	struct gp_row_layout *layout = gp_row_layout_create(plan);
	if (!control || !layout) {
		free(control);
		free(layout);
		return NULL;
	}
	*control = (struct control){.layout = layout};
	control->sink.impl = &control_impl;
	control->plan = plan;
	control->logger = logger;
	control->settings = settings;
	snprintf(control->name, sizeof(control->name),
		GP_CONTROL_PREFIX "%d/%" PRId64, (unsigned)geteuid(),
		(int)getpid(), gp_now_ns());
	return &control->sink;
}
