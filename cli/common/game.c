#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "cli/common/game.h"
#include "cli/common/memory.h"
#include "util/log.h"

#define SOCKET_LIST "/proc/net/unix"
#define LISTENING 0x10000U
#define REPLY_TIMEOUT_S 3

/* Negative if the game has gone, or is another user's. */
static int connect_to(struct gp_game *game) {
	struct sockaddr_un address;
	socklen_t length = gp_control_address(&address, game->socket_name);
	struct timeval timeout = {.tv_sec = REPLY_TIMEOUT_S};
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	game->pid = connect(fd, (struct sockaddr *)&address, length) == 0
		? gp_control_peer(fd)
		: -1;
	if (game->pid < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

int gp_game_ask(struct gp_game *game, enum gp_control_action action,
	const char *label) {
	struct gp_control_request request = {action};
	struct gp_control_reply reply;
	snprintf(request.label, sizeof(request.label), "%s", label);
	int fd = connect_to(game);
	errno = 0;
	if (fd >= 0 && send(fd, &request, sizeof(request), MSG_NOSIGNAL) > 0 &&
		recv(fd, &reply, sizeof(reply), 0) == sizeof(reply)) {
		reply.error[sizeof(reply.error) - 1] = '\0';
		reply.program[sizeof(reply.program) - 1] = '\0';
		reply.log[sizeof(reply.log) - 1] = '\0';
		game->status = reply;
	} else {
		snprintf(game->status.error, sizeof(game->status.error), "%s",
			errno == EAGAIN
				? "it does not answer (it may be suspended, or its disk stuck)"
				: "it has ended");
	}
	if (fd >= 0 && game->status.error[0] != '\0') {
		close(fd);
		return -1;
	}
	return fd;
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
			*game = (struct gp_game){.status.program = "a game"};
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
		/* Without a question, so that no other game keeps us waiting.
		 */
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
	for (struct gp_game candidate; read_socket_name(list, &candidate);) {
		if (is_wanted(&candidate, wanted)) {
			*game = candidate;
			gp_append(&names, "%s%s (pid %d)",
				count++ > 0 ? ", " : "", game->status.program,
				(int)game->pid);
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
		/* A request sent now would take effect whenever the game woke.
		 */
		gp_log("cannot reach %s: %s", names, game->status.error);
	}
	free(names);
	return count == 1 && game->status.error[0] == '\0';
}
