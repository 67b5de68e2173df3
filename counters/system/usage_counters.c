#include <stdio.h>
#include <string.h>

#include "counters/catalogue.h"
#include "counters/name.h"
#include "counters/system/usage_counters.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/*
 * Drivers that charge a job when it ends can charge a frame more than it
 * lasted, but they kill a job long before this. More is a broken counter.
 */
#define LONGEST_JOB_MS 10000.0
#define FASTEST_CYCLES_PER_MS 1e7

/* A counter's key is its kind times GP_USAGE_NAMES, plus a name's index. */
enum kind {
	BUSY,
	MEMORY,
	ENGINE_TIME,
	ENGINE_CYCLES,
	ENGINE_TOP_CLOCK_TIME,
	REGION,
};

/* A '*' stands for the name of the engine or region. */
static const struct column {
	char name[32];
	char unit[8];
	char description[96];
	enum gp_type type;
	enum gp_attribution attribution;
	unsigned presets;
} columns[] = {
	[BUSY] = {"gpu_busy_ms", "ms",
		"Time that the GPU's busiest engine ran this process's work, "
		"as the kernel counts it",
		GP_TYPE_REAL, GP_ATTRIBUTION_CLOCK, GP_PRESETS_CHEAP},
	[MEMORY] = {"gpu_memory_bytes", "bytes",
		"Size of this process's GPU buffers, in all regions of memory",
		GP_TYPE_COUNT, GP_ATTRIBUTION_SAMPLE,
		GP_PRESETS_CHEAP | GP_PRESET_MEMORY},
	[ENGINE_TIME] = {"gpu_engine_*_ms", "ms",
		"Time that the engine '*' ran this process's work",
		GP_TYPE_REAL, GP_ATTRIBUTION_CLOCK},
	[ENGINE_CYCLES] = {"gpu_engine_*_cycles", "cycles",
		"Cycles that the engine '*' spent on this process's work",
		GP_TYPE_COUNT, GP_ATTRIBUTION_CLOCK},
	[ENGINE_TOP_CLOCK_TIME] = {"gpu_engine_*_top_clock_ms", "ms",
		"Time that this process's work would take the engine '*' at "
		"its highest clock",
		GP_TYPE_REAL, GP_ATTRIBUTION_CLOCK},
	[REGION] = {"gpu_memory_*_bytes", "bytes",
		"Size of this process's GPU buffers in the region '*'",
		GP_TYPE_COUNT, GP_ATTRIBUTION_SAMPLE, GP_PRESET_MEMORY},
};

/* Video engines, and v3d's queue of jobs for the CPU. */
static const char other_engines[][8] = {
	"dec", "enc*", "jpeg", "vpe", "video*", "vcs", "vecs", "cpu"};

static bool draws(const char *engine) {
	for (size_t i = 0; i < GP_LENGTH(other_engines); i++) {
		if (gp_name_matches(other_engines[i], engine)) {
			return false;
		}
	}
	return true;
}

struct gp_usage_offer gp_usage_offer(
	const struct gp_usage_layout *layout, const struct gp_usage *usage) {
	const unsigned *present = usage->present;
	unsigned cycles = present[GP_USAGE_CYCLES];
	struct gp_usage_offer offer = {
		.timed_engines = present[GP_USAGE_BUSY_NS] |
			(cycles & present[GP_USAGE_TOTAL_CYCLES]),
		.cycle_engines = cycles,
		.rated_engines = cycles & present[GP_USAGE_MAX_HZ],
		.regions = present[GP_USAGE_RESIDENT_BYTES] |
			present[GP_USAGE_TOTAL_BYTES],
	};
	for (unsigned n = 0; n < layout->engines.count; n++) {
		if (draws(layout->engines.names[n])) {
			offer.drawing_engines |= offer.timed_engines & 1U << n;
		}
	}
	return offer;
}

static void fill_in(
	char *out, size_t size, const char *pattern, const char *name) {
	size_t before = strcspn(pattern, "*");
	snprintf(out, size, "%.*s%s%s", (int)before, pattern, name,
		pattern[before] == '*' ? pattern + before + 1 : "");
}

static void add(struct gp_source *source, struct gp_catalogue *catalogue,
	enum kind kind, unsigned index, const char *subject) {
	const struct column *column = &columns[kind];
	char name[GP_NAME_MAX + 1], description[160];
	fill_in(name, sizeof(name), column->name, subject);
	fill_in(description, sizeof(description), column->description, subject);
	for (size_t valid; name[valid = gp_name_span(name)] != '\0';) {
		name[valid] = '_';
	}
	gp_catalogue_add(catalogue, source,
		&(struct gp_counter){
			.name = name,
			.unit = column->unit,
			.description = description,
			.type = column->type,
			.scope = GP_SCOPE_PROCESS,
			.attribution = column->attribution,
			.presets = column->presets,
			.key = kind * GP_USAGE_NAMES + index,
		});
}

void gp_usage_list(const struct gp_usage_offer *offer,
	const struct gp_usage_layout *layout, struct gp_source *source,
	struct gp_catalogue *catalogue) {
	const unsigned offered[] = {
		[BUSY] = offer->drawing_engines != 0,
		[MEMORY] = offer->regions != 0,
		[ENGINE_TIME] = offer->timed_engines,
		[ENGINE_CYCLES] = offer->cycle_engines,
		[ENGINE_TOP_CLOCK_TIME] = offer->rated_engines,
		[REGION] = offer->regions,
	};
	for (unsigned kind = 0; kind < GP_LENGTH(offered); kind++) {
		const struct gp_usage_names *names =
			kind == REGION ? &layout->regions : &layout->engines;
		for (unsigned n = 0; n < GP_USAGE_NAMES; n++) {
			if (offered[kind] >> n & 1) {
				add(source, catalogue, kind, n,
					kind > MEMORY ? names->names[n] : "");
			}
		}
	}
}

bool gp_usage_knows(const char *name) {
	for (size_t i = 0; i < GP_LENGTH(columns); i++) {
		if (gp_name_matches(columns[i].name, name)) {
			return true;
		}
	}
	return false;
}

/* Here NaN stands for a value that is not known, and spreads as such. */

static double growth(const struct gp_usage_span *span,
	enum gp_usage_field field, unsigned engine) {
	if (!span->start || !gp_usage_has(span->start, field, engine) ||
		!gp_usage_has(span->end, field, engine)) {
		return NAN;
	}
	uint64_t start = span->start->values[field][engine];
	uint64_t end = span->end->values[field][engine];
	return end >= start ? (double)(end - start) : NAN;
}

static double capacity(const struct gp_usage *usage, unsigned engine) {
	if (gp_usage_has(usage, GP_USAGE_CAPACITY, engine)) {
		uint64_t count = usage->values[GP_USAGE_CAPACITY][engine];
		return count > 0 ? (double)count : NAN;
	}
	return usage->malformed[GP_USAGE_CAPACITY] >> engine & 1 ? NAN : 1;
}

static double longest_ms(const struct gp_usage_span *span) {
	return gp_ns_to_ms(span->frame_ns) + LONGEST_JOB_MS;
}

static double cycles(const struct gp_usage_span *span, unsigned engine) {
	double count = growth(span, GP_USAGE_CYCLES, engine);
	return count <= longest_ms(span) * FASTEST_CYCLES_PER_MS ? count : NAN;
}

static double engine_ms(const struct gp_usage_span *span, unsigned engine) {
	double ns;
	if (gp_usage_has(span->end, GP_USAGE_TOTAL_CYCLES, engine) &&
		!gp_usage_has(span->end, GP_USAGE_BUSY_NS, engine)) {
		double all = growth(span, GP_USAGE_TOTAL_CYCLES, engine);
		ns = all > 0
			? cycles(span, engine) / all * (double)span->frame_ns
			: NAN;
	} else {
		ns = growth(span, GP_USAGE_BUSY_NS, engine);
	}
	double ms = ns / capacity(span->end, engine) / (double)GP_NS_PER_MS;
	return ms <= longest_ms(span) ? ms : NAN;
}

static double top_clock_ms(const struct gp_usage_span *span, unsigned engine) {
	if (!gp_usage_has(span->end, GP_USAGE_MAX_HZ, engine)) {
		return NAN;
	}
	return cycles(span, engine) * 1000 / capacity(span->end, engine) /
		(double)span->end->values[GP_USAGE_MAX_HZ][engine];
}

/* Engines run side by side, so their sum can be more than the frame. */
static double busiest_ms(const struct gp_usage_span *span, unsigned engines) {
	double most = 0;
	bool counting = false;
	for (; engines != 0; engines &= engines - 1) {
		unsigned engine = (unsigned)__builtin_ctz(engines);
		double ms = engine_ms(span, engine);
		if (isnan(ms)) {
			return NAN;
		}
		most = ms > most ? ms : most;
		counting = counting || ms > 0 ||
			!gp_usage_has(span->end, GP_USAGE_BUSY_NS, engine) ||
			span->end->values[GP_USAGE_BUSY_NS][engine] > 0;
	}
	/* If a game seems never to use the GPU, the kernel cannot see it. */
	return counting ? most : NAN;
}

static double bytes_in(const struct gp_usage *usage, unsigned regions) {
	unsigned resident = usage->present[GP_USAGE_RESIDENT_BYTES];
	unsigned known = resident | usage->present[GP_USAGE_TOTAL_BYTES];
	if (!(regions & known) ||
		(regions & usage->malformed[GP_USAGE_RESIDENT_BYTES])) {
		return NAN;
	}
	double bytes = 0;
	for (regions &= known; regions != 0; regions &= regions - 1) {
		int n = __builtin_ctz(regions);
		bytes += (double)usage->values[resident >> n & 1
				? GP_USAGE_RESIDENT_BYTES
				: GP_USAGE_TOTAL_BYTES][n];
	}
	return bytes;
}

static struct gp_value whole(double number) {
	return number < 0x1p53 ? gp_value_count((uint64_t)number)
			       : (struct gp_value){0};
}

struct gp_value gp_usage_value(const struct gp_usage_offer *offer,
	const struct gp_usage_span *span, uint64_t key) {
	unsigned index = (unsigned)key % GP_USAGE_NAMES;
	switch ((enum kind)((unsigned)key / GP_USAGE_NAMES)) {
	case BUSY:
		return gp_value_real(busiest_ms(span, offer->drawing_engines));
	case MEMORY:
		return whole(bytes_in(span->end, ~0U));
	case ENGINE_TIME:
		return gp_value_real(engine_ms(span, index));
	case ENGINE_CYCLES:
		return whole(cycles(span, index));
	case ENGINE_TOP_CLOCK_TIME:
		return gp_value_real(top_clock_ms(span, index));
	default:
		return whole(bytes_in(span->end, 1U << index));
	}
}
