#ifndef GP_NVIDIA_NVML_H
#define GP_NVIDIA_NVML_H

#include <stdbool.h>

/* The part of NVIDIA's management library that we call. */

typedef struct gp_nvml_device *gp_nvml_handle;

#define GP_NVML_SUCCESS 0
#define GP_NVML_NOT_SUPPORTED 3

#define GP_NVML_CLOCK_GRAPHICS 0
#define GP_NVML_CLOCK_MEMORY 2
#define GP_NVML_TEMPERATURE_GPU 0

/* Bits of the reasons for a lowered clock. The others are idleness or choice.
 */
#define GP_NVML_POWER_CAP 0x04U
#define GP_NVML_HARDWARE_SLOWDOWN 0x08U
#define GP_NVML_SOFTWARE_THERMAL 0x20U
#define GP_NVML_HARDWARE_THERMAL 0x40U
#define GP_NVML_POWER_BRAKE 0x80U

struct gp_nvml_utilization {
	unsigned gpu, memory;
};

struct gp_nvml_memory {
	unsigned long long total, free, used;
};

/* Which GPU to open: by the first of these that is known, or the only one. */
struct gp_nvml_identity {
	char uuid[48]; /* "GPU-" and 36 characters */
	char pci_address[16];
};

/* The library, open on one GPU. An old one leaves some `get`s NULL. */
struct gp_nvml {
	gp_nvml_handle device;
	int (*shutdown)(void);
	int (*get_clock)(gp_nvml_handle device, int kind, unsigned *mhz);
	int (*get_temperature)(
		gp_nvml_handle device, int kind, unsigned *celsius);
	int (*get_power)(gp_nvml_handle device, unsigned *milliwatts);
	int (*get_power_limit)(gp_nvml_handle device, unsigned *milliwatts);
	int (*get_utilization)(
		gp_nvml_handle device, struct gp_nvml_utilization *percent);
	int (*get_memory)(gp_nvml_handle device, struct gp_nvml_memory *bytes);
	int (*get_throttle_reasons)(
		gp_nvml_handle device, unsigned long long *reasons);
};

/* Slow, and it spoils dlerror(): not for a game's thread. Says why it fails. */
bool gp_nvml_open(
	struct gp_nvml *nvml, const struct gp_nvml_identity *identity);
void gp_nvml_close(struct gp_nvml *nvml);

#endif
