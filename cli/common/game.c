#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "cli/common/game.h"
#include "cli/common/memory.h"
#include "cli/common/process.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define SOCKET_LIST "/proc/net/unix"
#define LISTENING 0x10000U
#define REPLY_TIMEOUT_S 3

/* A game that closes its descriptors listens again after 20 ms. */
#define TRIES 8
#define RETRY_NS (30 * GP_NS_PER_MS)

/* Negative if the game has gone, or is another user's. */
static int connect_to(struct gp_game *game) {
	struct sockaddr_un address;
	socklen_t length = gp_control_address(&address, game->socket_name);
	struct timeval timeout = {.tv_sec = REPLY_TIMEOUT_S};
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	pid_t pid = connect(fd, (struct sockaddr *)&address, length) == 0
		? gp_control_peer(fd)
		: -1;
	if (pid < 0) {
		close(fd);
		return -1;
	}
	struct gp_process_info process = {0};
	gp_process_read(&process, pid);
	game->pid = pid;
	game->started = process.started;
	return fd;
}

bool gp_game_lives(const struct gp_game *game) {
	return gp_process_lives(game->pid, game->started);
}

/* Whether a reply came. */
static bool exchange(int fd, const struct gp_control_request *request,
	struct gp_control_reply *status) {
	struct gp_control_reply reply;
	errno = 0;
	if (send(fd, request, sizeof(*request), MSG_NOSIGNAL) < 0 ||
		recv(fd, &reply, sizeof(reply), 0) != sizeof(reply)) {
		return false;
	}
	reply.error[sizeof(reply.error) - 1] = '\0';
	reply.program[sizeof(reply.program) - 1] = '\0';
	reply.log[sizeof(reply.log) - 1] = '\0';
	*status = reply;
	return true;
}

int gp_game_ask(struct gp_game *game, enum gp_control_action action,
	const char *label) {
	struct gp_control_request request = {action};
	snprintf(request.label, sizeof(request.label), "%s", label);
	const char *fault =
		"it has closed its descriptors, and does not answer";
	for (int try = 0; try < TRIES; try++) {
		int fd = connect_to(game);
		bool answered =
			fd >= 0 && exchange(fd, &request, &game->status);
		bool timed_out = fd >= 0 && !answered && errno == EAGAIN;
		if (answered && game->status.error[0] == '\0') {
			return fd;
		}
		close(fd);
		if (answered) {
			return -1;
		}
		if (timed_out || !gp_game_lives(game)) {
			fault = timed_out
				? "it does not answer (it may be suspended, or its disk stuck)"
				: "it has ended";
			break;
		}
		/* The mark may have been set, and must not be set twice. */
		if (fd >= 0 && action == GP_CONTROL_MARK) {
			break;
		}
		gp_sleep_ns(RETRY_NS);
	}
	snprintf(game->status.error, sizeof(game->status.error), "%s", fault);
	return -1;
}

bool gp_game_tell(struct gp_game *game, enum gp_control_action action,
	const char *label) {
	int fd = gp_game_ask(game, action, label);
	if (fd >= 0) {
		close(fd);
	}
	return fd >= 0;
}

static bool read_socket_name(FILE *list, struct gp_game *game) {
	char prefix[64], line[512];
	snprintf(prefix, sizeof(prefix), " @" GP_CONTROL_PREFIX,
		(unsigned)geteuid());
	while (fgets(line, sizeof(line), list)) {
		unsigned flags = 0;
		const char *name = strstr(line, prefix);
		if (name && sscanf(line, "%*s %*s %*s %x", &flags) == 1 &&
			flags & LISTENING) {
			name += strlen(" @");
			*game = (struct gp_game){
				.pid = -1, .status.program = "a game"};
			snprintf(game->socket_name, sizeof(game->socket_name),
				"%.*s", (int)strcspn(name, "\n"), name);
			return true;
		}
	}
	return false;
}

static bool is_pid(const char *text) {
	return text && text[strspn(text, "0123456789")] == '\0';
}

/* A game that does not answer is still one of the running games. */
static bool is_wanted(struct gp_game *game, const char *wanted) {
	if (is_pid(wanted)) {
		/* With no question, so no other game keeps us waiting. */
		int fd = connect_to(game);
		if (fd >= 0) {
			close(fd);
		}
		if (game->pid != strtol(wanted, NULL, 10)) {
			return false;
		}
	}
	gp_game_tell(game, GP_CONTROL_STATUS, "");
	return game->pid >= 0 &&
		(!wanted || is_pid(wanted) ||
			strcmp(game->status.program, wanted) == 0);
}

bool gp_game_find(struct gp_game *game, const char *wanted) {
	FILE *list = fopen(SOCKET_LIST, "re");
	if (!list) {
		gp_log("cannot look for games in " SOCKET_LIST ": %s",
			strerror(errno));
		return false;
	}
	size_t count = 0;
	char *names = NULL;
	for (int try = 0; try < TRIES && count == 0; try++) {
		gp_sleep_ns(try > 0 ? RETRY_NS : 0);
		rewind(list);
		for (struct gp_game candidate;
			read_socket_name(list, &candidate);) {
			if (is_wanted(&candidate, wanted)) {
				*game = candidate;
				gp_append(&names, "%s%s (pid %d)",
					count > 0 ? ", " : "",
					game->status.program, (int)game->pid);
				count++;
			}
		}
	}
	fclose(list);
	if (count == 0) {
		gp_log("no game of yours%s%s is running under gpuprof (start one with 'gpuprof run'; "
		       "it shows here from its first frame)",
			wanted ? " that matches " : "", wanted ? wanted : "");
	} else if (count > 1) {
		gp_log("several games are running: %s; pick one with --pid",
			names);
	} else if (game->status.error[0] != '\0') {
		/* A request would take effect whenever the game woke. */
		gp_log("cannot reach %s: %s", names, game->status.error);
	}
	free(names);
	return count == 1 && game->status.error[0] == '\0';
}
