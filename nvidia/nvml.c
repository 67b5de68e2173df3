#include <dlfcn.h>
#include <stddef.h>

#include "nvidia/nvml.h"
#include "util/log.h"

#define LIBRARY "libnvidia-ml.so.1"
#define CONSEQUENCE "so NVIDIA's sensors stay empty"

#define LOAD(function, name) \
	((function) = (__typeof__(function))dlsym(library, name))

struct setup {
	int (*init)(void);
	const char *(*describe)(int error);
	int (*by_uuid)(const char *uuid, gp_nvml_handle *device);
	int (*by_address)(const char *address, gp_nvml_handle *device);
	int (*by_index)(unsigned index, gp_nvml_handle *device);
	int (*count)(unsigned *count);
};

static bool load(struct gp_nvml *nvml, struct setup *setup) {
	/* Never closed: it starts threads and registers exit handlers. */
	void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
	if (!library || !LOAD(setup->init, "nvmlInit_v2") ||
		!LOAD(setup->describe, "nvmlErrorString") ||
		!LOAD(setup->by_uuid, "nvmlDeviceGetHandleByUUID") ||
		!LOAD(setup->by_address, "nvmlDeviceGetHandleByPciBusId_v2") ||
		!LOAD(setup->by_index, "nvmlDeviceGetHandleByIndex_v2") ||
		!LOAD(setup->count, "nvmlDeviceGetCount_v2") ||
		!LOAD(nvml->shutdown, "nvmlShutdown")) {
		gp_log("%s, " CONSEQUENCE
		       " (install the driver's %zu-bit " LIBRARY ")",
			dlerror(), sizeof(long) * 8);
		return false;
	}
	LOAD(nvml->get_clock, "nvmlDeviceGetClockInfo");
	LOAD(nvml->get_temperature, "nvmlDeviceGetTemperature");
	LOAD(nvml->get_power, "nvmlDeviceGetPowerUsage");
	LOAD(nvml->get_power_limit, "nvmlDeviceGetEnforcedPowerLimit");
	LOAD(nvml->get_utilization, "nvmlDeviceGetUtilizationRates");
	LOAD(nvml->get_memory, "nvmlDeviceGetMemoryInfo");
	LOAD(nvml->get_throttle_reasons,
		"nvmlDeviceGetCurrentClocksThrottleReasons");
	return true;
}

static bool find_device(const struct setup *setup,
	const struct gp_nvml_identity *identity, gp_nvml_handle *device) {
	if (identity->uuid[0] != '\0' &&
		setup->by_uuid(identity->uuid, device) == GP_NVML_SUCCESS) {
		return true;
	}
	if (identity->pci_address[0] != '\0') {
		return setup->by_address(identity->pci_address, device) ==
			GP_NVML_SUCCESS;
	}
	unsigned count = 0;
	return setup->count(&count) == GP_NVML_SUCCESS && count == 1 &&
		setup->by_index(0, device) == GP_NVML_SUCCESS;
}

bool gp_nvml_open(
	struct gp_nvml *nvml, const struct gp_nvml_identity *identity) {
	struct setup setup;
	if (!load(nvml, &setup)) {
		return false;
	}
	int error = setup.init();
	if (error != GP_NVML_SUCCESS) {
		gp_log("NVML does not start: %s, " CONSEQUENCE
		       " (check that nvidia-smi works)",
			setup.describe(error));
		return false;
	}
	if (!find_device(&setup, identity, &nvml->device)) {
		gp_log("NVML does not find the game's GPU, " CONSEQUENCE
		       " (set GPUPROF_DEVICE to its PCI address)");
		nvml->shutdown();
		return false;
	}
	return true;
}

void gp_nvml_close(struct gp_nvml *nvml) {
	nvml->shutdown();
}
