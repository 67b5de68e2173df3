#ifndef GP_CLI_TOP_FEED_H
#define GP_CLI_TOP_FEED_H

#include <stddef.h>

#include "cli/common/game.h"

/* A game's rows as they come, from the game itself or from its log. */
struct gp_feed {
	int fd;
	bool from_game;
	struct gp_game game;
	const char *log; /* empty if there is none */
	bool ended;

	char *header; /* with its newline; NULL until it has come */
	char *text; /* rows, of which the last may be unfinished */
	size_t length;
};

/* Each is false after a message. */
bool gp_feed_open_game(struct gp_feed *feed, const char *wanted);
bool gp_feed_open_log(struct gp_feed *feed, const char *path);

/* Passes over all but the last rows of a long log that was just opened. */
void gp_feed_skip_to_tail(struct gp_feed *feed);

void gp_feed_close(struct gp_feed *feed);

/* Takes in what has come, waiting up to the timeout for something. */
void gp_feed_read(struct gp_feed *feed, int timeout_ms);

/* How much of `text` is whole rows. */
size_t gp_feed_whole_length(const struct gp_feed *feed);

/* Forgets the oldest rows, until at most this many bytes of them are left. */
void gp_feed_keep(struct gp_feed *feed, size_t bytes);

#endif
