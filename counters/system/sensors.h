#ifndef GP_COUNTERS_SYSTEM_SENSORS_H
#define GP_COUNTERS_SYSTEM_SENSORS_H

#include "counters/system/poller.h"

/* What all sources of sensors share: the columns, and when they are read. */

enum gp_sensor {
	GP_SENSOR_CLOCK,
	GP_SENSOR_CLOCK_LIMIT,
	GP_SENSOR_MEMORY_CLOCK,
	GP_SENSOR_TEMPERATURE,
	GP_SENSOR_HOTSPOT,
	GP_SENSOR_POWER,
	GP_SENSOR_POWER_LIMIT,
	GP_SENSOR_VOLTAGE,
	GP_SENSOR_FAN,
	GP_SENSOR_LOAD,
	GP_SENSOR_VRAM,
	GP_SENSOR_THROTTLED,
	GP_SENSOR_THROTTLED_THERMAL,
	GP_SENSOR_THROTTLED_POWER,
	GP_SENSOR_COUNT,
};

/* A set of sensors. */
#define GP_SENSOR_BIT(sensor) (1U << (sensor))
#define GP_SENSORS_THROTTLING \
	(GP_SENSOR_BIT(GP_SENSOR_THROTTLED) | \
		GP_SENSOR_BIT(GP_SENSOR_THROTTLED_THERMAL) | \
		GP_SENSOR_BIT(GP_SENSOR_THROTTLED_POWER))

/* One look at the sensors, in their columns' units. */
struct gp_sensor_reading {
	unsigned found;
	double values[GP_SENSOR_COUNT];
};

void gp_sensor_set(
	struct gp_sensor_reading *reading, enum gp_sensor sensor, double value);

/* Sets the three throttling sensors. */
void gp_sensor_set_throttling(
	struct gp_sensor_reading *reading, bool thermal, bool power);

/*
 * Embed it, zeroed, and set the first three. Offer sensors without reading
 * them: a reading can sleep for seconds, so only the poller makes one.
 */
struct gp_sensor_source {
	struct gp_source base;
	unsigned offered;
	unsigned on_request; /* reading these can make the game stutter */
	/*
	 * Sets the sensor if it answers. For GP_SENSOR_THROTTLED it sets all
	 * the throttling sensors, and it is not called for the other two.
	 */
	void (*read)(struct gp_sensor_source *source, enum gp_sensor sensor,
		struct gp_sensor_reading *reading);

	struct gp_poller poller;
	const struct gp_request *request;
	unsigned dropped; /* never read again */
	unsigned slow; /* at their last reading */
};

/* Stops reading the sensor, and tells the user why. */
void gp_sensor_drop(struct gp_sensor_source *source, enum gp_sensor sensor,
	const char *why);

/* For a gp_source_impl, which adds `name` and `create`. */
#define GP_SENSOR_SOURCE_FUNCTIONS \
	.list = gp_sensors_list, .knows = gp_sensors_know, \
	.open = gp_sensors_open, .swapped = gp_sensors_swapped, \
	.collect = gp_sensors_collect, .close = gp_sensors_close

bool gp_sensors_list(struct gp_source *base, struct gp_catalogue *catalogue,
	const char *wanted);
bool gp_sensors_know(const char *name);
struct gp_sampler *gp_sensors_open(struct gp_source *base,
	const struct gp_request *request, struct gp_queue *queue);
void gp_sensors_swapped(struct gp_sampler *base, struct gp_frame *frame);
bool gp_sensors_collect(struct gp_sampler *base);
void gp_sensors_close(struct gp_sampler *base);

#endif
