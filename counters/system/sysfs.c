#include <stdlib.h>
#include <string.h>

#include "counters/name.h"
#include "counters/system/drm_device.h"
#include "counters/system/file.h"
#include "counters/system/sensors.h"
#include "counters/system/sysfs.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

enum sensor_meaning {
	MEANS_LEVEL,
	MEANS_LIMIT, /* a level, where 0 says that there is none */
	MEANS_ENERGY, /* a running total, whose rate is the sensor's value */
	MEANS_REASON, /* one of several flags, any of which throttles */
};

struct sensor_file {
	struct gp_kernel_file kept;
	enum gp_sensor sensor;
	enum sensor_meaning meaning;
	uint32_t per_unit; /* how many of the file's units make the column's */
};

/* Where one GPU's sensors are. */
struct sensor_files {
	struct sensor_file files[GP_SENSOR_COUNT + 8];
	size_t count;
	unsigned sensors;
	/* With devfreq, the clock that a lower limit throttles; else 0. */
	double top_clock_mhz;
};

#define MILLI 1000
#define MICRO 1000000

enum place {
	DEVICE,
	HWMON,
	CARD,
	DEVFREQ,
	THERMAL_ZONE,
	PLACE_COUNT,
};

#define I915_REASON "gt/gt0/throttle_reason_"
#define XE_CLOCKS "tile0/gt0/freq0/"
#define XE_REASON XE_CLOCKS "throttle/reason_"

/* A sensor takes the first file that exists, but all its reasons. */
static const struct candidate {
	enum gp_sensor sensor;
	char driver[8]; /* empty for any */
	enum place place;
	char name[48];
	uint32_t per_unit;
	enum sensor_meaning meaning;
} candidates[] = {
	{GP_SENSOR_CLOCK, "i915", CARD, "gt_act_freq_mhz", 1},
	{GP_SENSOR_CLOCK, "xe", DEVICE, XE_CLOCKS "act_freq", 1},
	{GP_SENSOR_CLOCK, "", DEVFREQ, "cur_freq", MICRO},
	{GP_SENSOR_CLOCK, "", HWMON, "freq1_input", MICRO},
	{GP_SENSOR_CLOCK_LIMIT, "i915", CARD, "gt_max_freq_mhz", 1,
		MEANS_LIMIT},
	{GP_SENSOR_CLOCK_LIMIT, "xe", DEVICE, XE_CLOCKS "max_freq", 1,
		MEANS_LIMIT},
	{GP_SENSOR_CLOCK_LIMIT, "", DEVFREQ, "max_freq", MICRO, MEANS_LIMIT},
	{GP_SENSOR_MEMORY_CLOCK, "amdgpu", HWMON, "freq2_input", MICRO},
	{GP_SENSOR_TEMPERATURE, "xe", HWMON, "temp2_input", MILLI},
	{GP_SENSOR_TEMPERATURE, "", HWMON, "temp1_input", MILLI},
	{GP_SENSOR_TEMPERATURE, "", THERMAL_ZONE, "temp", MILLI},
	{GP_SENSOR_HOTSPOT, "amdgpu", HWMON, "temp2_input", MILLI},
	{GP_SENSOR_POWER, "", HWMON, "power1_average", MICRO},
	{GP_SENSOR_POWER, "", HWMON, "power1_input", MICRO},
	{GP_SENSOR_POWER, "", HWMON, "energy1_input", MICRO, MEANS_ENERGY},
	{GP_SENSOR_POWER, "xe", HWMON, "energy2_input", MICRO, MEANS_ENERGY},
	{GP_SENSOR_POWER_LIMIT, "", HWMON, "power1_cap", MICRO, MEANS_LIMIT},
	{GP_SENSOR_POWER_LIMIT, "", HWMON, "power1_max", MICRO, MEANS_LIMIT},
	{GP_SENSOR_POWER_LIMIT, "xe", HWMON, "power2_max", MICRO, MEANS_LIMIT},
	{GP_SENSOR_VOLTAGE, "xe", HWMON, "in1_input", MILLI},
	{GP_SENSOR_VOLTAGE, "", HWMON, "in0_input", MILLI},
	{GP_SENSOR_FAN, "", HWMON, "fan1_input", 1},
	{GP_SENSOR_LOAD, "amdgpu", DEVICE, "gpu_busy_percent", 1},
	{GP_SENSOR_VRAM, "amdgpu", DEVICE, "mem_info_vram_used", 1},
};

/* Why Intel's firmware lowers the clock: the same under i915 and xe. */
static const struct reason {
	char name[16];
	enum gp_sensor sensor;
} intel_reasons[] = {
	{"thermal", GP_SENSOR_THROTTLED_THERMAL},
	{"prochot", GP_SENSOR_THROTTLED_THERMAL},
	{"ratl", GP_SENSOR_THROTTLED_THERMAL},
	{"vr_thermalert", GP_SENSOR_THROTTLED_THERMAL},
	{"pl1", GP_SENSOR_THROTTLED_POWER},
	{"pl2", GP_SENSOR_THROTTLED_POWER},
	{"pl4", GP_SENSOR_THROTTLED_POWER},
	{"vr_tdc", GP_SENSOR_THROTTLED_POWER},
};

/* A folder for each place; empty where the GPU has none. */
struct places {
	char folders[PLACE_COUNT][GP_KERNEL_PATH_MAX];
};

static bool is_gpu_zone(const char *zone) {
	char type[64];
	gp_kernel_read_line(zone, "type", type, sizeof(type));
	return gp_name_matches("*gpu*", type) || gp_name_matches("g3d*", type);
}

static void find_places(struct places *places, const char *device, bool pci) {
	char(*folders)[GP_KERNEL_PATH_MAX] = places->folders;
	gp_kernel_path(folders[DEVICE], device, ".");
	gp_kernel_find_folder(folders[HWMON], device, "hwmon", "hwmon*", NULL);
	gp_kernel_find_folder(folders[CARD], device, "drm", "card*", NULL);
	gp_kernel_find_folder(folders[DEVFREQ], device, "devfreq", "*", NULL);
	if (pci) {
		return;
	}
	/* msm's DRM device is the display controller, not the GPU beside it. */
	if (folders[DEVFREQ][0] == '\0') {
		gp_kernel_find_folder(folders[DEVFREQ], "/sys/class", "devfreq",
			"*.gpu", NULL);
	}
	gp_kernel_find_folder(folders[THERMAL_ZONE], "/sys/class", "thermal",
		"thermal_zone*", is_gpu_zone);
}

static void add_if_present(struct sensor_files *files,
	const struct places *places, const struct candidate *candidate) {
	const char *folder = places->folders[candidate->place];
	struct sensor_file *file = &files->files[files->count];
	if (folder[0] != '\0' &&
		gp_kernel_file_open(&file->kept, folder, candidate->name)) {
		file->sensor = candidate->sensor;
		file->meaning = candidate->meaning;
		file->per_unit = candidate->per_unit;
		files->sensors |= GP_SENSOR_BIT(candidate->sensor);
		files->count++;
	}
}

static void add_intel_reasons(struct sensor_files *files,
	const struct places *places, enum place place, const char *prefix) {
	for (size_t i = 0; i < GP_LENGTH(intel_reasons); i++) {
		struct candidate candidate = {
			.sensor = intel_reasons[i].sensor,
			.place = place,
			.per_unit = 1,
			.meaning = MEANS_REASON,
		};
		stpcpy(stpcpy(candidate.name, prefix), intel_reasons[i].name);
		add_if_present(files, places, &candidate);
	}
}

static double top_clock_mhz(const char *devfreq) {
	char line[1024];
	gp_kernel_read_line(
		devfreq, "available_frequencies", line, sizeof(line));
	uint64_t top = 0, hertz;
	for (const char *at = line; (at = gp_kernel_number(at, &hertz));) {
		top = hertz > top ? hertz : top;
	}
	return (double)top / MICRO;
}

/* Opens those under `device`, the sysfs folder of a GPU, and reads none. */
static void open_files(struct sensor_files *files, const char *device,
	const char *driver, bool pci) {
	struct places places = {0};
	find_places(&places, device, pci);
	for (size_t i = 0; i < GP_LENGTH(candidates); i++) {
		const struct candidate *candidate = &candidates[i];
		if (!(files->sensors & GP_SENSOR_BIT(candidate->sensor)) &&
			(candidate->driver[0] == '\0' ||
				strcmp(candidate->driver, driver) == 0)) {
			add_if_present(files, &places, candidate);
		}
	}
	if (strcmp(driver, "i915") == 0) {
		add_intel_reasons(files, &places, CARD, I915_REASON);
	} else if (strcmp(driver, "xe") == 0) {
		add_intel_reasons(files, &places, DEVICE, XE_REASON);
	} else if (places.folders[DEVFREQ][0] != '\0' &&
		(files->sensors & GP_SENSOR_BIT(GP_SENSOR_CLOCK_LIMIT))) {
		files->top_clock_mhz = top_clock_mhz(places.folders[DEVFREQ]);
	}
	if (files->top_clock_mhz > 0 ||
		(files->sensors & GP_SENSORS_THROTTLING)) {
		files->sensors |= GP_SENSOR_BIT(GP_SENSOR_THROTTLED);
	}
}

struct source {
	struct gp_sensor_source base;
	struct sensor_files files;
	double joules;
	int64_t joules_read_ns; /* 0 if the last reading failed */
};

static bool read_value(struct sensor_file *file, double *value) {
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
	struct source *source, struct sensor_file *file, double *value) {
	bool read = read_value(file, value);
	if (file->meaning == MEANS_ENERGY) {
		return to_watts(source, read, value);
	}
	return read && (file->meaning != MEANS_LIMIT || *value > 0);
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
	struct sensor_files *files, struct gp_sensor_reading *reading) {
	unsigned unsure = 0;
	for (size_t i = 0; i < files->count; i++) {
		struct sensor_file *file = &files->files[i];
		if (file->meaning == MEANS_REASON) {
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

static void read_level(struct source *source, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	for (size_t i = 0; i < source->files.count; i++) {
		struct sensor_file *file = &source->files.files[i];
		double value = 0;
		if (file->sensor == sensor && read_file(source, file, &value)) {
			gp_sensor_set(reading, sensor, value);
		}
	}
}

static void read_sensor(struct gp_sensor_source *base, enum gp_sensor sensor,
	struct gp_sensor_reading *reading) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base);
	double top_mhz = source->files.top_clock_mhz;
	if (sensor != GP_SENSOR_THROTTLED) {
		read_level(source, sensor, reading);
	} else if (top_mhz == 0) {
		read_reasons(&source->files, reading);
	} else {
		read_level(source, GP_SENSOR_CLOCK_LIMIT, reading);
		/* The kernel rounds limits down to whole kHz. */
		double limit_mhz = reading->values[GP_SENSOR_CLOCK_LIMIT];
		if (limit_mhz > 0) {
			gp_sensor_set(reading, sensor, limit_mhz + 1 < top_mhz);
		}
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
	bool mali = strstr(host->gpu->driver.kernel_drivers, " kbase ");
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
	open_files(&source->files, device->sysfs, device->driver,
		device->pci_address[0] != '\0');
	if (source->files.count == 0) {
		gp_status_set(status, "%s has no sensors under %s",
			device->label, device->sysfs);
		free(source);
		return NULL;
	}
	gp_status_set(status, "sensor files of %s", device->label);
	source->base.offered = source->files.sensors;
	source->base.read = read_sensor;
	return &source->base.base;
}

static void finish(struct gp_source *base) {
	struct source *source = GP_CONTAINER_OF(base, struct source, base.base);
	for (size_t i = 0; i < source->files.count; i++) {
		gp_fd_close(&source->files.files[i].kept.fd);
	}
}

const struct gp_source_impl gp_sysfs_source = {
	.name = "sysfs",
	.create = create,
	GP_SENSOR_SOURCE_FUNCTIONS,
	.finish = finish,
};
