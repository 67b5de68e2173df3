#include <stdlib.h>
#include <string.h>

#include "counters/kernel/sysfs_files.h"
#include "counters/name.h"
#include "util/array.h"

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
	enum gp_sysfs_meaning meaning;
} candidates[] = {
	{GP_SENSOR_CLOCK, "i915", CARD, "gt_act_freq_mhz", 1},
	{GP_SENSOR_CLOCK, "xe", DEVICE, XE_CLOCKS "act_freq", 1},
	{GP_SENSOR_CLOCK, "", DEVFREQ, "cur_freq", MICRO},
	{GP_SENSOR_CLOCK, "", HWMON, "freq1_input", MICRO},
	{GP_SENSOR_CLOCK_LIMIT, "i915", CARD, "gt_max_freq_mhz", 1,
		GP_SYSFS_LIMIT},
	{GP_SENSOR_CLOCK_LIMIT, "xe", DEVICE, XE_CLOCKS "max_freq", 1,
		GP_SYSFS_LIMIT},
	{GP_SENSOR_CLOCK_LIMIT, "", DEVFREQ, "max_freq", MICRO, GP_SYSFS_LIMIT},
	{GP_SENSOR_MEMORY_CLOCK, "amdgpu", HWMON, "freq2_input", MICRO},
	{GP_SENSOR_TEMPERATURE, "xe", HWMON, "temp2_input", MILLI},
	{GP_SENSOR_TEMPERATURE, "", HWMON, "temp1_input", MILLI},
	{GP_SENSOR_TEMPERATURE, "", THERMAL_ZONE, "temp", MILLI},
	{GP_SENSOR_HOTSPOT, "amdgpu", HWMON, "temp2_input", MILLI},
	{GP_SENSOR_POWER, "", HWMON, "power1_average", MICRO},
	{GP_SENSOR_POWER, "", HWMON, "power1_input", MICRO},
	{GP_SENSOR_POWER, "", HWMON, "energy1_input", MICRO, GP_SYSFS_ENERGY},
	{GP_SENSOR_POWER, "xe", HWMON, "energy2_input", MICRO, GP_SYSFS_ENERGY},
	{GP_SENSOR_POWER_LIMIT, "", HWMON, "power1_cap", MICRO, GP_SYSFS_LIMIT},
	{GP_SENSOR_POWER_LIMIT, "", HWMON, "power1_max", MICRO, GP_SYSFS_LIMIT},
	{GP_SENSOR_POWER_LIMIT, "xe", HWMON, "power2_max", MICRO,
		GP_SYSFS_LIMIT},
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

/* The lowest-numbered entry that matches, which the kernel made first. */
static void find_folder(char found[GP_KERNEL_PATH_MAX], const char *parent,
	const char *child, const char *glob, bool (*accept)(const char *path)) {
	char folder_path[GP_KERNEL_PATH_MAX], path[GP_KERNEL_PATH_MAX];
	DIR *folder = gp_kernel_path(folder_path, parent, child)
		? opendir(folder_path)
		: NULL;
	if (!folder) {
		return;
	}
	for (const char *name; (name = gp_kernel_next_name(folder, glob));) {
		if (gp_kernel_path(path, folder_path, name) &&
			(found[0] == '\0' || strverscmp(path, found) < 0) &&
			(!accept || accept(path))) {
			memcpy(found, path, strlen(path) + 1);
		}
	}
	closedir(folder);
}

static void find_places(struct places *places, const char *device, bool pci) {
	char(*folders)[GP_KERNEL_PATH_MAX] = places->folders;
	gp_kernel_path(folders[DEVICE], device, ".");
	find_folder(folders[HWMON], device, "hwmon", "hwmon*", NULL);
	find_folder(folders[CARD], device, "drm", "card*", NULL);
	find_folder(folders[DEVFREQ], device, "devfreq", "*", NULL);
	if (pci) {
		return;
	}
	/* msm's DRM device is the display controller, not the GPU beside it. */
	if (folders[DEVFREQ][0] == '\0') {
		find_folder(folders[DEVFREQ], "/sys/class", "devfreq", "*.gpu",
			NULL);
	}
	find_folder(folders[THERMAL_ZONE], "/sys/class", "thermal",
		"thermal_zone*", is_gpu_zone);
}

static void add_if_present(struct gp_sysfs_files *files,
	const struct places *places, const struct candidate *candidate) {
	const char *folder = places->folders[candidate->place];
	struct gp_sysfs_file *file = &files->files[files->count];
	if (folder[0] != '\0' &&
		gp_kernel_file_open(&file->kept, folder, candidate->name)) {
		file->sensor = candidate->sensor;
		file->meaning = candidate->meaning;
		file->per_unit = candidate->per_unit;
		files->sensors |= GP_SENSOR_BIT(candidate->sensor);
		files->count++;
	}
}

static void add_intel_reasons(struct gp_sysfs_files *files,
	const struct places *places, enum place place, const char *prefix) {
	for (size_t i = 0; i < GP_LENGTH(intel_reasons); i++) {
		struct candidate candidate = {
			.sensor = intel_reasons[i].sensor,
			.place = place,
			.per_unit = 1,
			.meaning = GP_SYSFS_REASON,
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

void gp_sysfs_files_init(struct gp_sysfs_files *files, const char *device,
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

void gp_sysfs_files_finish(struct gp_sysfs_files *files) {
	for (size_t i = 0; i < files->count; i++) {
		gp_fd_close(&files->files[i].kept.fd);
	}
}
