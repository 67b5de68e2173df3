/*
 * A stand-in for libnvidia-ml.so.1. Each GPU is a folder, nvml/0 or nvml/1,
 * with a file for each value. A missing file is "not supported", and one that
 * holds no number is "the GPU is lost". nvml/init holds what starting returns.
 * Each reading adds its file's name to nvml-calls.
 * Starting makes the file nvml-started, and must not be on the main thread.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	SUCCESS = 0,
	NOT_SUPPORTED = 3,
	NOT_FOUND = 6,
	GPU_IS_LOST = 15,
};

static const struct device {
	char folder[8];
} devices[] = {{"nvml/0"}, {"nvml/1"}};

static bool read_line(const char *folder, const char *name, char line[64]) {
	char path[64];
	snprintf(path, sizeof(path), "%s/%s", folder, name);
	FILE *file = fopen(path, "re");
	if (!file) {
		return false;
	}
	bool found = fgets(line, 64, file) != NULL;
	fclose(file);
	return found;
}

static int read_wide(
	const char *folder, const char *name, unsigned long long *value) {
	char line[64], *end = NULL;
	if (gettid() == getpid()) {
		abort();
	}
	FILE *calls = fopen("nvml-calls", "ae");
	fprintf(calls, "%s\n", name);
	fclose(calls);
	if (!read_line(folder, name, line)) {
		return NOT_SUPPORTED;
	}
	*value = strtoull(line, &end, 0);
	return end == line ? GPU_IS_LOST : SUCCESS;
}

static int read_value(const char *folder, const char *name, unsigned *value) {
	unsigned long long wide = 0;
	int error = read_wide(folder, name, &wide);
	*value = wide;
	return error;
}

static int find(const char *name, const char *id, const struct device **found) {
	for (size_t i = 0; i < 2; i++) {
		char line[64];
		if (read_line(devices[i].folder, name, line) &&
			strcmp(line, id) == 0) {
			*found = &devices[i];
			return SUCCESS;
		}
	}
	return NOT_FOUND;
}

int nvmlInit_v2(void) {
	fclose(fopen("nvml-started", "we"));
	unsigned error = SUCCESS;
	read_value("nvml", "init", &error);
	return (int)error;
}

int nvmlShutdown(void) {
	return SUCCESS;
}

const char *nvmlErrorString(int error) {
	return error == 9 ? "Driver Not Loaded" : "Unknown Error";
}

int nvmlDeviceGetCount_v2(unsigned *count) {
	*count = access(devices[1].folder, F_OK) == 0 ? 2 : 1;
	return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(
	unsigned index, const struct device **device) {
	*device = &devices[index];
	return SUCCESS;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, const struct device **device) {
	return find("uuid", uuid, device);
}

int nvmlDeviceGetHandleByPciBusId_v2(
	const char *address, const struct device **device) {
	return find("address", address, device);
}

int nvmlDeviceGetClockInfo(
	const struct device *device, int kind, unsigned *mhz) {
	static const char names[][16] = {
		"graphics_mhz", "sm_mhz", "memory_mhz"};
	return read_value(device->folder, names[kind], mhz);
}

int nvmlDeviceGetTemperature(
	const struct device *device, int kind, unsigned *celsius) {
	return kind == 0 ? read_value(device->folder, "celsius", celsius)
			 : NOT_SUPPORTED;
}

int nvmlDeviceGetPowerUsage(const struct device *device, unsigned *milliwatts) {
	return read_value(device->folder, "milliwatts", milliwatts);
}

/* nvmlFieldValue_t */
struct field {
	unsigned id, scope;
	long long timestamp, latency;
	int type, error;
	unsigned long long value;
};

int nvmlDeviceGetFieldValues(
	const struct device *device, int count, struct field *field) {
	field->type = 1;
	field->error = field->id == 186
		? read_wide(device->folder, "instant_milliwatts", &field->value)
		: NOT_SUPPORTED;
	return SUCCESS;
}

int nvmlDeviceGetEnforcedPowerLimit(
	const struct device *device, unsigned *milliwatts) {
	return read_value(device->folder, "limit_milliwatts", milliwatts);
}

/* The GPU's, then its memory's. */
int nvmlDeviceGetUtilizationRates(
	const struct device *device, unsigned percent[2]) {
	percent[1] = 1;
	return read_value(device->folder, "load", &percent[0]);
}

/* Total, free, used. */
int nvmlDeviceGetMemoryInfo(
	const struct device *device, unsigned long long bytes[3]) {
	bytes[0] = bytes[1] = 1;
	return read_wide(device->folder, "used_bytes", &bytes[2]);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(
	const struct device *device, unsigned long long *reasons) {
	return read_wide(device->folder, "reasons", reasons);
}
