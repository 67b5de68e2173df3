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
#include "util/log.h"

/* A long log is joined this far from its end. */
#define TAIL_BYTES (1 << 19)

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

static void forget(struct gp_feed *feed, size_t bytes) {
	feed->length -= bytes;
	memmove(feed->text, feed->text + bytes, feed->length);
}

static size_t first_line_length(const char *text, size_t length) {
	const char *end = memchr(text, '\n', length);
	return end ? (size_t)(end - text) + 1 : 0;
}

static ssize_t take_in(struct gp_feed *feed) {
	feed->text =
		gp_resize(feed->text, feed->length + GP_CONTROL_PACKET_MAX, 1);
	ssize_t got = read(
		feed->fd, feed->text + feed->length, GP_CONTROL_PACKET_MAX);
	feed->length += got > 0 ? (size_t)got : 0;
	size_t header =
		feed->header ? 0 : first_line_length(feed->text, feed->length);
	if (header > 0) {
		feed->header = gp_format("%.*s", (int)header, feed->text);
		forget(feed, header);
	}
	return got;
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
		take_in(feed); /* for the header */
		lseek(feed->fd, -TAIL_BYTES, SEEK_END);
		feed->length = 0;
		take_in(feed);
		forget(feed, first_line_length(feed->text, feed->length));
	}
}

void gp_feed_close(struct gp_feed *feed) {
	close(feed->fd);
	free(feed->header);
	free(feed->text);
}

/* The shim holds a lock on its log for as long as it writes it. */
static bool is_being_written(int fd) {
	struct flock lock = {.l_type = F_RDLCK};
	return fcntl(fd, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

void gp_feed_read(struct gp_feed *feed, int timeout_ms) {
	if (feed->from_game) {
		feed->ended = poll(&(struct pollfd){feed->fd, POLLIN}, 1,
				      timeout_ms) > 0 &&
			take_in(feed) <= 0;
		return;
	}
	bool written = is_being_written(feed->fd);
	if (take_in(feed) <= 0) {
		feed->ended = !written;
		poll(NULL, 0, written ? timeout_ms : 0);
	}
	if (feed->length - gp_feed_whole_length(feed) > GP_CSV_LINE_MAX) {
		feed->ended = true;
	}
}

size_t gp_feed_whole_length(const struct gp_feed *feed) {
	const char *end = feed->length > 0
		? memrchr(feed->text, '\n', feed->length)
		: NULL;
	return end ? (size_t)(end - feed->text) + 1 : 0;
}

void gp_feed_keep(struct gp_feed *feed, size_t bytes) {
	size_t whole = gp_feed_whole_length(feed);
	if (whole > bytes) {
		size_t cut = whole - bytes - 1;
		forget(feed,
			cut + first_line_length(feed->text + cut, whole - cut));
	}
}
