#ifndef TESTS_KERNEL_MACHINE_H
#define TESTS_KERNEL_MACHINE_H

#include <math.h>

#include "tests/support/run.h"
#include "tests/support/table.h"

/* A made-up machine in the test's folder, and a scripted game to play on it. */

#define KERNEL_TESTS BUILD_DIR "/tests/kernel"
#define SCRIPTED KERNEL_TESTS "/scripted"

/* A pause after which every frame gets a reading of the sensors. */
#define SENSOR_PAUSE_MS 210

#define EMPTY NAN

/* Writes a file, and the folders that lead to it. */
void put(const char *path, const char *text);
void put_bytes(const char *path, const void *bytes, size_t size);

/* Takes pairs of a name in `folder` and its text. */
void put_all(const char *folder, const char *const *pairs);

/* Adds renderD(128 + index) and card(index). Returns its sysfs folder. */
const char *add_gpu(int index, const char *driver, const char *pci_address);

/* Has the game do this just before the frame's swap; see scripted.c. */
void at_frame(int frame, const char *command);
void put_at_frame(int frame, const char *path, const char *text);

struct play {
	const char *renderer; /* llvmpipe's own if not given */
	const char *vendor;
	const char *counters; /* the default if not given */
	const char *variable; /* one more, as "NAME=value" */
	int frames; /* 1 if not given */
	int pause_ms;
	int windows;
};

struct outcome {
	struct table log;
	const char *messages;
	int closing_ms; /* of the last window */
};

/* Profiles the scripted game on those files, and on the steady clock. */
struct outcome play(struct play play);

/* The status that the sidecar gives for a source. */
const char *source_status(const char *name);

/* A frame's cell holds this value, or is EMPTY. */
void expect_cell(
	const struct table *log, int frame, const char *column, double value);

/*
 * From frame `first` to `last`, each cell is this value or, where no reading
 * was due, empty; but not all are empty.
 */
void expect_where_filled(const struct table *log, int first, int last,
	const char *column, double value);

void expect_text(const char *text, const char *part);

#endif
