#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/capture/rows.h"
#include "cli/common/memory.h"
#include "cli/common/path.h"
#include "cli/stacks/recorder.h"
#include "cli/stacks/thread.h"
#include "cli/stacks/write.h"
#include "counters/util/capture_file.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define READ_PERIOD_MS 100

/* Ordinary frames are added up, this many milliseconds of them at a time. */
#define BATCH_MS 2000.0

/* Another window's frame may be this long, and still get all its samples. */
#define KEPT_NS (30 * GP_NS_PER_S)

/*
 * The report decides what is a hitch. So every frame that may be one is written
 * by itself: one that is long, or this far above the quickest recent quarter.
 */
#define LONG_MS 50.0
#define LONGER_MS 6.0
#define LONGER_SHARE 0.25
#define RECENT_FRAMES 24

struct surface {
	uint64_t id;
	double recent_ms[RECENT_FRAMES]; /* 0 at first */
	size_t frame_count;
	struct gp_frame_batch ordinary;
};

struct gp_recorder {
	pid_t pid;
	char *log_handle, *log_name;
	FILE *log; /* NULL after a failure */
	char *line;
	size_t line_size;
	int64_t next_read_ns;
	struct gp_thread_notice notice;
	struct gp_tree tree;
	struct gp_unwinder *unwinder;
	struct gp_sampled_thread threads[GP_NOTICE_SURFACES + 1];
	struct surface surfaces[GP_NOTICE_SURFACES];
	struct gp_stack_writer writer;
	char path[PATH_MAX]; /* of the writer's file */
	off_t flushed_size;
};

struct gp_recorder *gp_recorder_create(pid_t pid, int log_fd, const char *log) {
	struct gp_recorder *recorder = gp_alloc(1, sizeof(*recorder));
	recorder->pid = pid;
	recorder->log_handle = gp_format("/proc/self/fd/%d", log_fd);
	recorder->log_name = gp_format("%s", log);
	if (gp_is_regular_file(recorder->log_handle)) {
		recorder->log = fopen(recorder->log_handle, "re");
	}
	recorder->writer.tree = &recorder->tree;
	recorder->unwinder = gp_unwinder_create(pid, &recorder->tree);
	return recorder;
}

static void stop(struct gp_recorder *recorder) {
	for (size_t i = 0; i <= GP_NOTICE_SURFACES; i++) {
		gp_sampled_thread_finish(&recorder->threads[i]);
	}
	if (recorder->log) {
		fclose(recorder->log);
		recorder->log = NULL;
	}
}

static void fail(struct gp_recorder *recorder) {
	gp_log("cannot write call stacks beside %s: %s; the log goes on without them",
		recorder->log_name, strerror(errno));
	stop(recorder);
}

/* run's summary says why a log is out of reach. */
static void create_file(struct gp_recorder *recorder) {
	struct gp_fd file;
	char *log = gp_path_of_handle(recorder->log_handle, recorder->log_name);
	if (!log) {
		stop(recorder);
	} else if (gp_capture_file_create(
			   recorder->path, &file, log, GP_FILE_STACKS)) {
		recorder->writer.file = fdopen(file.number, "w");
		gp_stack_writer_begin(&recorder->writer);
	} else {
		fail(recorder);
	}
	free(log);
}

static void write_batch(
	struct gp_recorder *recorder, struct gp_frame_batch *batch) {
	if (batch->count > 0 && !recorder->writer.file && recorder->log) {
		create_file(recorder);
	}
	if (batch->frame_count > 0 && recorder->writer.file && recorder->log) {
		gp_stack_writer_add(&recorder->writer, batch);
	}
	free(batch->samples);
	*batch = (struct gp_frame_batch){0};
}

static struct gp_sampled_thread *find_thread(
	struct gp_recorder *recorder, pid_t id) {
	for (size_t i = 0; i <= GP_NOTICE_SURFACES; i++) {
		if (recorder->threads[i].id == id) {
			return &recorder->threads[i];
		}
	}
	return NULL;
}

static void add_samples(struct gp_frame_batch *batch,
	const struct gp_sampled_thread *thread, int64_t from_ns,
	int64_t until_ns) {
	for (size_t i = gp_sampled_thread_find(thread, from_ns);
		i < thread->count && thread->samples[i].ns <= until_ns; i++) {
		const struct gp_thread_sample *sample = &thread->samples[i];
		GP_PUSH(batch->samples, batch->count,
			(struct gp_batch_sample){
				.node = sample->node,
				.us = sample->us,
				.at_us =
					(uint64_t)(sample->ns - from_ns) / 1000,
			});
	}
}

static bool may_be_hitch(struct surface *surface, double frame_ms) {
	double shorter_ms =
		fmin(frame_ms - LONGER_MS, frame_ms / (1 + LONGER_SHARE));
	size_t shorter = 0;
	for (size_t i = 0; i < RECENT_FRAMES; i++) {
		shorter += surface->recent_ms[i] < shorter_ms;
	}
	surface->recent_ms[surface->frame_count++ % RECENT_FRAMES] = frame_ms;
	return frame_ms >= LONG_MS || shorter >= RECENT_FRAMES / 4;
}

static void take_row(struct gp_recorder *recorder, const double *cells) {
	uint64_t id = (uint64_t)cells[GP_COLUMN_SURFACE];
	const struct gp_thread_notice *notice = &recorder->notice;
	size_t slot = id % GP_NOTICE_SURFACES;
	/* With no cpu_ms, two threads may have shared the frame. */
	if (notice->surfaces[slot] != id || notice->presenters[slot] == 0 ||
		isnan(cells[GP_COLUMN_CPU_MS]) ||
		isnan(cells[GP_COLUMN_FRAME_MS])) {
		return;
	}
	struct gp_sampled_thread *presenter =
		find_thread(recorder, notice->presenters[slot]);
	struct gp_sampled_thread *game =
		notice->game ? find_thread(recorder, notice->game) : presenter;
	struct surface *surface = &recorder->surfaces[slot];
	double frame_ms = cells[GP_COLUMN_FRAME_MS];
	double time_s = cells[GP_COLUMN_TIME_S];
	/* A held log has a gap here, or a new window has the slot. */
	if (surface->id != id ||
		time_s - frame_ms / 1e3 - surface->ordinary.time_s > 1) {
		write_batch(recorder, &surface->ordinary);
		surface->id = id;
	}
	int64_t until_ns = notice->started_ns + (int64_t)(time_s * 1e9);
	int64_t from_ns = until_ns - (int64_t)(frame_ms * 1e6);
	bool is_alone = may_be_hitch(surface, frame_ms);
	if (!presenter || !game || game->opened_ns == 0 ||
		game->opened_ns > (is_alone ? until_ns : from_ns)) {
		return;
	}
	struct gp_frame_batch alone = {0};
	struct gp_frame_batch *batch = is_alone ? &alone : &surface->ordinary;
	if (batch->frame_count++ == 0) {
		batch->first_frame = (uint64_t)cells[GP_COLUMN_FRAME];
	}
	batch->surface = id;
	batch->time_s = time_s;
	batch->frame_ms += frame_ms;
	add_samples(batch, game, from_ns, until_ns);
	gp_sampled_thread_forget(game, until_ns - KEPT_NS);
	if (presenter != game) {
		add_samples(batch, presenter, from_ns, until_ns);
		gp_sampled_thread_forget(presenter, until_ns - KEPT_NS);
	}
	if (is_alone || batch->frame_ms >= BATCH_MS) {
		write_batch(recorder, batch);
	}
}

/* Of the files that the game writes under the size limit. */
static int64_t size_of_others(const struct gp_recorder *recorder) {
	char *log = gp_path_of_handle(recorder->log_handle, recorder->log_name);
	int64_t size = 0;
	for (enum gp_file_kind kind = 0; log && kind < GP_FILE_KINDS; kind++) {
		char path[PATH_MAX];
		struct stat status;
		bool counts = kind == GP_FILE_LOG ||
			(kind != GP_FILE_SIDECAR && kind != GP_FILE_STACKS &&
				gp_capture_file_find(path, log, kind));
		if (counts &&
			stat(kind == GP_FILE_LOG ? log : path, &status) == 0) {
			size += status.st_size;
		}
	}
	free(log);
	return size;
}

/*
 * The game counts the stacks towards its limit, but they come a moment after
 * its rows. So the last may not fit, and readers pass over a line that is cut.
 */
static void keep_to_limit(struct gp_recorder *recorder) {
	int fd = fileno(recorder->writer.file);
	int64_t room = recorder->notice.max_bytes - size_of_others(recorder);
	if (recorder->flushed_size <= room) {
		return;
	}
	recorder->flushed_size =
		room < (int64_t)strlen(GP_STACKS_HEADER) ? 0 : room;
	if (ftruncate(fd, recorder->flushed_size) != 0) {
		fail(recorder);
	} else if (recorder->flushed_size == 0) {
		unlink(recorder->path);
	}
	stop(recorder);
}

static void flush(struct gp_recorder *recorder) {
	FILE *file = recorder->writer.file;
	if (!recorder->log || !file) {
		return;
	}
	if (fflush(file) != 0 || ferror(file)) {
		fail(recorder);
	} else if (ftello(file) > recorder->flushed_size) {
		recorder->flushed_size = ftello(file);
		keep_to_limit(recorder);
	}
}

/* Rows that end after the last samples were fetched have to wait. */
static void read_rows(struct gp_recorder *recorder, int64_t until_ns) {
	double until_s = (double)(until_ns - recorder->notice.started_ns) / 1e9;
	while (recorder->log) {
		ssize_t length = getline(
			&recorder->line, &recorder->line_size, recorder->log);
		if (length <= 0) {
			clearerr(recorder->log);
			break;
		}
		double cells[GP_COLUMN_CPU_MS + 1];
		bool is_whole = recorder->line[length - 1] == '\n';
		bool is_row = is_whole &&
			gp_row_parse(
				recorder->line, cells, GP_COLUMN_CPU_MS + 1);
		if (!is_whole ||
			(is_row && cells[GP_COLUMN_TIME_S] > until_s)) {
			fseeko(recorder->log, -length, SEEK_CUR);
			break;
		}
		if (is_row) {
			take_row(recorder, cells);
		}
	}
	flush(recorder);
}

/* A worker that presents for the game waits for it, which explains nothing. */
static bool sample(struct gp_recorder *recorder) {
	bool is_sampling = false;
	pid_t game = recorder->notice.game;
	for (size_t i = 0; i <= GP_NOTICE_SURFACES; i++) {
		struct gp_sampled_thread *thread = &recorder->threads[i];
		gp_sampled_thread_step(thread, recorder->unwinder,
			game == 0 || thread->id == game);
		is_sampling |= thread->is_open;
	}
	return is_sampling;
}

static void catch_up(struct gp_recorder *recorder) {
	int64_t now_ns = gp_now_ns();
	sample(recorder);
	read_rows(recorder, now_ns);
}

int gp_recorder_step(struct gp_recorder *recorder) {
	int64_t now_ns = gp_now_ns();
	bool is_sampling = sample(recorder);
	if (now_ns >= recorder->next_read_ns) {
		recorder->next_read_ns = now_ns + READ_PERIOD_MS * GP_NS_PER_MS;
		read_rows(recorder, now_ns);
	}
	return is_sampling ? GP_LOOK_PERIOD_MS : READ_PERIOD_MS;
}

static bool is_named(const struct gp_thread_notice *notice, pid_t id) {
	bool found = notice->game == id;
	for (size_t i = 0; i < GP_NOTICE_SURFACES; i++) {
		found |= notice->presenters[i] == id;
	}
	return found;
}

static void follow(struct gp_recorder *recorder, pid_t id) {
	struct gp_sampled_thread *thread = find_thread(recorder, id);
	thread = thread ? thread : find_thread(recorder, 0);
	if (id == 0 || !thread) {
		return;
	}
	thread->id = id;
	if (!recorder->notice.measuring) {
		gp_sampled_thread_close(thread);
	} else if (!thread->is_open && recorder->log) {
		gp_sampled_thread_open(thread, recorder->pid);
	}
}

void gp_recorder_tell(
	struct gp_recorder *recorder, const struct gp_thread_notice *notice) {
	catch_up(recorder);
	recorder->notice = *notice;
	for (size_t i = 0; i <= GP_NOTICE_SURFACES; i++) {
		if (!is_named(notice, recorder->threads[i].id)) {
			gp_sampled_thread_finish(&recorder->threads[i]);
		}
	}
	follow(recorder, notice->game);
	for (size_t i = 0; i < GP_NOTICE_SURFACES; i++) {
		follow(recorder, notice->presenters[i]);
	}
}

void gp_recorder_destroy(struct gp_recorder *recorder) {
	if (!recorder) {
		return;
	}
	catch_up(recorder);
	for (size_t i = 0; i < GP_NOTICE_SURFACES; i++) {
		write_batch(recorder, &recorder->surfaces[i].ordinary);
	}
	flush(recorder);
	stop(recorder);
	if (recorder->writer.file) {
		keep_to_limit(recorder);
		fclose(recorder->writer.file);
	}
	gp_unwinder_destroy(recorder->unwinder);
	gp_tree_finish(&recorder->tree);
	free(recorder->line);
	free(recorder->log_handle);
	free(recorder->log_name);
	free(recorder);
}
