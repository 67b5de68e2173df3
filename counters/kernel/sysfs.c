#include <stdlib.h>
#include <string.h>

#include "counters/drm_device.h"
#include "counters/kernel/sysfs.h"
#include "counters/kernel/sysfs_files.h"
#include "util/array.h"
#include "util/clock.h"

struct source {
	struct gp_sensor_source base;
	struct gp_sysfs_files files;
	double joules;
	int64_t joules_read_ns; /* 0 if the last reading failed */
};

static bool read_value(struct gp_sysfs_file *file, double *value) {
	char text[32];
	if (!gp_kernel_file_read(&file->kept, text, sizeof(text))) {
		return false;
	}
	bool negative = text[0] == '-' &&
		(file->sensor == GP_SENSOR_TEMPERATURE ||
			file->sensor == GP_SENSOR_HOTSPOT);
	uint64_t number;
	const char *end = gp_kernel_number(text + negative, &number);
	if (!end || (*end != '\n' && *end != '\0') || number > INT64_MAX) {
		return false;
	}
	*value = (negative ? -(double)number : (double)number) / file->per_unit;
	return true;
}

/* Turns a total in joules into the watts since the last one. */
static bool to_watts(struct source *source, bool read, double *value) {
	int64_t now_ns = gp_now_ns(), then_ns = source->joules_read_ns;
	double joules = *value - source->joules;
	source->joules = *value;
	source->joules_read_ns = read ? now_ns : 0;
	if (!read || then_ns == 0 || joules < 0) {
		return false;
	}
	*value = joules * (double)GP_NS_PER_S / (double)(now_ns - then_ns);
	return true;
}

static bool read_file(
	struct source *source, struct gp_sysfs_file *file, double *value) {
	bool read = read_value(file, value);
	if (file->meaning == GP_SYSFS_ENERGY) {
		return to_watts(source, read, value);
	}
	return read && (file->meaning != GP_SYSFS_LIMIT || *value > 0);
}

/* One reason that is set says "throttled"; only all of them can say "not". */
static void set_reason(struct gp_sensor_reading *reading, enum gp_sensor sensor,
	bool read, bool set, unsigned *unsure) {
	if (!read) {
		*unsure |= GP_SENSOR_BIT(sensor);
	} else {
		gp_sensor_set(
			reading, sensor, set || reading->values[sensor] != 0);
	}
}

static void read_reasons(
	struct gp_sysfs_files *files, struct gp_sensor_reading *reading) {
	unsigned unsure = 0;
	for (size_t i = 0; i < files->count; i++) {
		struct gp_sysfs_file *file = &files->files[i];
		if (file->meaning == GP_SYSFS_REASON) {
			double flag = 0;
			bool read = read_value(file, &flag);
			set_reason(reading, file->sensor, read, flag != 0,
				&unsure);
			set_reason(reading, GP_SENSOR_THROTTLED, read,
				flag != 0, &unsure);
		}
	}
	for (unsigned sensor = 0; sensor < GP_SENSOR_COUNT; sensor++) {
		if (reading->values[sensor] == 0) {
			reading->found &= ~(unsure & GP_SENSOR_BIT(sensor));
		}
	}
}

static void read_sensors(
	struct gp_sensor_source *base, struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	struct gp_sysfs_files *files = &source->files;
	if (reading->wanted & GP_SENSORS_THROTTLING) {
		reading->wanted |= GP_SENSOR_BIT(GP_SENSOR_CLOCK_LIMIT);
		read_reasons(files, reading);
	}
	for (size_t i = 0; i < files->count; i++) {
		struct gp_sysfs_file *file = &files->files[i];
		double value = 0;
		if (file->meaning != GP_SYSFS_REASON &&
			gp_sensor_is_wanted(reading, file->sensor) &&
			read_file(source, file, &value)) {
			gp_sensor_set(reading, file->sensor, value);
		}
	}
	if (files->top_clock_mhz > 0 &&
		(reading->found & GP_SENSOR_BIT(GP_SENSOR_CLOCK_LIMIT))) {
		/* The kernel rounds limits down to whole kHz. */
		double limit_mhz = reading->values[GP_SENSOR_CLOCK_LIMIT];
		gp_sensor_set(reading, GP_SENSOR_THROTTLED,
			limit_mhz + 1 < files->top_clock_mhz);
	}
}

/* Arm's own driver, kbase, is no DRM device. */
static const struct gp_drm_device kbase = {
	.sysfs = "/sys/class/misc/mali0/device",
	.label = "kbase (mali0)",
};

static const struct gp_drm_device *device_of(const struct gp_host *host) {
	if (host->gpu->found) {
		return &host->gpu->device;
	}
	bool mali = host->gl && strstr(host->gl->renderer, "Mali");
	return mali && !host->gpu->why_not.curable ? &kbase : NULL;
}

static struct gp_source *create(
	const struct gp_host *host, struct gp_status *status) {
	const struct gp_drm_device *device = device_of(host);
	if (!device) {
		*status = host->gpu->why_not;
		return NULL;
	}
	struct source *source = calloc(1, sizeof(*source));
	if (!source) {
		gp_status_set(status, "out of memory");
		return NULL;
	}
	gp_sysfs_files_init(&source->files, device->sysfs, device->driver,
		device->pci_address[0] != '\0');
	if (source->files.count == 0) {
		gp_status_set(status, "%s has no sensors under %s",
			device->label, device->sysfs);
		free(source);
		return NULL;
	}
	gp_status_set(status, "sensor files of %s", device->label);
	source->base.offered = source->files.sensors;
	source->base.read = read_sensors;
	return &source->base.base;
}

static void destroy(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	if (gp_poller_stop(&source->base.poller)) {
		gp_sysfs_files_finish(&source->files);
		free(source);
	}
}

const struct gp_source_impl gp_sysfs_source = {
	.name = "sysfs",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
	.destroy = destroy,
};
