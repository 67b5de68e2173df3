/* How often the whole verdict is right, on runs made up from a fixed seed. */
#include "cli/common/capture/order.h"
#include "cli/common/memory.h"
#include "cli/compare/comparison.h"
#include "tests/report/commands.h"
#include "tests/support/random.h"

#define FRAMES 1800
#define POOL 240
#define TRIALS 2000
#define RUNS_MAX 3

static double normal(void) {
	double radius = sqrt(-2 * log(1 - drand48()));
	return radius * cos(2 * M_PI * drand48());
}

/*
 * Half a minute at about 60 fps, after a loading frame. The scene's cost swings
 * by 10%, alike in each run. On it lie a noise for the whole run, a drift
 * of 2% that lasts about 20 frames, a jitter of 4%, and some three hitches.
 */
static void play(double *frame_ms, double slowdown, double noise) {
	double level = 16 * slowdown * (1 + noise * normal());
	double drift = normal();
	for (int i = 0; i < FRAMES; i++) {
		drift = 0.95 * drift + sqrt(1 - 0.95 * 0.95) * normal();
		frame_ms[i] = level * (1 + 0.1 * sin(i / 100.0)) *
			exp(0.02 * drift + 0.04 * normal());
		frame_ms[i] += random_below(600) == 0 ? 15 + 60 * drand48() : 0;
	}
	frame_ms[0] = 300 + 600 * drand48();
}

static void simulate(struct gp_run *run, double slowdown, double noise) {
	struct gp_capture *capture = gp_alloc(1, sizeof(*capture));
	capture->path = strdup("run");
	capture->row_count = FRAMES;
	for (const char *const *name =
			LIST("frame", "surface", "time_s", "frame_ms");
		*name; name++) {
		gp_capture_add_column(capture, *name, "");
		capture->columns[capture->column_count - 1].plain =
			gp_alloc(FRAMES, sizeof(double));
	}
	for (int i = 0; i < FRAMES; i++) {
		capture->columns[GP_COLUMN_FRAME].plain[i] = i + 1;
	}
	play(gp_capture_frame_ms(capture), slowdown, noise);
	capture->timeline.count = FRAMES;
	struct gp_span span = gp_span_of_surface(
		capture, &capture->timeline, &GP_SPAN_REQUEST_ALL);
	gp_run_init(run, &span);
	gp_capture_destroy(capture);
}

static struct gp_run *simulate_pool(double slowdown, double noise) {
	struct gp_run *pool = gp_alloc(POOL, sizeof(*pool));
	for (int i = 0; i < POOL; i++) {
		simulate(&pool[i], slowdown, noise);
	}
	return pool;
}

static struct gp_side draw(
	const struct gp_run *pool, struct gp_run *runs, int count) {
	int first = random_below(POOL),
	    step = 1 + random_below(POOL / RUNS_MAX - 1);
	for (int i = 0; i < count; i++) {
		runs[i] = pool[(first + i * step) % POOL];
	}
	return (struct gp_side){.runs = runs, .run_count = count};
}

struct shares {
	double slower, faster;
};

static struct shares try(
	const struct gp_run *before, const struct gp_run *after, int count) {
	static struct gp_run runs[2][RUNS_MAX];
	struct shares shares = {0};
	for (int trial = 0; trial < TRIALS; trial++) {
		struct gp_comparison comparison = {0};
		comparison.before = draw(before, runs[0], count);
		comparison.after = draw(after, runs[1], count);
		gp_comparison_init(&comparison);
		shares.slower += comparison.verdict == GP_CONCLUSION_SLOWER
			? 1.0 / TRIALS
			: 0;
		shares.faster += comparison.verdict == GP_CONCLUSION_FASTER
			? 1.0 / TRIALS
			: 0;
		gp_comparison_finish(&comparison);
	}
	cr_log_info("%d a side: %.1f%% slower, %.1f%% faster", count,
		100 * shares.slower, 100 * shares.faster);
	return shares;
}

Test(simulation, equal_runs_are_seldom_different_and_a_slowdown_is_caught) {
	srand48(1);
	struct gp_run *before = simulate_pool(1, 0.01);
	struct gp_run *equal = simulate_pool(1, 0.01);
	for (int count = 1; count <= RUNS_MAX; count++) {
		struct shares shares = try(before, equal, count);
		cr_expect_leq(shares.slower + shares.faster, 0.05, "%d a side",
			count);
	}
	cr_expect_geq(try(before, simulate_pool(1.05, 0.01), 3).slower, 0.9);

	/* Several runs show their noise, however large it is. */
	before = simulate_pool(1, 0.04);
	struct shares shares = try(before, simulate_pool(1, 0.04), 3);
	cr_expect_leq(shares.slower + shares.faster, 0.05);
}
