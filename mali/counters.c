#include <stdio.h>

#include "counters/name.h"
#include "counters/util/clock.h"
#include "mali/counters.h"

/* A hardware counter's key is its scale, block and index, a byte each. */
#define KEY_TIME_SPAN 0

static uint64_t key_of(const struct gp_mali_definition *definition) {
	return (uint64_t)definition->scale << 16 |
		(uint64_t)definition->block << 8 | definition->index;
}

static enum gp_mali_block block_of(uint64_t key) {
	return (uint8_t)(key >> 8);
}

static void add_definition(struct gp_catalogue *catalogue,
	struct gp_counter counter,
	const struct gp_mali_definition *definition) {
	counter.name = gp_mali_texts + definition->name;
	counter.unit = gp_mali_texts + definition->unit;
	counter.description = gp_mali_texts + definition->description;
	counter.type = definition->fractional ? GP_TYPE_REAL : GP_TYPE_COUNT;
	counter.presets = definition->presets;
	counter.unlisted = definition->constant;
	if (definition->formula) {
		counter.formula = gp_mali_texts + definition->formula;
	} else {
		counter.key = key_of(definition);
	}
	gp_catalogue_add(catalogue, counter.source, &counter);

	if (definition->hardware_name) {
		counter.name = gp_mali_texts + definition->hardware_name;
		counter.presets = 0;
		gp_catalogue_add(catalogue, counter.source, &counter);
	}
}

static void add_constant(struct gp_catalogue *catalogue,
	struct gp_counter counter, const char *name, const char *unit,
	unsigned value) {
	/* 0 stands for unknown, and a division by zero gives an empty cell. */
	char formula[16] = "0/0";
	if (value != 0) {
		snprintf(formula, sizeof(formula), "%u", value);
	}
	counter.name = name;
	counter.unit = unit;
	counter.description = "A property of this GPU, for Arm's formulas";
	counter.formula = formula;
	counter.unlisted = true;
	gp_catalogue_add(catalogue, counter.source, &counter);
}

void gp_mali_counters_list(struct gp_catalogue *catalogue,
	struct gp_source *source, const struct gp_mali_device *device,
	enum gp_attribution attribution) {
	struct gp_counter counter = {
		.scope = GP_SCOPE_GPU,
		.attribution = attribution,
		.source = source,
	};
	for (size_t i = 0; i < gp_mali_definition_count; i++) {
		if (gp_mali_definitions[i].layouts & device->model->layout) {
			add_definition(
				catalogue, counter, &gp_mali_definitions[i]);
		}
	}
	add_constant(catalogue, counter, "MALI_CONFIG_SHADER_CORE_COUNT",
		"instances", device->core_count);
	add_constant(catalogue, counter, "MALI_CONFIG_L2_CACHE_COUNT",
		"instances", device->l2_slices);
	add_constant(catalogue, counter, "MALI_CONFIG_EXT_BUS_BYTE_SIZE",
		"bytes", device->bus_bytes);

	counter.name = "MALI_CONFIG_TIME_SPAN";
	counter.unit = "s";
	counter.description = "Length of the sample, for Arm's formulas";
	counter.type = GP_TYPE_REAL;
	counter.key = KEY_TIME_SPAN;
	counter.unlisted = true;
	gp_catalogue_add(catalogue, source, &counter);
}

bool gp_mali_counters_know(const char *name) {
	bool (*matches)(const char *, const char *) =
		gp_name_is_glob(name) ? gp_name_matches : gp_name_equals;
	for (size_t i = 0; i < gp_mali_definition_count; i++) {
		const struct gp_mali_definition *known =
			&gp_mali_definitions[i];
		if (matches(name, gp_mali_texts + known->name) ||
			(known->hardware_name &&
				matches(name,
					gp_mali_texts +
						known->hardware_name))) {
			return true;
		}
	}
	return false;
}

void gp_mali_counters_want(
	const struct gp_request *request, struct gp_mali_sample *sample) {
	for (size_t i = 0; i < request->input_count; i++) {
		uint64_t key = request->inputs[i].counter->key;
		if (key != KEY_TIME_SPAN) {
			gp_mali_sample_want(
				sample, block_of(key), (uint8_t)key);
		}
	}
}

static struct gp_value value_of(
	uint64_t key, const struct gp_mali_sample *sample, int64_t span_ns) {
	if (key == KEY_TIME_SPAN) {
		return gp_value_real((double)span_ns / (double)GP_NS_PER_S);
	}
	uint64_t sum = gp_mali_sample_get(sample, block_of(key), (uint8_t)key);
	return sum == GP_MALI_UNKNOWN ? (struct gp_value){0}
				      : gp_value_count(sum * (key >> 16));
}

void gp_mali_counters_fill(const struct gp_request *request,
	const struct gp_mali_sample *sample, int64_t span_ns,
	struct gp_frame *frame) {
	for (size_t i = 0; i < request->input_count; i++) {
		const struct gp_input *input = &request->inputs[i];
		gp_frame_set(frame, input->cell,
			value_of(input->counter->key, sample, span_ns));
	}
}
