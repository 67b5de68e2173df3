#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/calls/run_queue.h"
#include "counters/calls/sources.h"
#include "counters/calls/tally.h"
#include "counters/catalogue.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/*
 * A frame's length is the thread's CPU time plus its idle time, which is either
 * blocked or waiting for a core. If the thread never gave up its core, all is
 * the latter. Otherwise the run queue is read, soon after each such frame.
 */

/* Less idle time than this is not worth waking the reader for. */
#define LEAST_IDLE_NS GP_NS_PER_MS
/* A split that may be out by more than both of these is left unknown. */
#define TOLERANCE_NS (2 * GP_NS_PER_MS)
#define TOLERANCE_DIVISOR 4

/* Each compiler thread costs a system call, so they are read no oftener. */
#define COMPILER_PERIOD_NS (4 * GP_NS_PER_MS)

enum key {
	KEY_BLOCKED,
	KEY_CORE_WAIT,
	KEY_MAJOR_FAULTS,
	KEY_GAME_CPU,
	KEY_DRAW_CPU,
	KEY_SLOW_DRAW,
	KEY_UPLOAD_CPU,
	KEY_DRIVER_WAIT,
	KEY_SLEEP,
	KEY_DRIVER_THREADS,
	KEY_COMPILER_THREADS,
	KEY_COUNT,
};

static const struct {
	char name[20];
	char description[88];
} columns[KEY_COUNT] = {
	{"blocked_ms",
		"Time that the swapping thread slept or was blocked, the swap included"},
	{"core_wait_ms",
		"Time that the swapping thread was ready to run but had no core"},
	{"major_faults",
		"Page faults of the swapping thread that had to wait for the disk"},
	{"game_cpu_ms",
		"Time that the swapping thread ran outside the calls that are timed"},
	{"draw_cpu_ms",
		"Time that the swapping thread ran in draws, clears, flushes and the swap"},
	{"slow_draw_ms",
		"The part of draw_cpu_ms in calls that ran for 1 ms or more each"},
	{"upload_cpu_ms", "Time that the swapping thread ran in upload calls"},
	{"driver_wait_ms",
		"Time that the swapping thread waited in draws, clears, flushes, uploads and the swap"},
	{"sleep_ms",
		"Time that the swapping thread slept or waited outside the calls that are timed"},
	{"driver_threads_ms",
		"CPU time of the threads on which Mesa carries out and submits commands"},
	{"compiler_threads_ms",
		"CPU time of the threads on which Mesa compiles shaders"},
};

struct thread_source {
	struct gp_source base;
	struct gp_run_queue_reader reader;
	bool is_relayed;
};

/* The thread's totals at the end of a frame. */
struct edge {
	uint32_t thread;
	int64_t at_ns;
	/* Each is negative if a sandbox has denied the call. */
	int64_t cpu_ns;
	long times_blocked;
	long major_faults;
};

/* A request to the reader, whose answer is taken up at a later swap. */
struct question {
	bool open;
	struct gp_frame *frame; /* held; NULL if only a baseline is wanted */
	int64_t asked_ns;
	int64_t idle_ns; /* of that frame */
	int64_t doubt_ns; /* waiting of other frames that the answer may hold */
};

struct thread_sampler {
	struct gp_sampler base;
	ptrdiff_t cells[KEY_COUNT]; /* negative if not wanted */
	const struct gp_render_thread *relayed;
	struct gp_run_queue_reader *reader;
	struct gp_run_queue_line *line; /* may be NULL */
	struct edge edge;
	pid_t thread_id; /* the edge's */
	struct question question;
	int64_t baseline_ns; /* the last answer; negative if there is none */
	int64_t baseline_doubt_ns; /* how late it came */
	int64_t unasked_idle_ns; /* since the last question */

	bool wants_ledger;
	struct gp_ledger_totals totals; /* the edge's thread's, at the edge */
	struct gp_driver_clocks driver_clocks[GP_DRIVER_JOBS];
	int64_t compilers_read_ns; /* 0 until the driver's threads are known */
};

static struct thread_sampler *sampler_of(struct gp_sampler *base) {
	return GP_CONTAINER_OF(base, struct thread_sampler, base);
}

static struct gp_source *thread_create(
	const struct gp_host *host, struct gp_status *status) {
	gp_status_set(status, "the scheduler's figures for the thread");
	struct thread_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	source->is_relayed = host->queue && host->queue->relayed_thread.id != 0;
	return &source->base;
}

static bool thread_list(struct gp_source *source,
	struct gp_catalogue *catalogue, const char *wanted) {
	bool is_relayed =
		GP_CONTAINER_OF(source, struct thread_source, base)->is_relayed;
	for (enum key key = 0; key < KEY_COUNT; key++) {
		/* Only a thread itself can read its faults and its laps. */
		if (is_relayed && key >= KEY_MAJOR_FAULTS && key <= KEY_SLEEP) {
			continue;
		}
		bool is_time = key != KEY_MAJOR_FAULTS;
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = columns[key].name,
				.unit = is_time ? "ms" : "faults",
				.description = columns[key].description,
				.type = is_time ? GP_TYPE_REAL : GP_TYPE_COUNT,
				.scope = GP_SCOPE_PROCESS,
				.attribution = GP_ATTRIBUTION_CLOCK,
				.presets = GP_PRESETS_CHEAP,
				.key = key,
			});
	}
	return true;
}

static struct gp_sampler *thread_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *queue) {
	struct thread_sampler *sampler = calloc(1, sizeof(*sampler));
	if (!sampler) {
		return NULL;
	}
	for (enum key key = 0; key < KEY_COUNT; key++) {
		sampler->cells[key] = -1;
	}
	for (size_t i = 0; i < request->input_count; i++) {
		enum key key = (enum key)request->inputs[i].counter->key;
		sampler->cells[key] = (ptrdiff_t)request->inputs[i].cell;
		sampler->wants_ledger |=
			key >= KEY_GAME_CPU && key <= KEY_SLEEP;
	}
	sampler->relayed = &queue->relayed_thread;
	sampler->reader =
		&GP_CONTAINER_OF(source, struct thread_source, base)->reader;
	sampler->line = gp_run_queue_claim(sampler->reader);
	return &sampler->base;
}

static inline void set(const struct thread_sampler *sampler,
	struct gp_frame *frame, enum key key, struct gp_value value) {
	if (sampler->cells[key] >= 0) {
		gp_frame_set(frame, (size_t)sampler->cells[key], value);
	}
}

static inline void set_time(const struct thread_sampler *sampler,
	struct gp_frame *frame, enum key key, int64_t ns) {
	set(sampler, frame, key,
		(struct gp_value){.kind = GP_VALUE_REAL,
			.real = gp_ns_to_ms(ns > 0 ? ns : 0)});
}

static void split_idle(const struct thread_sampler *sampler,
	struct gp_frame *frame, int64_t idle_ns, int64_t waited_ns) {
	waited_ns = waited_ns < idle_ns ? waited_ns : idle_ns;
	set_time(sampler, frame, KEY_CORE_WAIT, waited_ns);
	set_time(sampler, frame, KEY_BLOCKED, idle_ns - waited_ns);
}

static bool thread_collect(struct gp_sampler *base) {
	struct thread_sampler *sampler = sampler_of(base);
	struct question *question = &sampler->question;
	if (!question->open || gp_run_queue_is_busy(sampler->line)) {
		return question->frame != NULL;
	}
	struct gp_run_queue_reading answer = sampler->line->answer;
	int64_t late_ns = answer.read_ns - question->asked_ns;
	int64_t doubt_ns = question->doubt_ns + late_ns;
	int64_t waited_ns = answer.waited_ns - sampler->baseline_ns;
	if (question->frame) {
		if (sampler->baseline_ns >= 0 && waited_ns >= 0 &&
			(doubt_ns <= TOLERANCE_NS ||
				doubt_ns * TOLERANCE_DIVISOR <=
					question->idle_ns)) {
			split_idle(sampler, question->frame, question->idle_ns,
				waited_ns);
		}
		gp_frame_release(question->frame);
	}
	sampler->baseline_ns = answer.waited_ns;
	sampler->baseline_doubt_ns = late_ns;
	*question = (struct question){0};
	return false;
}

/* `frame` is NULL if it needs no answer. */
static void ask(struct thread_sampler *sampler, struct gp_frame *frame,
	int64_t idle_ns) {
	int64_t earlier_idle_ns = sampler->unasked_idle_ns;
	sampler->unasked_idle_ns += idle_ns;
	if (sampler->unasked_idle_ns < LEAST_IDLE_NS || !sampler->line ||
		gp_run_queue_is_busy(sampler->line) || sampler->question.open) {
		return;
	}
	sampler->question = (struct question){
		.open = true,
		.frame = frame,
		.asked_ns = sampler->edge.at_ns,
		.idle_ns = idle_ns,
		.doubt_ns = earlier_idle_ns + sampler->baseline_doubt_ns,
	};
	sampler->unasked_idle_ns = 0;
	if (frame) {
		gp_frame_hold(frame);
	}
	gp_run_queue_ask(sampler->reader, sampler->line, sampler->thread_id);
}

static struct edge read_edge(const struct gp_frame *frame, bool is_own) {
	struct rusage usage;
	bool counted = is_own && getrusage(RUSAGE_THREAD, &usage) == 0;
	return (struct edge){
		.thread = frame->thread,
		.at_ns = frame->swap_returned_ns,
		.cpu_ns = frame->thread_cpu_ns,
		.times_blocked = counted ? usage.ru_nvcsw : -1,
		.major_faults = counted ? usage.ru_majflt : -1,
	};
}

/* NULL unless the calling thread is taking laps. */
static struct gp_ledger *running_ledger(void) {
	struct gp_tally *tally = gp_thread_tally;
	return tally && tally->ledger.lap_ns != 0 ? &tally->ledger : NULL;
}

static void thread_end(struct gp_sampler *base, struct gp_frame *frame) {
	struct gp_ledger *ledger = running_ledger();
	if (frame && ledger) {
		gp_ledger_lap(ledger,
			(struct gp_lap_end){.ns = frame->swap_called_ns,
				.cpu_ns = frame->called_cpu_ns},
			GP_PLACE_GAME, 0);
	}
}

/* What gpuprof itself has run for is neither the game's nor the driver's. */
static void thread_presenting(struct gp_sampler *base, struct gp_frame *frame) {
	struct gp_ledger *ledger = running_ledger();
	int64_t now_ns = frame->presenting_ns;
	if (ledger) {
		/* `thread_end` may have counted another sampler's wait. */
		if (now_ns - frame->swap_called_ns >= GP_LAP_CALL_NS) {
			ledger->times_blocked = -1;
		}
		gp_ledger_end_call(ledger, now_ns, GP_PLACE_OVERLAY,
			now_ns - frame->swap_called_ns);
	}
}

static void set_places(const struct thread_sampler *sampler,
	struct gp_frame *frame, const struct gp_ledger_totals *end) {
	const struct gp_ledger_totals *start = &sampler->totals;
	int64_t draw_ns = gp_work_ticks_to_ns(
		frame->swap_returned_ns, end->draw_ticks - start->draw_ticks);
	int64_t game_ns = frame->swap_returned_ns - frame->started_ns - draw_ns;
	int64_t running_ns[GP_PLACE_COUNT];
#pragma GCC unroll 8
	for (enum gp_place place = 0; place < GP_PLACE_COUNT; place++) {
		int64_t call_ns = end->call_ns[place] - start->call_ns[place];
		running_ns[place] =
			call_ns - (end->idle_ns[place] - start->idle_ns[place]);
		game_ns -= call_ns;
	}
	game_ns += running_ns[GP_PLACE_GAME];
	draw_ns += running_ns[GP_PLACE_DRAW];
	/* Waits that do not fit between the calls were inside them. */
	int64_t sleep_ns = end->sleep_ns - start->sleep_ns;
	int64_t inside_ns = game_ns < 0 ? -game_ns : 0;
	int64_t short_waits_ns = inside_ns < sleep_ns ? inside_ns : sleep_ns;
	int64_t in_draws_ns = inside_ns < draw_ns ? inside_ns : draw_ns;
	set_time(sampler, frame, KEY_GAME_CPU, game_ns);
	set_time(sampler, frame, KEY_DRAW_CPU, draw_ns - in_draws_ns);
	set_time(sampler, frame, KEY_SLOW_DRAW,
		end->slow_draw_ns - start->slow_draw_ns);
	set_time(sampler, frame, KEY_UPLOAD_CPU,
		running_ns[GP_PLACE_UPLOAD] - (inside_ns - in_draws_ns));
	set_time(sampler, frame, KEY_DRIVER_WAIT,
		end->driver_wait_ns - start->driver_wait_ns + short_waits_ns);
	set_time(sampler, frame, KEY_SLEEP, sleep_ns - short_waits_ns);
}

/* Ends the swap's lap, which also starts the thread's first. */
static void read_ledger(
	struct thread_sampler *sampler, struct gp_frame *frame, bool whole) {
	struct gp_tally *tally = gp_tally_get();
	if (!tally) {
		return;
	}
	struct gp_ledger *ledger = &tally->ledger;
	const struct edge *edge = &sampler->edge;
	int64_t swap_ns = edge->at_ns - frame->presenting_ns;
	whole &= ledger->lap_ns != 0 && edge->cpu_ns >= 0;
	ledger->totals.call_ns[GP_PLACE_DRAW] += swap_ns;
	gp_ledger_lap(ledger,
		(struct gp_lap_end){.ns = edge->at_ns,
			.cpu_ns = edge->cpu_ns,
			.times_blocked = edge->times_blocked},
		GP_PLACE_DRAW, swap_ns);
	if (whole) {
		set_places(sampler, frame, &ledger->totals);
	}
	sampler->totals = ledger->totals;
}

static void read_driver_threads(
	struct thread_sampler *sampler, struct gp_frame *frame, bool whole) {
	const struct gp_driver_threads *threads =
		&sampler->reader->driver_threads;
	if (!threads->is_mesa) {
		return;
	}
	whole &= sampler->compilers_read_ns != 0;
	bool compilers_due = !whole ||
		frame->swap_returned_ns - sampler->compilers_read_ns >=
			COMPILER_PERIOD_NS;
	if (compilers_due) {
		sampler->compilers_read_ns = frame->swap_returned_ns;
	}
#pragma GCC unroll 2
	for (enum gp_driver_job job = 0; job < GP_DRIVER_JOBS; job++) {
		enum key key = job == GP_DRIVER_COMMANDS ? KEY_DRIVER_THREADS
							 : KEY_COMPILER_THREADS;
		if (sampler->cells[key] >= 0 &&
			(job == GP_DRIVER_COMMANDS || compilers_due)) {
			int64_t ns = gp_driver_threads_read(
				threads, job, &sampler->driver_clocks[job]);
			if (whole) {
				set_time(sampler, frame, key, ns);
			}
		}
	}
}

static void thread_swapped(struct gp_sampler *base, struct gp_frame *frame) {
	struct thread_sampler *sampler = sampler_of(base);
	pid_t relayed = sampler->relayed->id;
	struct edge start = sampler->edge, end = read_edge(frame, relayed == 0);
	sampler->edge = end;
	thread_collect(base);
	bool whole =
		start.thread == end.thread && start.at_ns == frame->started_ns;
	if (sampler->wants_ledger && relayed == 0) {
		read_ledger(sampler, frame, whole);
	}
	read_driver_threads(sampler, frame, whole);
	if (!whole) {
		sampler->thread_id =
			relayed != 0 ? relayed : (pid_t)syscall(SYS_gettid);
		/* So much doubt that the next answer is only a baseline. */
		sampler->unasked_idle_ns = end.at_ns;
		ask(sampler, NULL, 0);
		return;
	}
	bool counted = start.major_faults >= 0 && end.major_faults >= 0;
	if (counted) {
		set(sampler, frame, KEY_MAJOR_FAULTS,
			gp_value_count((uint64_t)(end.major_faults -
				start.major_faults)));
	}
	if (start.cpu_ns < 0 || end.cpu_ns < 0) {
		return;
	}
	int64_t idle_ns = end.at_ns - start.at_ns - (end.cpu_ns - start.cpu_ns);
	idle_ns = idle_ns > 0 ? idle_ns : 0;
	bool blocked = !counted || end.times_blocked != start.times_blocked;
	if (!blocked) {
		split_idle(sampler, frame, idle_ns, idle_ns);
	}
	ask(sampler, blocked ? frame : NULL, idle_ns);
}

static void thread_close(struct gp_sampler *base) {
	struct thread_sampler *sampler = sampler_of(base);
	if (sampler->question.frame) {
		gp_frame_release(sampler->question.frame);
	}
	if (sampler->line) {
		gp_run_queue_release(sampler->line);
	}
	free(sampler);
}

const struct gp_source_impl gp_thread_source = {
	.name = "thread",
	.any_gpu = true,
	.create = thread_create,
	.list = thread_list,
	.open = thread_open,
	.end = thread_end,
	.presenting = thread_presenting,
	.swapped = thread_swapped,
	.collect = thread_collect,
	.close = thread_close,
};
