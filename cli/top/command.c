#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/common/capture/order.h"
#include "cli/common/capture/rows.h"
#include "cli/common/capture/sidecar.h"
#include "cli/common/command.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/top/feed.h"
#include "cli/top/full_screen.h"
#include "cli/top/passes.h"
#include "cli/top/screen.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define REDRAW_NS (500 * GP_NS_PER_MS)
#define SILENCE_NS (2 * GP_NS_PER_S)

struct top {
	struct gp_feed feed;
	struct gp_rows rows;
	struct gp_capture
		*whole; /* in place of `rows`, for a log not the shim's */
	struct gp_screen screen;
	struct gp_dearest_passes passes;
	bool once, is_full_screen, quit;
	int64_t last_row_ns;
};

/* Returns the first line. NULL, after a message, if this is no log. */
static const char *read_header(struct top *top) {
	struct gp_feed *feed = &top->feed;
	const char *header = NULL;
	while (!header && !feed->ended) {
		gp_feed_read(feed);
		header = gp_feed_take_line(feed);
	}
	if (!header) {
		gp_log("%s has no header line", top->screen.title);
		return NULL;
	}
	if (!feed->from_game && !gp_is_shim_header(header)) {
		top->whole = gp_capture_open(feed->log);
		return top->whole ? header : NULL;
	}
	bool readable = gp_rows_init(&top->rows, header, feed->log) &&
		(feed->log[0] == '\0' ||
			gp_capture_load_sidecar(top->rows.capture));
	return readable ? header : NULL;
}

/* Keeps what is shown, and the earlier rows that its hitches are judged by. */
static void forget_old_rows(struct gp_rows *rows) {
	size_t old = 0, context = 2 * GP_HITCH_REACH;
	while (old + context < rows->count &&
		gp_rows_at(rows, old + context)[GP_COLUMN_TIME_S] <
			gp_rows_at(rows, rows->count - 1)[GP_COLUMN_TIME_S] -
				GP_SCREEN_SHOWN_S) {
		old++;
	}
	gp_rows_forget_oldest(rows, old);
}

static void read_for_a_while(struct top *top) {
	struct gp_feed *feed = &top->feed;
	int64_t until = gp_now_ns() + REDRAW_NS;
	while (!feed->ended && !top->quit && gp_now_ns() < until) {
		gp_feed_read(feed);
		for (const char *line; (line = gp_feed_take_line(feed));) {
			gp_rows_add(&top->rows, line);
			top->last_row_ns = gp_now_ns();
		}
		top->quit = gp_full_screen_wants_to_quit();
	}
	forget_old_rows(&top->rows);
}

static const struct gp_capture *recent_capture(struct top *top) {
	if (top->whole) {
		return top->whole;
	}
	size_t repeated_row;
	gp_rows_fill_capture(&top->rows);
	gp_capture_order(top->rows.capture, &repeated_row);
	gp_capture_join_timeline(top->rows.capture);
	return top->rows.capture;
}

/* The shim knows of one that began before we came. NULL if there is none. */
static char *describe_freeze(const struct top *top, const char *over) {
	if (top->feed.log[0] == '\0') {
		return NULL;
	}
	struct gp_unended_frame unended =
		gp_sidecar_read_unended_frame(top->feed.log);
	if (unended.duration_s == 0) {
		return NULL;
	}
	return over ? gp_format("froze for %.1f s in frame %" PRIu64 "; %s",
			      unended.duration_s, unended.frame, over)
		    : gp_format("frozen for %.1f s, in frame %" PRIu64,
			      unended.duration_s, unended.frame);
}

/* Free it. */
static char *describe_state(struct top *top) {
	struct gp_feed *feed = &top->feed;
	int64_t silent_ns = gp_now_ns() - top->last_row_ns;
	const char *over = feed->from_game ? "ended" : "no game is writing it";
	if (feed->ended || silent_ns > SILENCE_NS / 2 || top->once) {
		char *freeze = describe_freeze(top, feed->ended ? over : NULL);
		if (freeze) {
			return freeze;
		}
	}
	if (feed->ended) {
		return gp_format("%s", over);
	}
	if (feed->fd < 0) {
		return gp_format("%s", feed->game.status.error);
	}
	if (silent_ns > SILENCE_NS || top->rows.count == 0) {
		return gp_format("%s, but no frame has come for %.1f s",
			feed->from_game ? "running" : "open in a game",
			gp_ns_to_ms(silent_ns) / 1e3);
	}
	if (!feed->from_game) {
		return gp_format("being written");
	}
	gp_game_tell(&feed->game, GP_CONTROL_STATUS, "");
	return gp_format("%slogging", feed->game.status.logging ? "" : "not ");
}

static bool draw(struct top *top) {
	struct winsize size = {0};
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	top->screen.columns = size.ws_col > 0 ? size.ws_col : 80;
	top->screen.lines = top->is_full_screen && size.ws_row > 0 ? size.ws_row
								   : INT16_MAX;
	char *state = describe_state(top);
	top->screen.state = state;
	top->screen.passes = top->feed.from_game ? &top->passes : NULL;
	if (top->feed.from_game && top->feed.fd >= 0 &&
		top->feed.game.status.error[0] == '\0') {
		top->passes = gp_dearest_passes_of_game(&top->feed.game);
	}

	char *text = NULL;
	size_t length = 0;
	FILE *page = open_memstream(&text, &length);
	if (page) {
		gp_screen_draw(&top->screen, recent_capture(top), page);
		fclose(page);
		if (top->is_full_screen) {
			gp_full_screen_paint(text);
		} else {
			puts(text);
		}
	}
	free(text);
	free(state);
	return fflush(stdout) == 0;
}

static void show(struct top *top) {
	struct gp_feed *feed = &top->feed;
	top->last_row_ns = gp_now_ns();
	feed->ended |= top->whole != NULL;
	gp_feed_skip_to_tail(feed);
	read_for_a_while(top);
	top->is_full_screen =
		!top->once && !feed->ended && isatty(STDOUT_FILENO);
	if (top->is_full_screen) {
		gp_full_screen_enter();
	}
	while (!top->once && !feed->ended && !top->quit) {
		top->quit = !draw(top);
		read_for_a_while(top);
	}
	gp_full_screen_leave();
	top->is_full_screen = false;
	if (!top->quit) {
		draw(top);
	}
	if (feed->ended && feed->from_game) {
		gp_log("%s has ended", top->screen.title);
	}
}

static void copy_rows(struct gp_feed *feed, const char *header) {
	gp_print_row(stdout, header);
	while (!feed->ended && fflush(stdout) == 0) {
		gp_feed_read(feed);
		for (const char *line; (line = gp_feed_take_line(feed));) {
			gp_print_row(stdout, line);
		}
	}
}

static int follow(struct top *top, bool csv) {
	struct gp_feed *feed = &top->feed;
	char *title = feed->from_game
		? gp_format("%s (pid %d)", feed->game.status.program,
			  (int)feed->game.pid)
		: gp_format("%s", feed->log);
	top->screen.title = title;
	const char *header = read_header(top);
	if (header && csv) {
		copy_rows(feed, header);
	} else if (header) {
		show(top);
	}
	free(title);
	gp_capture_destroy(top->whole);
	gp_rows_finish(&top->rows);
	gp_feed_close(feed);
	return header ? EXIT_SUCCESS : GP_EXIT_USAGE;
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
	bool opened = optind < argc ? gp_feed_open_log(&top.feed, argv[optind])
				    : gp_feed_open_game(&top.feed, wanted);
	return opened ? follow(&top, csv) : GP_EXIT_USAGE;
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
