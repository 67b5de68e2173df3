#ifndef GP_CLI_TOP_FEED_H
#define GP_CLI_TOP_FEED_H

#include <stddef.h>

#include "cli/common/game.h"

/* A log's lines as they come, from the game itself or from the file. */
struct gp_feed {
	int fd; /* negative while a living game is out of reach */
	bool from_game;
	struct gp_game game;
	const char *log; /* empty if there is none */
	bool ended;

	char *text;
	size_t taken, length;
	bool has_header, skips_line;
};

/* Each is false after a message. */
bool gp_feed_open_game(struct gp_feed *feed, const char *wanted);
bool gp_feed_open_log(struct gp_feed *feed, const char *path);

void gp_feed_close(struct gp_feed *feed);

/* Takes in what has come, waiting a moment for something. */
void gp_feed_read(struct gp_feed *feed);

/* The next whole line, without its end, until the next read. NULL if none. */
const char *gp_feed_take_line(struct gp_feed *feed);

/* Passes over all but the last rows of a long log. */
void gp_feed_skip_to_tail(struct gp_feed *feed);

#endif
