#include <stdlib.h>

#include "counters/catalogue.h"
#include "counters/empty.h"
#include "counters/name.h"
#include "counters/system/sensors.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/* Firmware averages over about this long, and each reading interrupts it. */
#define INTERVAL_NS (200 * GP_NS_PER_MS)

/*
 * A reading holds locks that the game's submits may need. One this slow can be
 * a busy machine's fault, but not two in a row.
 */
#define SLOW_NS (50 * GP_NS_PER_MS)

static const struct column {
	char name[24];
	char unit[8];
	char description[72];
	enum gp_type type;
	unsigned presets;
} columns[GP_SENSOR_COUNT] = {
	[GP_SENSOR_CLOCK] = {"gpu_clock_mhz", "MHz", "The GPU's core clock",
		GP_TYPE_REAL, GP_PRESETS_CHEAP},
	[GP_SENSOR_CLOCK_LIMIT] = {"gpu_clock_limit_mhz", "MHz",
		"The highest core clock that the kernel allows now",
		GP_TYPE_REAL, GP_PRESETS_CHEAP},
	[GP_SENSOR_MEMORY_CLOCK] = {"gpu_mem_clock_mhz", "MHz",
		"The clock of the GPU's memory", GP_TYPE_REAL,
		GP_PRESETS_CHEAP},
	[GP_SENSOR_TEMPERATURE] = {"gpu_temp_c", "celsius",
		"The GPU's temperature", GP_TYPE_REAL, GP_PRESETS_CHEAP},
	[GP_SENSOR_HOTSPOT] = {"gpu_hotspot_c", "celsius",
		"The temperature of the GPU's hottest point", GP_TYPE_REAL},
	[GP_SENSOR_POWER] = {"gpu_power_w", "watts",
		"Power drawn by the GPU; on an AMD APU, with the CPU",
		GP_TYPE_REAL, GP_PRESETS_CHEAP},
	[GP_SENSOR_POWER_LIMIT] = {"gpu_power_limit_w", "watts",
		"The power that the GPU may draw for long", GP_TYPE_REAL},
	[GP_SENSOR_VOLTAGE] = {"gpu_voltage_v", "volts",
		"The GPU's core voltage", GP_TYPE_REAL},
	[GP_SENSOR_FAN] = {"gpu_fan_rpm", "rpm", "The speed of the GPU's fan",
		GP_TYPE_COUNT},
	[GP_SENSOR_LOAD] = {"gpu_load_percent", "percent",
		"Share of recent time that the GPU ran any process's work",
		GP_TYPE_REAL, GP_PRESETS_CHEAP},
	[GP_SENSOR_VRAM] = {"gpu_vram_used_bytes", "bytes",
		"Video memory in use by all processes", GP_TYPE_COUNT,
		GP_PRESETS_CHEAP},
	[GP_SENSOR_THROTTLED] = {"gpu_throttled", "flag",
		"1 while heat, power or a limit holds the GPU's clock down",
		GP_TYPE_COUNT, GP_PRESETS_CHEAP},
	[GP_SENSOR_THROTTLED_THERMAL] = {"gpu_throttled_thermal", "flag",
		"1 while heat holds the GPU's clock down", GP_TYPE_COUNT,
		GP_PRESETS_CHEAP},
	[GP_SENSOR_THROTTLED_POWER] = {"gpu_throttled_power", "flag",
		"1 while a power or current limit holds the GPU's clock down",
		GP_TYPE_COUNT, GP_PRESETS_CHEAP},
};

struct sampler {
	struct gp_sampler base;
	struct gp_poller_user user;
	int64_t due_ns[GP_POLLER_SLOTS];
};

void gp_sensor_set(struct gp_sensor_reading *reading, enum gp_sensor sensor,
	double value) {
	reading->values[sensor] = value;
	reading->found |= GP_SENSOR_BIT(sensor);
}

void gp_sensor_set_throttling(
	struct gp_sensor_reading *reading, bool thermal, bool power) {
	gp_sensor_set(reading, GP_SENSOR_THROTTLED, thermal || power);
	gp_sensor_set(reading, GP_SENSOR_THROTTLED_THERMAL, thermal);
	gp_sensor_set(reading, GP_SENSOR_THROTTLED_POWER, power);
}

void gp_sensor_drop(struct gp_sensor_source *source, enum gp_sensor sensor,
	const char *why) {
	source->dropped |= GP_SENSOR_BIT(sensor);
	gp_explain_empty(source->base.impl, "%s%s stays empty: %s",
		columns[sensor].name, sensor == GP_SENSOR_THROTTLED ? "*" : "",
		why);
}

bool gp_sensors_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted) {
	const struct gp_sensor_source *source =
		GP_CONTAINER_OF(base, struct gp_sensor_source, base);
	for (unsigned sensor = 0; sensor < GP_SENSOR_COUNT; sensor++) {
		const struct column *column = &columns[sensor];
		const struct gp_counter counter = {
			.name = column->name,
			.unit = column->unit,
			.description = column->description,
			.type = column->type,
			.scope = GP_SCOPE_GPU,
			.attribution = GP_ATTRIBUTION_SAMPLE,
			.presets = source->on_request & GP_SENSOR_BIT(sensor)
				? 0
				: column->presets,
			.key = sensor,
		};
		if (source->offered & GP_SENSOR_BIT(sensor)) {
			gp_catalogue_add(catalogue, base, &counter);
		}
	}
	return true;
}

bool gp_sensors_know(const char *name) {
	for (size_t i = 0; i < GP_SENSOR_COUNT; i++) {
		if (gp_name_equals(name, columns[i].name)) {
			return true;
		}
	}
	return false;
}

static struct gp_value value_of(
	const struct gp_sensor_reading *reading, uint64_t sensor) {
	double value = reading->values[sensor];
	if (!(reading->found & GP_SENSOR_BIT(sensor))) {
		return (struct gp_value){0};
	}
	return columns[sensor].type == GP_TYPE_REAL
		? gp_value_real(value)
		: gp_value_count((uint64_t)value);
}

static void read_sensor(struct gp_sensor_source *source, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	unsigned bit = GP_SENSOR_BIT(sensor);
	int64_t start_ns = gp_now_ns();
	source->read(source, sensor, reading);
	if (gp_now_ns() - start_ns <= SLOW_NS) {
		source->slow &= ~bit;
	} else if (source->slow & bit) {
		gp_sensor_drop(source, sensor,
			"reading it is so slow that the game could stutter");
	} else {
		source->slow |= bit;
	}
}

static void poll_sensors(struct gp_poller *poller) {
	struct gp_sensor_source *source =
		GP_CONTAINER_OF(poller, struct gp_sensor_source, poller);
	const struct gp_input *inputs = source->request->inputs;
	size_t input_count = source->request->input_count;

	unsigned wanted = 0;
	for (size_t i = 0; i < input_count; i++) {
		unsigned bit = GP_SENSOR_BIT(inputs[i].counter->key);
		wanted |= bit & GP_SENSORS_THROTTLING
			? GP_SENSOR_BIT(GP_SENSOR_THROTTLED)
			: bit;
	}
	struct gp_sensor_reading reading = {0};
	for (enum gp_sensor sensor = 0; sensor < GP_SENSOR_COUNT; sensor++) {
		if (wanted & ~source->dropped & GP_SENSOR_BIT(sensor)) {
			read_sensor(source, sensor, &reading);
		}
	}

	for (size_t slot = 0; slot < GP_POLLER_SLOTS; slot++) {
		struct gp_frame *frame = gp_poller_take(poller, slot);
		if (!frame) {
			continue;
		}
		for (size_t i = 0; i < input_count; i++) {
			gp_frame_set(frame, inputs[i].cell,
				value_of(&reading, inputs[i].counter->key));
		}
		gp_poller_finish(poller, frame);
	}
}

struct gp_sampler *gp_sensors_open(struct gp_source *base,
	const struct gp_request *request, struct gp_queue *queue) {
	struct gp_sensor_source *source =
		GP_CONTAINER_OF(base, struct gp_sensor_source, base);
	if (!source->request) {
		source->request = request;
	}
	if (!gp_poller_start(
		    &source->poller, "gpuprof-sensors", poll_sensors)) {
		return NULL;
	}
	struct sampler *sampler = calloc(1, sizeof(*sampler));
	if (!sampler) {
		return NULL;
	}
	sampler->user.poller = &source->poller;
	return &sampler->base;
}

void gp_sensors_swapped(struct gp_sampler *base, struct gp_frame *frame) {
	struct sampler *sampler = GP_CONTAINER_OF(base, struct sampler, base);
	size_t slot = gp_poller_slot(frame);
	/* While a reading is under way, each frame replaces the one before. */
	if (frame->swap_returned_ns >= sampler->due_ns[slot] ||
		atomic_load(&sampler->user.poller->slots[slot])) {
		sampler->due_ns[slot] = frame->swap_returned_ns + INTERVAL_NS;
		gp_poller_leave(&sampler->user, frame);
	}
}

bool gp_sensors_collect(struct gp_sampler *base) {
	return gp_poller_collect(
		&GP_CONTAINER_OF(base, struct sampler, base)->user);
}

void gp_sensors_close(struct gp_sampler *base) {
	free(GP_CONTAINER_OF(base, struct sampler, base));
}
