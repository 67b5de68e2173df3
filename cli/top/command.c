#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/common/capture/sidecar.h"
#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "cli/top/feed.h"
#include "cli/top/full_screen.h"
#include "cli/top/screen.h"
#include "util/clock.h"
#include "util/log.h"

#define REDRAW_NS (500 * GP_NS_PER_MS)
#define POLL_MS 50
#define RECENT_BYTES (1 << 19)

struct top {
	struct gp_feed feed;
	struct gp_screen screen;
	bool once;
	bool quit;
	struct gp_full_screen full_screen;
	int64_t last_row_ns;
};

/* NULL, after a message, if the rows are not a log's. */
static struct gp_capture *read_recent(const struct gp_feed *feed) {
	char *text = gp_format("%s%.*s", feed->header,
		(int)gp_feed_whole_length(feed), feed->text);
	FILE *file = fmemopen(text, strlen(text), "r");
	struct gp_capture *capture =
		file ? gp_capture_read(file, feed->log) : NULL;
	if (capture && feed->log[0] != '\0' &&
		!gp_capture_load_sidecar(capture)) {
		gp_capture_destroy(capture);
		capture = NULL;
	}
	if (file) {
		fclose(file);
	}
	free(text);
	return capture;
}

/* False, after a message, once it is clear that this is no log. */
static bool may_be_a_log(const struct gp_feed *feed) {
	if (!feed->header && feed->ended) {
		gp_log("%s has no header line",
			feed->from_game ? feed->game.status.program
					: feed->log);
	}
	struct gp_capture *trial = feed->header ? read_recent(feed) : NULL;
	bool readable = trial || (!feed->header && !feed->ended);
	gp_capture_destroy(trial);
	return readable;
}

static const char *state_of(struct top *top) {
	struct gp_feed *feed = &top->feed;
	if (feed->ended) {
		return feed->from_game ? "ended" : "no game is writing it";
	}
	if (gp_now_ns() - top->last_row_ns > 4 * REDRAW_NS) {
		return "no new frames";
	}
	if (!feed->from_game) {
		return "being written";
	}
	gp_game_tell(&feed->game, GP_CONTROL_STATUS, "");
	return feed->game.status.logging ? "logging" : "not logging";
}

static bool draw(struct top *top) {
	struct gp_capture *recent =
		top->feed.header ? read_recent(&top->feed) : NULL;
	if (top->feed.header && !recent) {
		return false;
	}
	struct winsize size = {0};
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	top->screen.columns = size.ws_col > 0 ? size.ws_col : 80;
	top->screen.lines = top->full_screen.entered && size.ws_row > 0
		? size.ws_row
		: INT16_MAX;
	top->screen.state = state_of(top);

	char *text = NULL;
	size_t length = 0;
	FILE *page = open_memstream(&text, &length);
	if (page) {
		gp_screen_draw(&top->screen, recent, page);
		fclose(page);
		if (top->full_screen.entered) {
			gp_full_screen_paint(text);
		} else {
			puts(text);
		}
	}
	free(text);
	gp_capture_destroy(recent);
	return fflush(stdout) == 0;
}

static void read_for_a_while(struct top *top) {
	struct gp_feed *feed = &top->feed;
	int64_t until = gp_now_ns() + REDRAW_NS;
	while (!feed->ended && !top->quit && gp_now_ns() < until) {
		size_t before = feed->length;
		gp_feed_read(feed, POLL_MS);
		if (feed->length != before) {
			top->last_row_ns = gp_now_ns();
		}
		if (feed->length > 2 * RECENT_BYTES) {
			gp_feed_keep(feed, RECENT_BYTES);
		}
		top->quit = gp_full_screen_wants_to_quit(&top->full_screen);
	}
}

static int show(struct top *top) {
	struct gp_feed *feed = &top->feed;
	char *title = feed->from_game
		? gp_format("%s (pid %d)", feed->game.status.program,
			  (int)feed->game.pid)
		: gp_format("%s", feed->log);
	top->screen.title = title;
	top->last_row_ns = gp_now_ns();
	gp_feed_skip_to_tail(feed);
	read_for_a_while(top);
	/* A message about the log must not vanish with the full screen. */
	bool readable = may_be_a_log(feed);

	if (readable && !top->once && isatty(STDOUT_FILENO)) {
		gp_full_screen_enter(&top->full_screen);
	}
	while (readable && !top->once && !feed->ended && !top->quit) {
		readable = draw(top);
		read_for_a_while(top);
	}
	gp_full_screen_leave(&top->full_screen);
	if (readable && !top->quit) {
		readable = draw(top);
	}
	if (readable && feed->ended && feed->from_game) {
		gp_log("%s has ended", title);
	}
	free(title);
	return readable ? EXIT_SUCCESS : GP_EXIT_USAGE;
}

static int copy_rows(struct gp_feed *feed) {
	while (!feed->header && !feed->ended) {
		gp_feed_read(feed, POLL_MS);
	}
	if (!may_be_a_log(feed)) {
		return GP_EXIT_USAGE;
	}
	fputs(feed->header, stdout);
	for (;;) {
		fwrite(feed->text, 1, gp_feed_whole_length(feed), stdout);
		gp_feed_keep(feed, 0);
		if (feed->ended || fflush(stdout) != 0) {
			return EXIT_SUCCESS;
		}
		gp_feed_read(feed, POLL_MS);
	}
}

static int run_top(int argc, char *argv[]) {
	static const struct option options[] = {
		{"pid", required_argument, NULL, 'p'},
		{"csv", no_argument, NULL, 'c'},
		{"once", no_argument, NULL, '1'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	struct top top = {0};
	const char *wanted = NULL;
	bool csv = false;
	for (int option; (option = getopt_long(
				  argc, argv, ":p:h", options, NULL)) != -1;) {
		if (option == 'p') {
			wanted = optarg;
		} else if (option == 'c') {
			csv = true;
		} else if (option == '1') {
			top.once = true;
		} else {
			return gp_other_option(&gp_top_command, option, argv);
		}
	}
	if (csv && top.once) {
		return gp_usage_error(
			&gp_top_command, "choose --once or --csv, not both");
	}
	if (argc - optind + (wanted != NULL) > 1) {
		return gp_usage_error(
			&gp_top_command, "give one log, or --pid, or neither");
	}
	if (!(optind < argc ? gp_feed_open_log(&top.feed, argv[optind])
			    : gp_feed_open_game(&top.feed, wanted))) {
		return GP_EXIT_USAGE;
	}
	int status = csv ? copy_rows(&top.feed) : show(&top);
	gp_feed_close(&top.feed);
	return status;
}

const struct gp_command gp_top_command = {
	.name = "top",
	.summary = "Live figures of a running game",
	.help = "usage: gpuprof top [--once | --csv] [-p GAME | LOG]\n"
		"\n"
		"Shows a running game's figures, even while it is not logging. With LOG, it\n"
		"follows that file instead. It ends when the game does.\n"
		"\n" GP_GAME_OPTION_HELP
		"  --once                print one screen and end\n"
		"  --csv                 print the header and then each row, for a program\n",
	.run = run_top,
};
