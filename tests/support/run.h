#ifndef TESTS_SUPPORT_RUN_H
#define TESTS_SUPPORT_RUN_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/*
 * Runs programs as a user would. Each test is a process of its own, so nothing
 * here is freed, and a failure ends the test.
 */

#define SHIM BUILD_DIR "/shim/libgpuprof.so"
#define GPUPROF BUILD_DIR "/cli/gpuprof"
#define STEADY_CLOCK BUILD_DIR "/tests/steady/libsteady.so"
#define GAME(name) BUILD_DIR "/tests/games/" name

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

struct launch {
	const char *const *argv;
	const char *const *env; /* "NAME=value" sets, "NAME" unsets */
	const char *preload; /* LD_PRELOAD, if any */
	int timeout_s; /* 120 if not given */
};

struct run {
	pid_t pid;
	int timeout_s;
	char *out_path, *err_path;
	/* Once it has ended: */
	int status; /* or, as in a shell, 128 + the signal that killed it */
	char *out, *err;
	long max_rss_kib;
};

/*
 * Makes a fresh folder the test's working directory, once, and returns it. It
 * is removed when the test ends. Programs start in it, with
 * GPUPROF_OUTPUT=log.csv and with the folder as XDG_RUNTIME_DIR.
 */
const char *scratch(void);

struct run run_start(struct launch launch);
void run_wait(struct run *run);
struct run run(struct launch launch);

/* Ends it with SIGKILL between two system calls, so that no write is cut. */
void run_kill(struct run *run);

/* Runs it with the shim put first in LD_PRELOAD, and expects status 0. */
struct run run_profiled(struct launch launch);

/* Skips the test if Mesa was built without OpenGL ES 1, as Debian 13's is. */
void skip_without_gles1(void);

char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
char *read_file(const char *path);
void write_file(const char *path, const char *text);
bool file_exists(const char *path);

/* Waits until the file exists and holds the text; fails after a minute. */
void await_text(const char *path, const char *text);

/* How often `part` occurs in `text`. */
size_t occurrences(const char *text, const char *part);

#endif
