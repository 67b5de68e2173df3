#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/common/process.h"
#include "cli/run/roster.h"
#include "counters/util/control.h"
#include "counters/util/fd.h"
#include "counters/util/log.h"

#define SOCKET_KIND (SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK)
#define ANNOUNCEMENT_TIMEOUT_MS 1000

static bool ask_for_senders(int socket) {
	return setsockopt(socket, SOL_SOCKET, SO_PASSCRED, &(int){1},
		       sizeof(int)) == 0;
}

/* Out of the way of a closed standard stream, and of the game's numbers. */
static struct gp_fd move_up(int number) {
	struct gp_fd fd;
	gp_fd_adopt(&fd, number);
	return fd;
}

bool gp_roster_init(struct gp_roster *roster) {
	int pair[2] = {-1, -1};
	socketpair(AF_UNIX, SOCKET_KIND, 0, pair);
	struct gp_fd games_end = move_up(pair[1]);
	*roster = (struct gp_roster){
		.inherited = move_up(pair[0]).number,
		.listener = move_up(socket(AF_UNIX, SOCKET_KIND, 0)).number,
		.games_end = games_end.number,
	};
	char value[64];
	snprintf(value, sizeof(value), GP_NOTIFY_FORMAT, games_end.number,
		(unsigned long long)games_end.inode);
	struct sockaddr_un address;
	socklen_t length = gp_control_address(&address, value);
	if (!ask_for_senders(roster->inherited) ||
		!ask_for_senders(roster->listener) ||
		bind(roster->listener, (struct sockaddr *)&address, length) !=
			0 ||
		listen(roster->listener, SOMAXCONN) != 0) {
		gp_log("cannot make a Unix socket: %s (start the game with LD_PRELOAD instead)",
			strerror(errno));
		return false;
	}
	fcntl(roster->games_end, F_SETFD, 0);
	setenv("GPUPROF_NOTIFY", value, 1);
	return true;
}

void gp_roster_finish(struct gp_roster *roster) {
	for (size_t i = 0; i < roster->count; i++) {
		free(roster->games[i].program);
		free(roster->games[i].log);
	}
	free(roster->games);
}

static void stop_sampling(struct gp_run_game *game) {
	gp_recorder_destroy(game->recorder);
	game->recorder = NULL;
}

/* A process that starts another program in its place is listed again. */
static struct gp_run_game *find_game(struct gp_roster *roster, pid_t pid) {
	for (size_t i = roster->count; i-- > 0;) {
		if (roster->games[i].pid == pid) {
			return &roster->games[i];
		}
	}
	return NULL;
}

static void take_notice(const struct gp_roster *roster,
	struct gp_run_game *game, const struct gp_thread_notice *notice) {
	if (!game || game->ended || game->log_fd < 0 || !roster->takes_stacks) {
		return;
	}
	if (!game->recorder) {
		game->recorder =
			gp_recorder_create(game->pid, game->log_fd, game->log);
	}
	gp_recorder_tell(game->recorder, notice);
}

/* False if nothing has come. */
static bool receive(struct gp_roster *roster, int socket) {
	union {
		struct gp_control_reply status;
		struct gp_thread_notice notice;
	} packet;
	_Alignas(struct cmsghdr) char extras[CMSG_SPACE(sizeof(struct ucred)) +
		CMSG_SPACE(sizeof(int))];
	struct msghdr message = {
		.msg_iov = &(struct iovec){&packet, sizeof(packet)},
		.msg_iovlen = 1,
		.msg_control = extras,
		.msg_controllen = sizeof(extras),
	};
	ssize_t length =
		recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
	if (length != sizeof(packet.status) &&
		length != sizeof(packet.notice)) {
		return length > 0;
	}
	struct ucred sender = {0};
	int log_fd = -1;
	for (struct cmsghdr *extra = CMSG_FIRSTHDR(&message); extra;
		extra = CMSG_NXTHDR(&message, extra)) {
		if (extra->cmsg_type == SCM_CREDENTIALS) {
			memcpy(&sender, CMSG_DATA(extra), sizeof(sender));
		} else if (extra->cmsg_type == SCM_RIGHTS) {
			memcpy(&log_fd, CMSG_DATA(extra), sizeof(log_fd));
		}
	}
	struct gp_run_game *known = find_game(roster, sender.pid);
	if (length == sizeof(packet.notice)) {
		take_notice(roster, known, &packet.notice);
		return true;
	}
	if (known) {
		stop_sampling(known);
	}
	const struct gp_control_reply *status = &packet.status;
	struct gp_process_info process = {0};
	bool lives = gp_process_read(&process, sender.pid);
	GP_PUSH(roster->games, roster->count,
		(struct gp_run_game){
			.pid = sender.pid,
			.started = process.started,
			.ended = !lives,
			.program = gp_format("%.*s",
				(int)sizeof(status->program), status->program),
			.log = gp_format(
				"%.*s", (int)sizeof(status->log), status->log),
			.log_fd = log_fd,
		});
	return true;
}

void gp_roster_update(struct gp_roster *roster) {
	for (size_t i = 0; i < roster->count; i++) {
		struct gp_run_game *game = &roster->games[i];
		game->ended = game->ended ||
			!gp_process_lives(game->pid, game->started);
		if (game->ended) {
			stop_sampling(game);
		}
	}
	while (receive(roster, roster->inherited)) {
	}
	for (int client; (client = accept4(roster->listener, NULL, NULL,
				  SOCK_CLOEXEC)) >= 0;) {
		if (gp_control_peer(client) >= 0) {
			poll(&(struct pollfd){client, POLLIN}, 1,
				ANNOUNCEMENT_TIMEOUT_MS);
			receive(roster, client);
		}
		close(client);
	}
}

int gp_roster_sample(struct gp_roster *roster) {
	int soonest_ms = -1;
	for (size_t i = 0; i < roster->count; i++) {
		if (roster->games[i].recorder) {
			int ms = gp_recorder_step(roster->games[i].recorder);
			soonest_ms = soonest_ms < 0 || ms < soonest_ms
				? ms
				: soonest_ms;
		}
	}
	return soonest_ms;
}

void gp_roster_stop_sampling(struct gp_roster *roster) {
	for (size_t i = 0; i < roster->count; i++) {
		stop_sampling(&roster->games[i]);
	}
}

const struct gp_run_game *gp_roster_living(const struct gp_roster *roster) {
	for (size_t i = 0; i < roster->count; i++) {
		if (!roster->games[i].ended) {
			return &roster->games[i];
		}
	}
	return NULL;
}
