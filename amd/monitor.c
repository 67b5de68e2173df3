#include <stdlib.h>
#include <string.h>

#include "amd/monitor.h"
#include "amd/radeon.h"
#include "amd/raw.h"
#include "amd/rotation.h"
#include "counters/empty.h"
#include "counters/gl/game.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

#define EXTENSION "GL_AMD_performance_monitor"

struct monitor_source {
	struct gp_source base;
	struct gp_groups groups;
	struct gp_radeon_chip chip;
	/* Where contexts cannot share, the sampler that may have monitors. */
	_Atomic(struct gp_sampler *) owner;
};

static struct monitor_source *source_from(struct gp_source *base) {
	return GP_CONTAINER_OF(base, struct monitor_source, base);
}

static struct gp_source *monitor_create(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_gl *gl = gp_gl_from_queue(host->queue);
	struct gp_groups groups;
	if (!gl) {
		gp_status_set(status,
			host->queue
				? "under Vulkan a few counters come with GPUPROF_VULKAN_COUNTERS=1, and the rest need GL"
				: "there is no GL context");
		return NULL;
	}
	const char *advice = gl->driver.monitor_advice;
	const char *separator = advice[0] != '\0' ? "; " : "";
	if (!gp_groups_init(&groups, gl)) {
		gp_status_set(status,
			"the driver for %.100s lacks " EXTENSION "%s%s",
			gl->renderer, separator, advice);
		return NULL;
	}
	struct monitor_source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	source->groups = groups;
	gp_radeon_chip_init(&source->chip, host);
	if (source->chip.generation) {
		gp_status_set(status, EXTENSION " on %s, a %s Radeon",
			source->chip.name,
			gp_radeon_generation_name(source->chip.generation));
	} else {
		gp_status_set(status,
			EXTENSION " with the driver's own counters%s%s",
			separator, advice);
	}
	return &source->base;
}

/* Never all: each counter has more spellings than any listing shows. */
static bool monitor_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	struct monitor_source *source = source_from(base);
	gp_radeon_list(&source->chip, &source->groups, catalogue, base, wanted);
	gp_raw_list(&source->groups, catalogue, base, wanted);
	gp_radeon_read_shape(&source->chip, &source->groups);
	return false;
}

static bool monitor_knows(const char *name) {
	return strchr(name, '.') || gp_radeon_knows(name);
}

/* Frames that the GPU may fall behind before one goes unmeasured. */
#define MAX_PENDING 8
/* Polls after which a result no longer holds up those behind it. */
#define PATIENT_POLLS 4
#define GIVE_UP_NS (2 * GP_NS_PER_S)
/* Mesa keeps 32 bits of a Radeon's counts: this long at 3 GHz fills them. */
#define WRAP_NS (1400 * GP_NS_PER_MS)
/* Results in a row without a sample, after which monitors are only a cost. */
#define MAX_UNSAMPLED 8

/* So many draws leave Mesa's command buffer far from full. */
#define SAFE_DRAWS 64

/* Selecting counters is costly, so a monitor keeps its turn for good. */
struct monitor {
	/* A frame uses the first. One in passes uses one for each of them. */
	GLuint *names;
	size_t name_count, used;
	bool in_passes;
	const struct gp_turn *turn;
	bool busy; /* it has a result to come, which a Begin would erase */
	int64_t begun_ns;
	bool sized; /* the buffer is known to hold its result */
};

struct pending {
	struct monitor *monitor;
	struct gp_frame *frame;
	unsigned polls;
	bool overtaken; /* a later result has come, so this one never will */
};

struct sampler {
	struct gp_sampler base;
	struct gp_monitor_api api;
	const struct gp_groups *groups;
	const struct gp_radeon_chip *chip;
	const struct gp_request *request;
	const struct gp_gl *gl;
	const struct gp_game_state *game;
	_Atomic(struct gp_sampler *) *owner;

	bool told_of_game, told_of_owner;
	bool planned;
	struct gp_rotation rotation;
	struct monitor *ring;
	size_t ring_size; /* 0 if there is nothing to measure */
	size_t next;
	bool measuring; /* ring[next] is active */
	const struct gp_pass *pass; /* the open one, if this frame has any */
	size_t unflushed_draws;
	size_t broken_frames;
	PFNGLFLUSHPROC flush;
	struct pending pending[MAX_PENDING]; /* the oldest first */
	size_t pending_count;
	unsigned unsampled;

	GLuint *result;
	size_t result_size;
};

static struct sampler *sampler_from(struct gp_sampler *base) {
	return GP_CONTAINER_OF(base, struct sampler, base);
}

static bool reserve_result(struct sampler *sampler, size_t size) {
	if (size > sampler->result_size) {
		GLuint *larger = realloc(sampler->result, size);
		if (!larger) {
			return false;
		}
		sampler->result = larger;
		sampler->result_size = size;
	}
	return true;
}

/* On Intel, one context's monitors make every other context's Begin fail. */
static bool claim_hardware(struct sampler *sampler) {
	struct gp_sampler *nobody = NULL;
	return !sampler->groups->intel ||
		atomic_compare_exchange_strong(
			sampler->owner, &nobody, &sampler->base);
}

static void tell_of_owner(struct sampler *sampler) {
	if (!sampler->told_of_owner) {
		sampler->told_of_owner = true;
		gp_explain_empty(&gp_monitor_source,
			"Intel's hardware counters serve one context at a time; "
			"they stay empty in other contexts' frames until the "
			"first is destroyed");
	}
}

static bool add_name(struct sampler *sampler, struct monitor *monitor) {
	GLuint *names = GP_GROW(monitor->names, monitor->name_count);
	if (!names) {
		return false;
	}
	monitor->names = names;
	GLuint name = gp_turn_create_monitor(monitor->turn, &sampler->api);
	if (name != 0) {
		names[monitor->name_count++] = name;
	}
	return name != 0;
}

static GLuint last_name(const struct monitor *monitor) {
	return monitor->names[monitor->used - 1];
}

/* Planning may begin monitors, so it waits until the game has none active. */
static void make_ring(struct sampler *sampler) {
	if (sampler->planned || sampler->game->active_monitor_count > 0) {
		return;
	}
	if (!claim_hardware(sampler)) {
		tell_of_owner(sampler);
		return;
	}
	sampler->planned = true;
	gp_rotation_init(&sampler->rotation, sampler->request, sampler->groups,
		sampler->chip, &sampler->api, sampler->gl);
	size_t turns = sampler->rotation.count;
	if (turns == 0) {
		return;
	}
	size_t size = (MAX_PENDING + turns - 1) / turns * turns;
	sampler->ring = calloc(size, sizeof(*sampler->ring));
	for (size_t i = 0; sampler->ring && i < size; i++) {
		const struct gp_turn *turn =
			&sampler->rotation.turns[i % turns];
		sampler->ring[i].turn = turn;
		if (!add_name(sampler, &sampler->ring[i]) ||
			!reserve_result(sampler,
				turn->count * GP_RECORD_MAX_WORDS *
					sizeof(GLuint))) {
			free(sampler->ring[i].names);
			return;
		}
		sampler->ring_size++;
	}
}

static struct gp_sampler *monitor_open(struct gp_source *base,
	const struct gp_request *request, struct gp_queue *queue) {
	const struct gp_gl *gl = gp_gl_from_queue(queue);
	struct sampler *sampler = gl ? calloc(1, sizeof(*sampler)) : NULL;
	if (!sampler || !gp_monitor_api_init(&sampler->api, gl)) {
		free(sampler);
		return NULL;
	}
	sampler->groups = &source_from(base)->groups;
	sampler->chip = &source_from(base)->chip;
	sampler->owner = &source_from(base)->owner;
	sampler->request = request;
	sampler->gl = gl;
	sampler->flush = GP_GL_FUNCTION(gl, glFlush);
	sampler->game = gl->game;
	make_ring(sampler);
	return &sampler->base;
}

static void finish_pending(struct sampler *sampler, size_t index) {
	sampler->pending[index].monitor->busy = false;
	gp_frame_release(sampler->pending[index].frame);
	sampler->pending_count--;
	for (size_t i = index; i < sampler->pending_count; i++) {
		sampler->pending[i] = sampler->pending[i + 1];
	}
}

static void read_result(struct sampler *sampler, struct monitor *monitor,
	GLuint name, struct gp_frame *row) {
	/* Mesa writes the whole result, whatever room it is told of. */
	if (!monitor->sized) {
		GLuint size = 0;
		sampler->api.get_data(name, GL_PERFMON_RESULT_SIZE_AMD,
			sizeof(size), &size, NULL);
		monitor->sized = reserve_result(sampler, size);
	}
	GLint written = 0;
	if (monitor->sized) {
		sampler->api.get_data(name, GL_PERFMON_RESULT_AMD,
			(GLsizei)sampler->result_size, sampler->result,
			&written);
	}
	bool sane = written > 0 && (size_t)written <= sampler->result_size;
	if (sampler->groups->radeon &&
		gp_now_ns() - monitor->begun_ns > WRAP_NS) {
		return;
	}
	if (gp_turn_fill(monitor->turn, sampler->result,
		    sane ? (size_t)written / sizeof(GLuint) : 0, row)) {
		sampler->unsampled = 0;
		return;
	}
	sampler->unsampled++;
	gp_explain_empty(&gp_monitor_source,
		"the driver does not sample the hardware counters, so their "
		"cells stay empty (Mesa has this fault on Vega, Raven and "
		"Renoir after 25.0)");
}

static void read_results(
	struct sampler *sampler, const struct pending *pending) {
	struct monitor *monitor = pending->monitor;
	if (!monitor->in_passes) {
		read_result(
			sampler, monitor, monitor->names[0], pending->frame);
		return;
	}
	struct gp_frame *pass = pending->frame;
	for (size_t i = 0; i < monitor->used; i++) {
		pass = pass->next_pass;
		if (gp_monitor_has_result(&sampler->api, monitor->names[i])) {
			read_result(sampler, monitor, monitor->names[i], pass);
		}
	}
	gp_turn_sum_passes(monitor->turn, pending->frame);
}

static bool is_lost(const struct pending *pending) {
	return pending->overtaken ||
		(pending->polls > MAX_PENDING &&
			gp_now_ns() - pending->frame->swap_called_ns >
				GIVE_UP_NS);
}

static bool monitor_collect(struct gp_sampler *base) {
	struct sampler *sampler = sampler_from(base);
	for (size_t i = 0; i < sampler->pending_count;) {
		struct pending *pending = &sampler->pending[i];
		if (gp_monitor_has_result(
			    &sampler->api, last_name(pending->monitor))) {
			read_results(sampler, pending);
			finish_pending(sampler, i);
			for (size_t earlier = 0; earlier < i; earlier++) {
				sampler->pending[earlier].overtaken = true;
			}
		} else if (is_lost(pending)) {
			gp_log("the driver never gave a monitor's result; that "
			       "frame's hardware counters are empty");
			finish_pending(sampler, i);
		} else if (++pending->polls > PATIENT_POLLS) {
			i++;
		} else {
			break;
		}
	}
	return sampler->pending_count > 0;
}

static bool has_room(const struct sampler *sampler) {
	if (sampler->groups->intel && sampler->rotation.count > 1) {
		return sampler->pending_count == 0;
	}
	if (sampler->pending_count < MAX_PENDING &&
		!sampler->ring[sampler->next].busy) {
		return true;
	}
	gp_log("the GPU's results are more than %d frames late; leaving some "
	       "frames without hardware counters, so as not to wait",
		MAX_PENDING - 1);
	return false;
}

static void tell_of_games_monitors(struct sampler *sampler) {
	if (!sampler->told_of_game) {
		sampler->told_of_game = true;
		gp_explain_empty(&gp_monitor_source,
			"the game uses performance monitors itself; the hardware "
			"counters stay empty while it does");
	}
}

static void start_frame(struct sampler *sampler) {
	if (sampler->game->active_monitor_count > 0) {
		tell_of_games_monitors(sampler);
		return;
	}
	make_ring(sampler);
	if (!sampler->measuring && sampler->ring_size > 0 &&
		sampler->unsampled < MAX_UNSAMPLED && has_room(sampler)) {
		struct monitor *monitor = &sampler->ring[sampler->next];
		monitor->begun_ns = gp_now_ns();
		monitor->used = 1;
		monitor->in_passes = sampler->pass != NULL;
		sampler->api.begin(last_name(monitor));
		sampler->measuring = true;
	}
}

static void monitor_begin(struct gp_sampler *base, int64_t started_ns) {
	struct sampler *sampler = sampler_from(base);
	sampler->pass = NULL;
	start_frame(sampler);
}

static void monitor_end(struct gp_sampler *base, struct gp_frame *frame) {
	struct sampler *sampler = sampler_from(base);
	if (!sampler->measuring) {
		return;
	}
	sampler->measuring = false;
	struct monitor *monitor = &sampler->ring[sampler->next];
	sampler->api.end(last_name(monitor));
	if (!frame) {
		return;
	}
	gp_frame_hold(frame);
	monitor->busy = true;
	sampler->pending[sampler->pending_count++] =
		(struct pending){monitor, frame};
	sampler->next = (sampler->next + 1) % sampler->ring_size;
}

/* Broken frames take the turns in order too, whatever their period is. */
static void start_first_pass(struct sampler *sampler) {
	monitor_end(&sampler->base, NULL); /* the frame has done no work yet */
	sampler->unflushed_draws = 0;
	const struct gp_turn *turn =
		&sampler->rotation.turns[sampler->broken_frames++ %
			sampler->rotation.count];
	for (size_t i = 0; i < sampler->ring_size; i++) {
		size_t at = (sampler->next + i) % sampler->ring_size;
		if (sampler->ring[at].turn == turn && !sampler->ring[at].busy) {
			sampler->next = at;
			break;
		}
	}
	start_frame(sampler);
}

/*
 * If the command buffer fills up inside a Begin, Mesa adds the counts of the
 * monitor before to the new one (si_perfcounter.c). So it is emptied in time.
 */
static void make_room(struct sampler *sampler, const struct gp_pass *ended,
	const struct gp_turn *turn) {
	size_t worth_in_draws = 4 + turn->count / 2;
	sampler->unflushed_draws += ended->draw_calls + worth_in_draws;
	if (sampler->unflushed_draws > SAFE_DRAWS) {
		sampler->flush();
		sampler->unflushed_draws = 0;
	}
}

static void monitor_cut(struct gp_sampler *base, struct gp_frame *pass) {
	struct sampler *sampler = sampler_from(base);
	if (!sampler->measuring) {
		return;
	}
	const struct gp_pass *ended = sampler->pass;
	sampler->pass = pass->pass;
	if (!ended) {
		start_first_pass(sampler);
		return;
	}
	struct monitor *monitor = &sampler->ring[sampler->next];
	monitor_end(base, NULL);
	make_room(sampler, ended, monitor->turn);
	if (monitor->used < monitor->name_count || add_name(sampler, monitor)) {
		monitor->used++;
		sampler->api.begin(last_name(monitor));
		sampler->measuring = true;
	}
}

/* Other drivers have rates and percentages, which do not add up. */
static bool monitor_can_cut(const struct gp_counter *counter) {
	return source_from(counter->source)->groups.radeon;
}

static void release_frames(struct sampler *sampler) {
	while (sampler->pending_count > 0) {
		finish_pending(sampler, 0);
	}
}

/* On Intel even an unread result would make the other side's Begin fail. */
static void give_way_for_good(struct sampler *sampler) {
	release_frames(sampler);
	claim_hardware(sampler); /* for the game, against our other contexts */
	sampler->planned = true;
	while (sampler->ring_size > 0) {
		struct monitor *monitor = &sampler->ring[--sampler->ring_size];
		sampler->api.delete_monitors(
			(GLsizei)monitor->name_count, monitor->names);
		free(monitor->names);
	}
}

/* Two active monitors share the hardware, and spoil each other's counts. */
static void monitor_game_call(
	struct gp_sampler *base, struct gp_game_call *call) {
	struct sampler *sampler = sampler_from(base);
	GLenum *games_error = &sampler->rotation.games_error;
	/* As in GL, the first error hides any that came after it. */
	if (call->kind == GP_GAME_READ_ERROR && *games_error != GL_NO_ERROR) {
		call->answer = (GLint)*games_error;
		*games_error = GL_NO_ERROR;
	}
	if (call->kind != GP_GAME_BEGINS_MONITOR) {
		return;
	}
	tell_of_games_monitors(sampler);
	monitor_end(base, NULL);
	if (sampler->groups->intel) {
		give_way_for_good(sampler);
	}
}

static void monitor_close(struct gp_sampler *base) {
	struct sampler *sampler = sampler_from(base);
	release_frames(sampler);
	atomic_compare_exchange_strong(sampler->owner, &base, NULL);
	gp_rotation_finish(&sampler->rotation);
	for (size_t i = 0; i < sampler->ring_size; i++) {
		free(sampler->ring[i].names);
	}
	free(sampler->ring);
	free(sampler->result);
	free(sampler);
}

static void monitor_finish(struct gp_source *base) {
	gp_groups_finish(&source_from(base)->groups);
}

const struct gp_source_impl gp_monitor_source = {
	.name = "monitor",
	.runs_monitors = true,
	.create = monitor_create,
	.list = monitor_list,
	.knows = monitor_knows,
	.open = monitor_open,
	.begin = monitor_begin,
	.cut = monitor_cut,
	.cut_cost = GP_CUT_DRAINS,
	.can_cut = monitor_can_cut,
	.end = monitor_end,
	.collect = monitor_collect,
	.game_call = monitor_game_call,
	.close = monitor_close,
	.finish = monitor_finish,
};
