#include <stdlib.h>

#include "counters/calls/sources.h"
#include "counters/calls/tally.h"
#include "counters/catalogue.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

enum threads {
	OWN = 1 << 0,
	BACKGROUND = 1 << 1,
	ALL = OWN | BACKGROUND,
};

/* A counter's key is its place here. */
static const struct column {
	char name[24];
	char unit[12];
	enum gp_total total;
	enum threads threads;
	unsigned presets;
	char description[88];
} columns[] = {
	{"draw_calls", "calls", GP_TOTAL_DRAWS, ALL, GP_PRESETS_CHEAP,
		"Draw calls made; a multi-draw or a display list is one"},
	{"shader_ms", "ms", GP_TOTAL_SHADER_TIME, ALL, GP_PRESETS_CHEAP,
		"Time in calls that compile or link shaders, or wait for that"},
	{"programs_first_used", "programs", GP_TOTAL_FIRST_USES, ALL,
		GP_PRESETS_CHEAP,
		"Programs drawn or dispatched with for the first time since they were linked"},
	{"first_draw_ms", "ms", GP_TOTAL_FIRST_DRAW_TIME, OWN, GP_PRESETS_CHEAP,
		"Time that the swapping thread spent in the first draws of programs"},
	{"upload_ms", "ms", GP_TOTAL_UPLOAD_TIME, ALL, GP_PRESETS_CHEAP,
		"Time in calls that allocate or fill textures and buffers"},
	{"upload_bytes", "bytes", GP_TOTAL_UPLOAD_BYTES, ALL, GP_PRESETS_CHEAP,
		"Data given to textures and buffers"},
	{"sync_ms", "ms", GP_TOTAL_SYNC_TIME, ALL, GP_PRESETS_CHEAP,
		"Time in calls that wait for the GPU: finish, fences, read-backs, query results"},
	{"shader_background_ms", "ms", GP_TOTAL_SHADER_TIME, BACKGROUND,
		GP_PRESETS_CHEAP,
		"The part of shader_ms on threads that do not swap"},
	{"upload_background_ms", "ms", GP_TOTAL_UPLOAD_TIME, BACKGROUND,
		GP_PRESETS_CHEAP,
		"The part of upload_ms on threads that do not swap"},
	{"sync_background_ms", "ms", GP_TOTAL_SYNC_TIME, BACKGROUND,
		GP_PRESETS_CHEAP,
		"The part of sync_ms on threads that do not swap"},
	{"dispatches", "calls", GP_TOTAL_DISPATCHES, ALL, 0,
		"Compute dispatches made"},
	{"shaders_compiled", "shaders", GP_TOTAL_SHADERS_COMPILED, ALL, 0,
		"Shaders compiled from source or specialised from SPIR-V"},
	{"program_switches", "calls", GP_TOTAL_PROGRAM_SWITCHES, ALL, 0,
		"Calls that bind a program or a pipeline, even the one already bound"},
	{"framebuffer_switches", "calls", GP_TOTAL_FRAMEBUFFER_SWITCHES, ALL, 0,
		"Calls that bind a framebuffer, even the one already bound"},
};

#define KEY_TRANSLATOR_WAIT GP_LENGTH(columns)

/* A cell to fill, with all that can be worked out before the first frame. */
struct output {
	size_t cell;
	enum gp_total total;
	enum gp_value_kind kind;
	const int64_t *own;
	const int64_t *background;
};

struct calls_source {
	struct gp_source base;
	bool compiles_ahead;
	bool is_relayed;
};

struct calls {
	struct gp_sampler base;
	struct gp_tally *tally; /* of the thread that swapped last */
	const struct gp_render_thread *relayed;
	const struct gp_input *translator_wait; /* NULL if not wanted */
	int64_t taken_ns;
	struct gp_totals own;
	struct gp_totals background;
	size_t output_count;
	struct output outputs[GP_LENGTH(columns)];
};

static struct calls *calls_of(struct gp_sampler *sampler) {
	return GP_CONTAINER_OF(sampler, struct calls, base);
}

static bool is_time(enum gp_total total) {
	return total < GP_TOTAL_TIMES;
}

static struct gp_source *calls_create(
	const struct gp_host *host, struct gp_status *status) {
	gp_status_set(status, "the game's own calls");
	struct calls_source *source = calloc(1, sizeof(*source));
	if (!source) {
		return NULL;
	}
	source->compiles_ahead =
		host->queue && host->queue->impl->compiles_ahead;
	source->is_relayed = host->queue && host->queue->relayed_thread.id != 0;
	return &source->base;
}

static bool calls_list(struct gp_source *source, struct gp_catalogue *catalogue,
	const char *wanted) {
	const struct calls_source *ours =
		GP_CONTAINER_OF(source, struct calls_source, base);
	for (size_t i = 0; i < GP_LENGTH(columns); i++) {
		if (ours->compiles_ahead &&
			(columns[i].total == GP_TOTAL_FIRST_USES ||
				columns[i].total == GP_TOTAL_FIRST_DRAW_TIME)) {
			continue;
		}
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = columns[i].name,
				.unit = columns[i].unit,
				.description = columns[i].description,
				.type = is_time(columns[i].total)
					? GP_TYPE_REAL
					: GP_TYPE_COUNT,
				.scope = GP_SCOPE_PROCESS,
				.presets = columns[i].presets,
				.key = i,
			});
	}
	if (ours->is_relayed) {
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = "translator_wait_ms",
				.unit = "ms",
				.description =
					"Time that DXVK's or vkd3d's threads spent in submits, presents and waits",
				.type = GP_TYPE_REAL,
				.scope = GP_SCOPE_PROCESS,
				.presets = GP_PRESETS_CHEAP,
				.key = KEY_TRANSLATOR_WAIT,
			});
	}
	return true;
}

static struct gp_sampler *calls_open(struct gp_source *source,
	const struct gp_request *request, struct gp_queue *queue) {
	struct calls *calls = calloc(1, sizeof(*calls));
	if (!calls) {
		return NULL;
	}
	calls->relayed = &queue->relayed_thread;
	static const int64_t none = 0;
	for (size_t i = 0; i < request->input_count; i++) {
		const struct gp_input *input = &request->inputs[i];
		if (input->counter->key == KEY_TRANSLATOR_WAIT) {
			calls->translator_wait = input;
			continue;
		}
		const struct column *column = &columns[input->counter->key];
		enum gp_total total = column->total;
		calls->outputs[calls->output_count++] = (struct output){
			.cell = input->cell,
			.total = total,
			.kind = is_time(total) ? GP_VALUE_REAL : GP_VALUE_COUNT,
			.own = column->threads & OWN ? &calls->own.totals[total]
						     : &none,
			.background = column->threads & BACKGROUND
				? &calls->background.totals[total]
				: &none,
		};
	}
	return &calls->base;
}

static inline void fill_cell(
	const struct output *output, struct gp_cell *cells) {
	int64_t sum = *output->own + *output->background;
	/* Zero, the usual case, is the same bits in either kind. */
	struct gp_value value = {output->kind, .count = (uint64_t)sum};
	if (__builtin_expect(sum != 0, 0) && output->kind == GP_VALUE_REAL) {
		value.real = gp_ns_to_ms(sum);
	}
	gp_cell_set(&cells[output->cell], value);
}

static void fill(const struct calls *calls, struct gp_frame *frame) {
	uint32_t unknown = calls->own.unknown | calls->background.unknown;
	const struct output *output = calls->outputs;
	const struct output *end = output + calls->output_count;
	struct gp_cell *cells = frame->cells;
	if (unknown == 0) {
#pragma GCC unroll 4
		for (; output != end; output++) {
			fill_cell(output, cells);
		}
	}
	for (; output != end; output++) {
		if (!(unknown & 1U << output->total)) {
			fill_cell(output, cells);
		}
	}
	if (calls->translator_wait && calls->relayed->id != 0) {
		const int64_t *others = calls->background.totals;
		gp_frame_set(frame, calls->translator_wait->cell,
			gp_value_real(gp_ns_to_ms(frame->swap_ns +
				others[GP_TOTAL_SYNC_TIME] +
				others[GP_TOTAL_DRAW_TIME] +
				calls->own.totals[GP_TOTAL_DRAW_TIME])));
	}
}

/* After the swap, since what a loader does during it is in this frame too. */
static void calls_swapped(struct gp_sampler *sampler, struct gp_frame *frame) {
	struct calls *calls = calls_of(sampler);
	struct gp_tally *tally = calls->relayed->id != 0 ? calls->relayed->tally
							 : gp_tally_get();
	if (!tally) {
		return;
	}
	if (tally != calls->tally) {
		gp_tally_move_context(calls->tally, tally);
		calls->tally = tally;
	}
	int64_t now_ns = frame->swap_returned_ns;
	static const struct gp_totals none;
	calls->own = none;
	calls->background = none;
	gp_tally_take(tally, now_ns, &calls->own);
	gp_tally_take_background(now_ns, &calls->background);

	/* The tallies also run while nothing is logged. */
	int64_t since_ns = calls->taken_ns > tally->swapped_ns
		? calls->taken_ns
		: tally->swapped_ns;
	if (frame->number == 1 ||
		(frame->started_ns != 0 && since_ns >= frame->started_ns)) {
		fill(calls, frame);
	}
	calls->taken_ns = now_ns;
	tally->swapped_ns = now_ns;
}

static void calls_close(struct gp_sampler *sampler) {
	struct calls *calls = calls_of(sampler);
	gp_tally_move_context(calls->tally, NULL);
	free(calls);
}

const struct gp_source_impl gp_calls_source = {
	.name = "calls",
	.any_gpu = true,
	.create = calls_create,
	.list = calls_list,
	.open = calls_open,
	.swapped = calls_swapped,
	.close = calls_close,
};
