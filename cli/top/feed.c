#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/capture/csv.h"
#include "cli/common/memory.h"
#include "cli/top/feed.h"
#include "counters/util/log.h"

/* A long log is joined this far from its end. */
#define TAIL_BYTES (1 << 19)
#define POLL_MS 50

bool gp_feed_open_game(struct gp_feed *feed, const char *wanted) {
	*feed = (struct gp_feed){
		.from_game = true, .log = feed->game.status.log};
	if (!gp_game_find(&feed->game, wanted)) {
		return false;
	}
	feed->fd = gp_game_ask(&feed->game, GP_CONTROL_FOLLOW, "");
	if (feed->fd < 0) {
		gp_log("cannot follow %s: %s", feed->game.status.program,
			feed->game.status.error);
	}
	return feed->fd >= 0;
}

bool gp_feed_open_log(struct gp_feed *feed, const char *path) {
	*feed = (struct gp_feed){
		.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
		.log = path};
	struct stat status;
	if (feed->fd < 0 || fstat(feed->fd, &status) != 0) {
		gp_log("cannot open %s: %s", path, strerror(errno));
		return false;
	}
	if (!S_ISREG(status.st_mode)) {
		gp_log("%s is not a file (leave it out to follow the game itself)",
			path);
		close(feed->fd);
		return false;
	}
	return true;
}

void gp_feed_skip_to_tail(struct gp_feed *feed) {
	struct stat status;
	if (!feed->from_game && fstat(feed->fd, &status) == 0 &&
		status.st_size > GP_CONTROL_PACKET_MAX + TAIL_BYTES) {
		lseek(feed->fd, -TAIL_BYTES, SEEK_END);
		feed->taken = feed->length;
		feed->skips_line = true;
	}
}

void gp_feed_close(struct gp_feed *feed) {
	close(feed->fd);
	free(feed->text);
}

/* The shim holds a lock on its log for as long as it writes it. */
static bool is_being_written(int fd) {
	struct flock lock = {.l_type = F_RDLCK};
	return fcntl(fd, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

static ssize_t take_in(struct gp_feed *feed) {
	feed->length -= feed->taken;
	if (feed->length > 0) {
		memmove(feed->text, feed->text + feed->taken, feed->length);
	}
	feed->taken = 0;
	feed->text =
		gp_resize(feed->text, feed->length + GP_CONTROL_PACKET_MAX, 1);
	ssize_t got = read(
		feed->fd, feed->text + feed->length, GP_CONTROL_PACKET_MAX);
	feed->length += got > 0 ? (size_t)got : 0;
	return got;
}

/* A game that closes our connection with its other descriptors listens anew. */
static void read_game(struct gp_feed *feed) {
	if (poll(&(struct pollfd){feed->fd, POLLIN}, 1, POLL_MS) > 0 &&
		take_in(feed) <= 0) {
		close(feed->fd);
		feed->fd = -1;
	}
	if (feed->fd < 0) {
		feed->fd = gp_game_ask(&feed->game, GP_CONTROL_FOLLOW, "");
		feed->skips_line = feed->has_header;
		feed->ended = feed->fd < 0 && !gp_game_lives(&feed->game);
	}
}

void gp_feed_read(struct gp_feed *feed) {
	if (feed->from_game) {
		read_game(feed);
		return;
	}
	bool written = is_being_written(feed->fd);
	if (take_in(feed) <= 0) {
		/* A game that closed the log takes it up again in 20 ms. */
		poll(NULL, 0, written ? POLL_MS : 4 * POLL_MS);
		feed->ended = !written && !is_being_written(feed->fd) &&
			take_in(feed) <= 0;
	}
	feed->ended |= feed->length > GP_CSV_LINE_MAX + GP_CONTROL_PACKET_MAX;
}

const char *gp_feed_take_line(struct gp_feed *feed) {
	while (feed->taken < feed->length) {
		char *line = feed->text + feed->taken;
		char *end = memchr(line, '\n', feed->length - feed->taken);
		if (!end) {
			break;
		}
		feed->taken += (size_t)(end - line) + 1;
		end -= end > line && end[-1] == '\r';
		*end = '\0';
		feed->has_header = true;
		if (!feed->skips_line) {
			return line;
		}
		feed->skips_line = false;
	}
	return NULL;
}
