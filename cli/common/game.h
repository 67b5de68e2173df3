#ifndef GP_CLI_COMMON_GAME_H
#define GP_CLI_COMMON_GAME_H

#include <stdbool.h>

#include "counters/util/control.h"

#define GP_GAME_OPTION_HELP \
	"  -p, --pid GAME        the game's process id or name, if several run\n"

/* One of this user's games that runs under gpuprof. */
struct gp_game {
	char socket_name[sizeof(((struct sockaddr_un *)0)->sun_path)];
	pid_t pid;
	uint64_t started; /* tells it from a later process with that pid */
	struct gp_control_reply status; /* as of the last request */
};

/*
 * The game with this pid or name or, if that is NULL, the only one. False after
 * a message if there is not exactly one, or it does not answer.
 */
bool gp_game_find(struct gp_game *game, const char *wanted);

bool gp_game_lives(const struct gp_game *game);

/* Returns the connection, to be closed; -1, with why in `status.error`. */
int gp_game_ask(
	struct gp_game *game, enum gp_control_action action, const char *label);

/* The same, for a request that ends with its reply. */
bool gp_game_tell(
	struct gp_game *game, enum gp_control_action action, const char *label);

#endif
