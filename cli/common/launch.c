#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/launch.h"
#include "cli/common/memory.h"
#include "util/array.h"
#include "util/log.h"

#define SHIM "libgpuprof.so"

/* From the command's folder. The loader fills $PLATFORM in for each process. */
static const struct shim_place {
	const char *folder;
	const char *file;
	const char *proof; /* exists if the shim is there */
} places[] = {
	{"../lib/gpuprof", "$PLATFORM/" SHIM, "."},
	{GP_LIBDIR_FROM_BINDIR, SHIM, SHIM},
	{"../shim", SHIM, SHIM},
};

static char *find_shim(
	const char *own_folder, const struct shim_place **place) {
	for (*place = places; *place < places + GP_LENGTH(places); ++*place) {
		char *folder = gp_format("%s/%s", own_folder, (*place)->folder);
		char *proof = gp_format("%s/%s", folder, (*place)->proof);
		char *found = access(proof, R_OK) == 0 ? realpath(folder, NULL)
						       : NULL;
		free(proof);
		free(folder);
		if (found) {
			return found;
		}
	}
	gp_log("cannot find " SHIM " in %s/" GP_LIBDIR_FROM_BINDIR
	       " (install gpuprof again)",
		own_folder);
	return NULL;
}

/* LD_PRELOAD cannot hold these characters, so such a folder gets a link. */
static char *make_preloadable(const struct gp_launch *launch, char *folder) {
	if (!strpbrk(folder, " :$")) {
		return folder;
	}
	char *link = gp_format("%s/shim", launch->folder);
	if (symlink(folder, link) != 0) {
		free(link);
		return folder;
	}
	free(folder);
	return link;
}

bool gp_launch_init(struct gp_launch *launch) {
	const char *temporary = getenv("TMPDIR");
	*launch = (struct gp_launch){gp_format("%s/gpuprof-XXXXXX",
		temporary && temporary[0] == '/' ? temporary : P_tmpdir)};
	if (!mkdtemp(launch->folder)) {
		gp_log("cannot make %s: %s (set TMPDIR to a writable folder)",
			launch->folder, strerror(errno));
		free(launch->folder);
		return false;
	}
	char *command = realpath("/proc/self/exe", NULL);
	const struct shim_place *place = NULL;
	char *folder = find_shim(command ? dirname(command) : ".", &place);
	free(command);
	if (!folder) {
		gp_launch_finish(launch);
		return false;
	}
	folder = make_preloadable(launch, folder);
	const char *others = getenv("LD_PRELOAD");
	bool has_others = others && others[0] != '\0';
	launch->preload = gp_format("%s/%s%s%s", folder, place->file,
		has_others ? ":" : "", has_others ? others : "");
	free(folder);
	return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
	struct FTW *walk) {
	remove(path);
	return 0;
}

void gp_launch_finish(struct gp_launch *launch) {
	nftw(launch->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	free(launch->folder);
	free(launch->preload);
}

static void become(const struct gp_launch *launch, char *const argv[],
	char *const settings[]) {
	setenv("LD_PRELOAD", launch->preload, 1);
	for (size_t i = 0; settings[i]; i++) {
		putenv(settings[i]); /* glibc unsets a name that has no '=' */
	}
	execvp(argv[0], argv);
	int error = errno;
	gp_log("cannot run %s: %s", argv[0], strerror(error));
	_exit(error == ENOENT ? 127 : 126);
}

static int wait_passing_signals(pid_t child, const sigset_t *signals) {
	int status = 0;
	while (waitpid(child, &status, WNOHANG) == 0) {
		siginfo_t info;
		int number = sigwaitinfo(signals, &info);
		/* What the terminal sends has reached the program as well. */
		if (number > 0 && number != SIGCHLD &&
			info.si_code != SI_KERNEL && info.si_pid != child) {
			kill(child, number);
		}
	}
	return status;
}

int gp_launch_run(const struct gp_launch *launch, char *const argv[],
	char *const settings[]) {
	static const int awaited[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	sigset_t signals, old_mask;
	sigemptyset(&signals);
	for (size_t i = 0; i < GP_LENGTH(awaited); i++) {
		sigaddset(&signals, awaited[i]);
	}
	sigprocmask(SIG_BLOCK, &signals, &old_mask);
	sighandler_t old_action = signal(SIGCHLD, SIG_DFL);

	fflush(NULL);
	pid_t child = fork();
	if (child == 0) {
		signal(SIGCHLD, old_action);
		sigprocmask(SIG_SETMASK, &old_mask, NULL);
		become(launch, argv, settings);
	}
	int status = W_EXITCODE(126, 0);
	if (child < 0) {
		gp_log("cannot run %s: %s", argv[0], strerror(errno));
	} else {
		status = wait_passing_signals(child, &signals);
	}
	/* A Ctrl-C that ended the program must not end us before our summary.
	 */
	while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0) {
	}
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	return status;
}
