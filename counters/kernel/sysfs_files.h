#ifndef GP_COUNTERS_KERNEL_SYSFS_FILES_H
#define GP_COUNTERS_KERNEL_SYSFS_FILES_H

#include "counters/kernel/file.h"
#include "counters/kernel/sensors.h"

enum gp_sysfs_meaning {
	GP_SYSFS_LEVEL,
	GP_SYSFS_LIMIT, /* a level, where 0 says that there is none */
	GP_SYSFS_ENERGY, /* a running total, whose rate is the sensor's value */
	GP_SYSFS_REASON, /* one of several flags, any of which throttles */
};

struct gp_sysfs_file {
	struct gp_kernel_file kept;
	enum gp_sensor sensor;
	enum gp_sysfs_meaning meaning;
	uint32_t per_unit; /* how many of the file's units make the column's */
};

/* Where one GPU's sensors are. */
struct gp_sysfs_files {
	struct gp_sysfs_file files[GP_SENSOR_COUNT + 8];
	size_t count;
	unsigned sensors;
	/* With devfreq, the clock that a lower limit throttles; else 0. */
	double top_clock_mhz;
};

/* Opens those under `device`, the sysfs folder of a GPU, and reads none. */
void gp_sysfs_files_init(struct gp_sysfs_files *files, const char *device,
	const char *driver, bool pci);
void gp_sysfs_files_finish(struct gp_sysfs_files *files);

#endif
