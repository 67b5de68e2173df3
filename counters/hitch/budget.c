#include <math.h>

#include "counters/hitch/budget.h"

/* A slow copy into fresh memory: what the size of an upload can explain. */
#define UPLOAD_BYTES_PER_MS 1e6
/* One that converts its pixels takes up to this many times as long. */
#define SLOWEST_UPLOAD 10
/* No compile is quicker than this. */
#define LEAST_COMPILE_MS 2.0
/* Shader calls that take this many times the usual are no mere polling. */
#define COMPILE_CALL_RISE 10

/* Shares of a frame. */
#define SATURATED 0.8 /* a GPU this busy holds the game back */
#define HELD 0.25 /* a wait that is the limit where little else is known */
#define SLACK 0.1 /* a wait that shows the game could have been quicker */

/* How long the fading sums remember, and how much of that must be filled. */
#define WINDOW_MS 250.0
#define LEAST_WINDOW_MS 100.0

/* A frame's time while it is being divided. */
struct division {
	const double *value;
	struct gp_history *history;
	double *ms;
	double frame_ms;
	double wait_ms; /* blocked in the driver, for a reason not yet found */
	double display_bound_ms; /* the part of that outside upload calls */
	double shader_calls_ms;
	double work_growth; /* of the drawing asked for; at least 1 */
	double copy_ms; /* what unusual uploads would take */
	bool first_draws_compiled; /* and so left nothing for later */
	bool first_draws_queued;
	bool gpu_saturated;
	bool software;
};

/* Each of these ignores an unknown `a`, so `positive` turns it into 0. */
static double least(double a, double b) {
	return a < b ? a : b;
}

static double most(double a, double b) {
	return a > b ? a : b;
}

static double positive(double a) {
	return most(a, 0);
}

/* Takes up to `wanted` from a time, and returns what it got. */
static double take(double *from, double wanted) {
	double taken = least(positive(wanted), *from);
	*from -= taken;
	return taken;
}

static double own_ms(
	const double *value, enum gp_fact all, enum gp_fact background) {
	return positive(value[all] - positive(value[background]));
}

/* Takes the waits for a core that hide in other waits, evenly from each. */
static void take_core_waits(struct division *division, double *shader_ms) {
	double *ms = division->ms;
	double all_ms = division->wait_ms + ms[GP_PART_SLEEP] +
		ms[GP_PART_SYNC] + *shader_ms;
	double hidden_ms =
		least(positive(division->value[GP_FACT_CORE_WAIT_MS] -
			      ms[GP_PART_CORE]),
			all_ms);
	if (hidden_ms > 0) {
		double kept = 1 - hidden_ms / all_ms;
		division->wait_ms *= kept;
		ms[GP_PART_SLEEP] *= kept;
		ms[GP_PART_SYNC] *= kept;
		*shader_ms *= kept;
		ms[GP_PART_CORE] += hidden_ms;
	}
}

/* From the columns that say where the thread ran and where it was blocked. */
static void divide_measured(struct division *division) {
	const double *value = division->value;
	double *ms = division->ms, left_ms = division->frame_ms;
	ms[GP_PART_GAME] = take(&left_ms, value[GP_FACT_GAME_CPU_MS]);
	ms[GP_PART_DRAW] = take(&left_ms, value[GP_FACT_DRAW_CPU_MS]);
	ms[GP_PART_UPLOAD] = take(&left_ms, value[GP_FACT_UPLOAD_CPU_MS]);
	ms[GP_PART_SLEEP] = take(&left_ms, value[GP_FACT_SLEEP_MS]);
	division->wait_ms = take(&left_ms, value[GP_FACT_DRIVER_WAIT_MS]);
	ms[GP_PART_SHADER] = take(&left_ms, division->shader_calls_ms);
	ms[GP_PART_SYNC] = take(&left_ms,
		own_ms(value, GP_FACT_SYNC_MS, GP_FACT_SYNC_BACKGROUND_MS));
	/* The rest is gpuprof's own work, and times when the core was taken. */
	double core_ms = value[GP_FACT_CORE_WAIT_MS];
	ms[GP_PART_CORE] = take(&left_ms, isnan(core_ms) ? left_ms : core_ms);
	ms[GP_PART_UNKNOWN] = left_ms;
	take_core_waits(division, &ms[GP_PART_SHADER]);
}

/* From fewer columns, in which draws are part of the game's code. */
static void divide_roughly(struct division *division) {
	const double *value = division->value;
	double *ms = division->ms, left_ms = division->frame_ms;
	/* A translator swaps beside the game, which waits only if idle. */
	double relayed_ms = value[GP_FACT_TRANSLATOR_WAIT_MS];
	division->wait_ms =
		take(&left_ms, isnan(relayed_ms) ? value[GP_FACT_SWAP_MS] : 0);
	ms[GP_PART_SYNC] = take(&left_ms,
		own_ms(value, GP_FACT_SYNC_MS, GP_FACT_SYNC_BACKGROUND_MS));
	double shader_ms = take(&left_ms,
		division->shader_calls_ms +
			positive(value[GP_FACT_FIRST_DRAW_MS]));
	double upload_ms = take(&left_ms,
		own_ms(value, GP_FACT_UPLOAD_MS, GP_FACT_UPLOAD_BACKGROUND_MS));
	double cpu_ms = value[GP_FACT_CPU_MS];
	if (isnan(cpu_ms)) {
		ms[GP_PART_SHADER] = shader_ms;
		ms[GP_PART_UPLOAD] = upload_ms;
		ms[GP_PART_UNKNOWN] = left_ms;
		return;
	}
	cpu_ms = positive(cpu_ms);
	ms[GP_PART_SHADER] = take(&cpu_ms, shader_ms);
	ms[GP_PART_UPLOAD] = take(&cpu_ms, upload_ms);
	ms[GP_PART_GAME] = take(&left_ms, cpu_ms);
	division->wait_ms += take(&left_ms, relayed_ms);
	ms[GP_PART_SLEEP] = left_ms;
	division->wait_ms += upload_ms - ms[GP_PART_UPLOAD];
	shader_ms -= ms[GP_PART_SHADER];
	take_core_waits(division, &shader_ms);
	ms[GP_PART_SHADER] += shader_ms;
}

/* It falls quickly, and rises by a tenth and `step` at most. */
static void follow(double *usual, double value, double step) {
	if (value < *usual) {
		*usual += (positive(value) - *usual) / 4;
	} else if (value > *usual) {
		*usual = least(value, *usual * 1.1 + step);
	}
}

static double growth(double value, double usual) {
	return value > usual ? value / (usual + 1) : 1;
}

/* Driver time that more drawing does not explain, if there is much of it. */
static double surplus(
	const struct division *division, double ms, double usual_ms) {
	double expected_ms = usual_ms * division->work_growth;
	return ms > 2 * expected_ms + LEAST_COMPILE_MS ? ms - expected_ms : 0;
}

/* A large upload explains surplus work, or else it was a compile. */
static void charge_surplus(struct division *division, double ms) {
	bool copied = 2 * division->copy_ms > ms;
	division->ms[copied ? GP_PART_UPLOAD : GP_PART_SHADER] += ms;
}

/* Work on the render thread that is not what its place suggests. */
static void find_hidden_work(struct division *division, double usual_draw_ms) {
	const double *value = division->value;
	const struct gp_history *history = division->history;
	double *ms = division->ms;
	double compile_ms =
		least(value[GP_FACT_FIRST_DRAW_MS], ms[GP_PART_DRAW]);
	compile_ms = value[GP_FACT_FIRST_DRAW_MS] > 0 ? compile_ms : 0;
	compile_ms = most(
		compile_ms, surplus(division, ms[GP_PART_DRAW], usual_draw_ms));
	ms[GP_PART_SHADER] += take(&ms[GP_PART_DRAW],
		least(positive(value[GP_FACT_SLOW_DRAW_MS]), compile_ms));

	/* The game fills a mapped buffer outside any call. */
	double extra_ms = ms[GP_PART_GAME] - history->usual.game_ms;
	if (division->copy_ms > 0 && extra_ms > 0) {
		ms[GP_PART_UPLOAD] += take(
			&ms[GP_PART_GAME], least(extra_ms, division->copy_ms));
	}
	/* Where draws are not timed, one compiling draw speaks for the rest. */
	if (isnan(value[GP_FACT_DRAW_CPU_MS]) &&
		value[GP_FACT_PROGRAMS_FIRST_USED] > 0 &&
		!(value[GP_FACT_FIRST_DRAW_MS] < LEAST_COMPILE_MS)) {
		ms[GP_PART_SHADER] += take(&ms[GP_PART_GAME],
			ms[GP_PART_GAME] - history->usual.game_ms);
	}
}

/*
 * A threaded driver queues a first draw, and carries it out in the next call
 * that needs its result, which then runs for longer than it has reason to.
 */
static void find_queued_compiles(struct division *division) {
	const double *value = division->value;
	double *ms = division->ms;
	double in_sync_ms = value[GP_FACT_CPU_MS] - value[GP_FACT_GAME_CPU_MS] -
		value[GP_FACT_DRAW_CPU_MS] - value[GP_FACT_UPLOAD_CPU_MS] -
		division->shader_calls_ms;
	double in_uploads_ms = ms[GP_PART_UPLOAD] -
		SLOWEST_UPLOAD * positive(value[GP_FACT_UPLOAD_BYTES]) /
			UPLOAD_BYTES_PER_MS;
	if (in_sync_ms >= LEAST_COMPILE_MS) {
		ms[GP_PART_SHADER] += take(&ms[GP_PART_SYNC], in_sync_ms);
	}
	if (in_uploads_ms >= LEAST_COMPILE_MS) {
		ms[GP_PART_SHADER] += take(&ms[GP_PART_UPLOAD], in_uploads_ms);
	}
}

static double all_waits_ms(const struct division *division) {
	return division->wait_ms + division->ms[GP_PART_SYNC] +
		division->ms[GP_PART_SLEEP];
}

/* Any call may wait for the driver's threads, even one that is not hooked. */
static double take_waits(struct division *division, double wanted_ms) {
	double ms = take(&division->wait_ms, wanted_ms);
	ms += take(&division->ms[GP_PART_SYNC], wanted_ms - ms);
	return ms + take(&division->ms[GP_PART_SLEEP], wanted_ms - ms);
}

/* The part of the waiting in which the driver's own threads were at work. */
static void find_thread_waits(struct division *division) {
	const double *value = division->value;
	const struct gp_history *history = division->history;
	double *ms = division->ms;
	double threads_ms = value[GP_FACT_DRIVER_THREADS_MS];
	double surplus_ms =
		surplus(division, threads_ms, history->usual.threads_ms);
	/* They queue for a core as the render thread does. */
	double crowding = 1 + history->core_wait_ms / (history->running_ms + 1);
	double compile_ms = crowding *
		(surplus_ms + positive(value[GP_FACT_COMPILER_THREADS_MS]));
	double alongside_ms = ms[GP_PART_GAME] + ms[GP_PART_DRAW] +
		ms[GP_PART_SHADER] + ms[GP_PART_UPLOAD];
	charge_surplus(division,
		take_waits(division,
			least(compile_ms,
				all_waits_ms(division) -
					history->usual.wait_ms)));
	ms[GP_PART_DRAW] +=
		take_waits(division, threads_ms - surplus_ms - alongside_ms);
}

/* Without those threads' times, a long wait after new shaders is theirs. */
static void infer_thread_waits(struct division *division) {
	const double *value = division->value;
	struct gp_history *history = division->history;
	bool compiling = division->first_draws_queued ||
		history->compile_pending ||
		(!division->first_draws_compiled &&
			division->shader_calls_ms >
				COMPILE_CALL_RISE * history->usual.shader_ms);
	double extra_ms = all_waits_ms(division) - history->usual.wait_ms;
	bool late = extra_ms > most(history->usual.wait_ms, LEAST_COMPILE_MS);
	history->compile_pending = division->first_draws_queued && !late;
	if (late && (compiling || 2 * division->copy_ms > extra_ms)) {
		double gpu_ms = most(value[GP_FACT_GPU_MS],
			positive(value[GP_FACT_GPU_BUSY_MS]));
		charge_surplus(
			division, take_waits(division, extra_ms - gpu_ms));
	}
}

/* The kernel's busy time is right only over several frames. */
static double smooth_busy_ms(struct division *division, double kept) {
	struct gp_history *history = division->history;
	double busy_ms = division->value[GP_FACT_GPU_BUSY_MS];
	if (isnan(busy_ms)) {
		return NAN;
	}
	history->busy_ms = kept * history->busy_ms + busy_ms;
	history->busy_frame_ms =
		kept * history->busy_frame_ms + division->frame_ms;
	return history->busy_frame_ms >= LEAST_WINDOW_MS
		? division->frame_ms * history->busy_ms / history->busy_frame_ms
		: NAN;
}

/* How long the GPU can have kept the thread waiting. Infinite if unknown. */
static double gpu_hold_ms(struct division *division, double busy_ms) {
	const double *value = division->value;
	struct gp_history *history = division->history;
	double frame_ms = division->frame_ms;
	double latency_ms = value[GP_FACT_GPU_LATENCY_MS];
	double work_ms = value[GP_FACT_GPU_MS];
	division->gpu_saturated =
		(isnan(busy_ms) ? work_ms : busy_ms) >= SATURATED * frame_ms;
	if (isnan(work_ms) && !(latency_ms > 2 * history->frame_ms)) {
		work_ms = isnan(latency_ms) ? value[GP_FACT_GPU_BUSY_MS]
					    : busy_ms;
	}
	/* Drivers queue frames, so earlier work can hold this one up. */
	work_ms += history->backlog_ms;
	double finish_ms =
		isnan(latency_ms) ? NAN : most(latency_ms, history->due_ms);
	history->backlog_ms = positive(work_ms - frame_ms) * 0.9;
	history->due_ms = most(latency_ms - positive(value[GP_FACT_SWAP_MS]),
		positive(history->due_ms - frame_ms));
	if (division->gpu_saturated && !(work_ms < SATURATED * frame_ms / 2)) {
		return frame_ms;
	}
	/* In software a draw waits for earlier ones, before latency counts. */
	if (division->software) {
		finish_ms +=
			positive(division->wait_ms - value[GP_FACT_SWAP_MS]);
	}
	/* Work that outlasts all else in the frame was waited for somewhere. */
	double overrun_ms = work_ms - (frame_ms - division->wait_ms);
	finish_ms = overrun_ms > finish_ms ? overrun_ms : finish_ms;
	return least(work_ms, least(finish_ms, INFINITY));
}

/* What is left is the display's. Returns whether the GPU's time is known. */
static bool find_gpu_waits(struct division *division, double busy_ms) {
	const double *value = division->value;
	double *ms = division->ms;
	double hold_ms = gpu_hold_ms(division, busy_ms);
	if (hold_ms < INFINITY) {
		ms[GP_PART_GPU] = take(&division->wait_ms, hold_ms);
	}
	ms[GP_PART_DISPLAY] =
		take(&division->wait_ms, division->display_bound_ms);
	ms[GP_PART_UPLOAD] += division->wait_ms;
	/* A driver's thread passes its waits on to unhooked calls. */
	if (value[GP_FACT_DRIVER_THREADS_MS] > 0) {
		double awake_ms = division->frame_ms - ms[GP_PART_SLEEP];
		ms[GP_PART_GPU] += take(&ms[GP_PART_SLEEP],
			least(busy_ms, value[GP_FACT_GPU_MS]) - awake_ms);
	}
	return hold_ms < INFINITY;
}

/* A limiter that sleeps after the swap evens out the times that it wakes. */
static void follow_pace(const struct division *division) {
	struct gp_history *history = division->history;
	double frame_ms = division->frame_ms;
	double sleep_ms = division->ms[GP_PART_SLEEP];
	double wake_period_ms =
		history->frame_ms - history->sleep_ms + sleep_ms;
	/* One that sleeps in whole milliseconds is out by one. */
	double tolerance_ms =
		least(most(1.2, frame_ms * 0.05), frame_ms * 0.15);
	double change_ms = fabs(frame_ms - history->frame_ms);
	bool uneven = least(change_ms,
			      fabs(wake_period_ms - history->wake_period_ms)) >
		tolerance_ms + division->ms[GP_PART_CORE];
	history->uneven_share +=
		((uneven ? 1 : 0) - history->uneven_share) / 16;
	history->sleepless_share += ((sleep_ms < SLACK * frame_ms ? 1 : 0) -
					    history->sleepless_share) /
		16;
	history->frame_ms = frame_ms;
	history->sleep_ms = sleep_ms;
	history->wake_period_ms = wake_period_ms;
	double off_ms = frame_ms - history->pace_ms;
	if (change_ms <= tolerance_ms && fabs(off_ms) > frame_ms / 3) {
		history->pace_ms = frame_ms;
	} else if (fabs(off_ms) < history->pace_ms) {
		history->pace_ms += off_ms / 32;
	}
}

/* A limiter that catches up after a late frame keeps only the mean steady. */
static bool is_common_rate(double pace_ms) {
	for (int fps = 30; fps <= 120; fps += 30) {
		if (fabs(pace_ms * fps - 1000) < 20) {
			return true;
		}
	}
	return false;
}

/*
 * A sleep may be a wait for a driver's thread that the GPU holds up. Where it
 * may also be a wait inside a draw, an even pace is not evidence enough.
 */
static bool is_capped(const struct division *division, bool even) {
	const double *value = division->value;
	bool is_threaded = value[GP_FACT_DRIVER_THREADS_MS] > 0;
	if (division->gpu_saturated && is_threaded) {
		return false;
	}
	/* A limiter sleeps in most frames, not now and then. */
	bool is_habit = division->history->sleepless_share < 0.5 ||
		(!is_threaded &&
			division->ms[GP_PART_SLEEP] >=
				HELD * division->frame_ms);
	return (even && is_habit && !isnan(value[GP_FACT_SLEEP_MS])) ||
		is_common_rate(division->history->pace_ms);
}

static enum gp_limit doubt(struct gp_budget *budget, enum gp_doubt reason) {
	budget->doubt = reason;
	return GP_LIMIT_UNKNOWN;
}

static enum gp_limit find_limit(const struct division *division, bool knows_gpu,
	struct gp_budget *budget) {
	const double *ms = budget->ms;
	double frame_ms = division->frame_ms, slack_ms = SLACK * frame_ms;
	double gpu_ms = ms[GP_PART_GPU] + ms[GP_PART_SYNC];
	double display_ms = ms[GP_PART_DISPLAY], sleep_ms = ms[GP_PART_SLEEP];
	double driver_ms =
		ms[GP_PART_DRAW] + ms[GP_PART_SHADER] + ms[GP_PART_UPLOAD];
	double cpu_ms = ms[GP_PART_GAME] + driver_ms;
	bool even = division->history->uneven_share < 0.5;
	if (sleep_ms >= slack_ms && sleep_ms > display_ms &&
		is_capped(division, even)) {
		return GP_LIMIT_CAP;
	}
	if (division->gpu_saturated && gpu_ms >= slack_ms) {
		return GP_LIMIT_GPU;
	}
	if (ms[GP_PART_UNKNOWN] > 0 && cpu_ms == 0 &&
		gpu_ms + display_ms < HELD * frame_ms) {
		return doubt(budget, GP_DOUBT_NO_CPU_TIME);
	}
	if (ms[GP_PART_CORE] > frame_ms / 2) {
		return doubt(budget, GP_DOUBT_CROWDED);
	}
	double largest_ms =
		most(most(cpu_ms, gpu_ms), most(display_ms, sleep_ms));
	if (display_ms == largest_ms ||
		(even && display_ms - ms[GP_PART_CORE] >= HELD * frame_ms)) {
		return knows_gpu ? GP_LIMIT_PRESENT
				 : doubt(budget, GP_DOUBT_NO_GPU_TIME);
	}
	if (gpu_ms == largest_ms) {
		return GP_LIMIT_GPU;
	}
	if (sleep_ms == largest_ms) {
		return doubt(budget, GP_DOUBT_BLOCKED);
	}
	return driver_ms > ms[GP_PART_GAME] ? GP_LIMIT_DRIVER : GP_LIMIT_CPU;
}

static void compare_with_usual(struct division *division) {
	const double *value = division->value;
	const struct gp_history *history = division->history;
	division->work_growth = most(
		most(growth(value[GP_FACT_DRAW_CALLS], history->usual.draws),
			growth(value[GP_FACT_VERTICES],
				history->usual.vertices)),
		1);
	double programs = value[GP_FACT_PROGRAMS_FIRST_USED];
	division->first_draws_compiled = value[GP_FACT_FIRST_DRAW_MS] >=
		LEAST_COMPILE_MS * most(programs, 1);
	division->first_draws_queued =
		programs > 0 && !division->first_draws_compiled;
	if (!(value[GP_FACT_UPLOAD_BACKGROUND_MS] > 0)) {
		double bytes = value[GP_FACT_UPLOAD_BYTES] -
			history->usual.upload_bytes;
		division->copy_ms = positive(bytes * (1 / UPLOAD_BYTES_PER_MS) -
			division->ms[GP_PART_UPLOAD]);
	}
}

/* The first frame sets what is usual, and later ones move it. */
static void follow_usual(
	const struct division *division, struct gp_history *history) {
	const double *value = division->value;
	double first = history->frame_ms > 0 ? 0 : INFINITY;
	follow(&history->usual.game_ms, division->ms[GP_PART_GAME],
		first + 0.1);
	follow(&history->usual.draw_ms, division->ms[GP_PART_DRAW],
		first + 0.1);
	follow(&history->usual.threads_ms, value[GP_FACT_DRIVER_THREADS_MS],
		first + 0.1);
	follow(&history->usual.wait_ms, all_waits_ms(division), first + 0.5);
	follow(&history->usual.shader_ms, division->shader_calls_ms,
		first + 0.001);
	follow(&history->usual.draws, value[GP_FACT_DRAW_CALLS], first + 1);
	follow(&history->usual.vertices, value[GP_FACT_VERTICES], first + 100);
	follow(&history->usual.upload_bytes, value[GP_FACT_UPLOAD_BYTES],
		first + 1e5);
}

void gp_frame_budget(struct gp_history *history, const struct gp_facts *facts,
	struct gp_budget *budget) {
	const double *value = facts->values;
	double frame_ms = value[GP_FACT_FRAME_MS];
	*budget = (struct gp_budget){0};
	if (!(frame_ms > 0)) {
		budget->doubt = GP_DOUBT_NO_CPU_TIME;
		return;
	}
	struct division division = {
		.value = value,
		.history = history,
		.ms = budget->ms,
		.frame_ms = frame_ms,
		.software = facts->software,
		.shader_calls_ms = own_ms(
			value, GP_FACT_SHADER_MS, GP_FACT_SHADER_BACKGROUND_MS),
	};
	if (isnan(value[GP_FACT_GAME_CPU_MS] + value[GP_FACT_DRAW_CPU_MS] +
		    value[GP_FACT_DRIVER_WAIT_MS] + value[GP_FACT_SLEEP_MS])) {
		divide_roughly(&division);
	} else {
		divide_measured(&division);
	}
	double upload_wait_ms =
		own_ms(value, GP_FACT_UPLOAD_MS, GP_FACT_UPLOAD_BACKGROUND_MS) -
		budget->ms[GP_PART_UPLOAD] - budget->ms[GP_PART_CORE];
	division.display_bound_ms = division.wait_ms - positive(upload_wait_ms);
	double kept = WINDOW_MS / (WINDOW_MS + frame_ms);
	history->running_ms =
		kept * history->running_ms + positive(value[GP_FACT_CPU_MS]);
	history->core_wait_ms =
		kept * history->core_wait_ms + budget->ms[GP_PART_CORE];

	compare_with_usual(&division);
	/* Slow draws in the first frame are compiles: none is usual yet. */
	double usual_draw_ms = history->usual.draw_ms;
	follow_usual(&division, history);
	find_hidden_work(&division, usual_draw_ms);
	if (division.first_draws_queued) {
		find_queued_compiles(&division);
	}
	if (isnan(value[GP_FACT_DRIVER_THREADS_MS])) {
		infer_thread_waits(&division);
	} else {
		find_thread_waits(&division);
	}

	double behind_ms = most(history->due_ms, history->backlog_ms);
	bool knows_gpu =
		find_gpu_waits(&division, smooth_busy_ms(&division, kept));
	if (2 * behind_ms > budget->ms[GP_PART_GPU]) {
		budget->gpu_frame = history->gpu_frame;
	}
	if (most(history->due_ms, history->backlog_ms) > behind_ms) {
		history->gpu_frame = facts->frame;
	}

	follow_pace(&division);
	budget->limit = find_limit(&division, knows_gpu, budget);
}
