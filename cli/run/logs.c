#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/common/path.h"
#include "cli/run/logs.h"
#include "cli/run/summary.h"
#include "counters/util/log.h"

/* A sandbox's own /tmp goes when the sandbox does. NULL on a failure. */
static char *copy_here(FILE *log) {
	char *name = gp_format("gpuprof-sandbox-XXXXXX.csv");
	int copy = mkostemps(name, strlen(".csv"), O_CLOEXEC);
	off_t offset = 0;
	ssize_t sent;
	do {
		sent = sendfile(copy, fileno(log), &offset, 1 << 30);
	} while (sent > 0);
	if (close(copy) == 0 && sent == 0) {
		return name;
	}
	if (copy >= 0) {
		unlink(name);
	}
	free(name);
	return NULL;
}

static void sum_up(const struct gp_run_game *game, FILE *log, char *name) {
	struct stat status = {0};
	fstat(game->log_fd, &status);
	bool summed = gp_report_summary(log, name ? name : game->log, stderr);
	if (status.st_nlink == 0) {
		gp_log("%s was deleted during the run, so that log is lost",
			game->log);
	} else if (!name) {
		char *copy = copy_here(log);
		gp_log("%s is inside the game's sandbox (give -o a folder that it shares); %s%s",
			game->log,
			copy ? "a copy is in " : "it could not be copied",
			copy ? copy : "");
		free(copy);
	} else if (summed) {
		gp_log("the log is %s; 'gpuprof report' says more", name);
	} else {
		gp_log("%s holds no whole frames: the game ended before its second swap, "
		       "or before logging began (--delay, --hold, --keep)",
			name);
	}
}

void gp_sum_up_game(const struct gp_run_game *game) {
	/* The shim has said why, unless the user chose a pipe or none. */
	if (game->log[0] == '\0') {
		return;
	}
	char *handle = gp_format("/proc/self/fd/%d", game->log_fd);
	FILE *log = gp_is_regular_file(handle) ? fopen(handle, "re") : NULL;
	if (log) {
		char *name = gp_path_of_handle(handle, game->log);
		sum_up(game, log, name);
		free(name);
		fclose(log);
	} else {
		gp_log("cannot read %s: it was deleted, or is another user's",
			game->log);
	}
	free(handle);
	if (!game->ended) {
		gp_log("%s (pid %d) is still running, so its log is not complete",
			game->program, (int)game->pid);
	}
}
