#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/launch.h"
#include "cli/common/memory.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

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

bool gp_launch_make_folder(struct gp_launch *launch) {
	if (launch->folder) {
		return true;
	}
	const char *temporary = getenv("TMPDIR");
	char *pattern = gp_format("%s/gpuprof-XXXXXX",
		temporary && temporary[0] == '/' ? temporary : P_tmpdir);
	launch->folder = mkdtemp(pattern);
	if (!launch->folder) {
		gp_log("cannot make %s: %s (set TMPDIR to a writable folder)",
			pattern, strerror(errno));
		free(pattern);
	}
	return launch->folder != NULL;
}

/* LD_PRELOAD cannot hold these characters, so such a folder gets a link. */
static char *make_preloadable(struct gp_launch *launch, char *folder) {
	if (!strpbrk(folder, " :$") || !gp_launch_make_folder(launch)) {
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
	*launch = (struct gp_launch){0};
	char *command = realpath("/proc/self/exe", NULL);
	const struct shim_place *place = NULL;
	char *folder = find_shim(command ? dirname(command) : ".", &place);
	free(command);
	if (!folder) {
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
	if (launch->folder) {
		nftw(launch->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	}
	free(launch->folder);
	free(launch->preload);
}

void gp_signals_catch(struct gp_signals *signals) {
	static const int caught[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
	sigset_t set;
	sigemptyset(&set);
	for (size_t i = 0; i < GP_LENGTH(caught); i++) {
		sigaddset(&set, caught[i]);
	}
	sigprocmask(SIG_BLOCK, &set, &signals->old_mask);
	signals->old_child_action = signal(SIGCHLD, SIG_DFL);
	signals->fd = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void restore_signals(const struct gp_signals *signals) {
	signal(SIGCHLD, signals->old_child_action);
	sigprocmask(SIG_SETMASK, &signals->old_mask, NULL);
}

void gp_signals_release(struct gp_signals *signals) {
	for (bool pass_on; gp_signals_take(signals, 0, &pass_on);) {
	}
	close(signals->fd);
	restore_signals(signals);
}

int gp_signals_take(
	const struct gp_signals *signals, pid_t child, bool *pass_on) {
	struct signalfd_siginfo info;
	if (read(signals->fd, &info, sizeof(info)) != sizeof(info)) {
		return 0;
	}
	/* What the terminal sends has reached the program as well. */
	*pass_on = info.ssi_signo != SIGCHLD && info.ssi_code != SI_KERNEL &&
		(child == 0 || (pid_t)info.ssi_pid != child);
	return (int)info.ssi_signo;
}

int gp_signals_wait(const struct gp_signals *signals, pid_t child) {
	int status = 0;
	while (waitpid(child, &status, WNOHANG) == 0) {
		poll(&(struct pollfd){signals->fd, POLLIN}, 1, -1);
		bool pass_on = false;
		int number = gp_signals_take(signals, child, &pass_on);
		if (pass_on) {
			kill(child, number);
		}
	}
	return status;
}

/* Returns only on a failure. */
static void become(const struct gp_launch *launch, char *const argv[],
	char *const settings[]) {
	setenv("LD_PRELOAD", launch->preload, 1);
	for (size_t i = 0; settings[i]; i++) {
		putenv(settings[i]); /* glibc unsets a name that has no '=' */
	}
	execvp(argv[0], argv);
}

pid_t gp_launch_start(const struct gp_launch *launch,
	const struct gp_signals *signals, char *const argv[],
	char *const settings[], int *status) {
	fflush(NULL);
	/* It tells a failed start from a program's own status of 127. */
	int failure[2] = {-1, -1};
	pid_t child = pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
	int error = errno;
	if (child == 0) {
		restore_signals(signals);
		become(launch, argv, settings);
		error = errno;
		_exit(write(failure[1], &error, sizeof(error)) < 0);
	}
	close(failure[1]);
	if (child > 0 && read(failure[0], &error, sizeof(error)) > 0) {
		waitpid(child, NULL, 0);
		child = -1;
	}
	close(failure[0]);
	if (child < 0) {
		gp_log("cannot run %s: %s", argv[0], strerror(error));
		*status = W_EXITCODE(error == ENOENT ? 127 : 126, 0);
	}
	return child;
}

int gp_launch_run(const struct gp_launch *launch, char *const argv[],
	char *const settings[]) {
	struct gp_signals signals;
	gp_signals_catch(&signals);
	int status = 0;
	pid_t child =
		gp_launch_start(launch, &signals, argv, settings, &status);
	if (child > 0) {
		status = gp_signals_wait(&signals, child);
	}
	gp_signals_release(&signals);
	return status;
}
