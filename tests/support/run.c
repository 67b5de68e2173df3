#include <criterion/criterion.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "counters/util/clock.h"
#include "tests/support/run.h"

static char *scratch_path;

char *format(const char *pattern, ...) {
	char *text = NULL;
	va_list arguments;
	va_start(arguments, pattern);
	int length = vasprintf(&text, pattern, arguments);
	va_end(arguments);
	if (length < 0) {
		abort();
	}
	return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
	struct FTW *walk) {
	remove(path);
	return 0;
}

__attribute__((destructor)) static void remove_scratch(void) {
	if (scratch_path) {
		nftw(scratch_path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
	}
}

const char *scratch(void) {
	if (!scratch_path) {
		scratch_path = mkdtemp(format("%s/gpuprof-XXXXXX", P_tmpdir));
		cr_assert(scratch_path && chdir(scratch_path) == 0);
	}
	return scratch_path;
}

char *read_file(const char *path) {
	scratch();
	FILE *file = fopen(path, "re");
	cr_assert(file, "cannot open %s", path);
	char *text = NULL;
	size_t size = 0;
	FILE *copy = open_memstream(&text, &size);
	char block[4096];
	for (size_t got; (got = fread(block, 1, sizeof(block), file)) > 0;) {
		fwrite(block, 1, got, copy);
	}
	fclose(copy);
	fclose(file);
	return text;
}

void write_file(const char *path, const char *text) {
	scratch();
	FILE *file = fopen(path, "we");
	cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0,
		"cannot write %s", path);
}

bool file_exists(const char *path) {
	scratch();
	return access(path, F_OK) == 0;
}

void await_text(const char *path, const char *text) {
	int64_t deadline = gp_now_ns() + 60 * GP_NS_PER_S;
	while (!file_exists(path) || !strstr(read_file(path), text)) {
		if (gp_now_ns() > deadline) {
			cr_assert_fail("%s never held '%s'", path, text);
		}
		gp_sleep_ns(10 * GP_NS_PER_MS);
	}
}

/* Not by strstr, which under ASan reads the whole text for each match. */
size_t occurrences(const char *text, const char *part) {
	size_t count = 0, length = strlen(part);
	while (*text) {
		bool found = strncmp(text, part, length) == 0;
		count += found;
		text += found ? length : 1;
	}
	return count;
}

static void redirect(int fd, const char *path, int flags) {
	int file = open(path, flags, 0600);
	dup2(file, fd);
	close(file);
}

static void become(const struct launch *launch, const struct run *run) {
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* A shell's background job inherits SIGINT ignored. */
	for (int number = 1; number <= SIGSYS; number++) {
		signal(number, SIG_DFL);
	}
	redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
	redirect(STDOUT_FILENO, run->out_path, O_WRONLY | O_APPEND);
	redirect(STDERR_FILENO, run->err_path, O_WRONLY | O_APPEND);

	setenv("GPUPROF_OUTPUT", "log.csv", 1);
	setenv("XDG_RUNTIME_DIR", scratch_path, 1);
	/* With one core, llvmpipe would draw on the game's own thread. */
	setenv("LP_NUM_THREADS", "2", 1);
	for (size_t i = 0; launch->env && launch->env[i]; i++) {
		if (strchr(launch->env[i], '=')) {
			putenv(strdup(launch->env[i]));
		} else {
			unsetenv(launch->env[i]);
		}
	}
	if (launch->preload) {
		setenv("LD_PRELOAD", launch->preload, 1);
	}
	execvp(launch->argv[0], (char *const *)launch->argv);
	perror(launch->argv[0]);
	_exit(127);
}

struct run run_start(struct launch launch) {
	static int serial;
	serial++;
	struct run run = {
		.timeout_s = launch.timeout_s ? launch.timeout_s : 120,
		.out_path = format("%s/.out-%d", scratch(), serial),
		.err_path = format("%s/.err-%d", scratch(), serial),
	};
	write_file(run.out_path, "");
	write_file(run.err_path, "");
	run.pid = fork();
	if (run.pid == 0) {
		become(&launch, &run);
	}
	cr_assert(run.pid > 0);
	return run;
}

void run_wait(struct run *run) {
	int64_t deadline = gp_now_ns() + run->timeout_s * GP_NS_PER_S;
	int status = 0;
	struct rusage usage = {0};
	while (wait4(run->pid, &status, WNOHANG, &usage) == 0) {
		if (gp_now_ns() > deadline) {
			kill(-run->pid, SIGKILL);
			cr_assert_fail("still running after %d s:\n%s",
				run->timeout_s, read_file(run->err_path));
		}
		gp_sleep_ns(2 * GP_NS_PER_MS);
	}
	run->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status)
					  : WEXITSTATUS(status);
	run->max_rss_kib = usage.ru_maxrss;
	run->out = read_file(run->out_path);
	run->err = read_file(run->err_path);
}

void run_kill(struct run *run) {
	kill(run->pid, SIGSTOP);
	waitid(P_PID, (id_t)run->pid, &(siginfo_t){0},
		WSTOPPED | WEXITED | WNOWAIT);
	kill(run->pid, SIGKILL);
	run_wait(run);
}

struct run run(struct launch launch) {
	struct run started = run_start(launch);
	run_wait(&started);
	return started;
}

struct run run_profiled(struct launch launch) {
	launch.preload =
		launch.preload ? format(SHIM ":%s", launch.preload) : SHIM;
	struct run ended = run(launch);
	cr_assert_eq(ended.status, 0, "%s ended with status %d:\n%s",
		launch.argv[0], ended.status, ended.err);
	return ended;
}

void skip_without_gles1(void) {
	struct run bare = run(
		(struct launch){.argv = LIST(GAME("triangles"), "gles1", "0")});
	if (strstr(bare.err, "failed: an EGL context")) {
		cr_skip_test("this Mesa has no OpenGL ES 1");
	}
}
