#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "mali/reader.h"

/* A driver in good order has the sample ready when the request returns. */
#define SAMPLE_TIMEOUT_MS 250

bool gp_mali_reader_refused(struct gp_status *why) {
	gp_status_set(why, "%s; %s", strerror(errno),
		errno == EBUSY ? "close the other profiler that is using them"
			       : "see dmesg for the driver's reason");
	return false;
}

bool gp_mali_reader_map(struct gp_mali_reader *reader, size_t size) {
	void *memory = reader->ring.open
		? mmap(NULL, size, PROT_READ, MAP_PRIVATE, reader->ring.number,
			  0)
		: mmap(NULL, size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED) {
		return false;
	}
	reader->memory = memory;
	reader->memory_size = size;
	return true;
}

void gp_mali_reader_stop(struct gp_mali_reader *reader) {
	if (reader->interface && reader->interface->stop &&
		gp_fd_is_intact(&reader->node)) {
		reader->interface->stop(reader);
	}
	if (reader->memory) {
		munmap(reader->memory, reader->memory_size);
	}
	gp_fd_close(&reader->ring);
	gp_fd_close(&reader->node);
	*reader = (struct gp_mali_reader){0};
}

bool gp_mali_reader_start(struct gp_mali_reader *reader,
	const struct gp_mali_device *device,
	const struct gp_mali_sample *sample, struct gp_status *why) {
	struct gp_status later_reason;
	for (size_t i = 0;
		i < GP_LENGTH(device->interfaces) && device->interfaces[i];
		i++) {
		reader->device = *device;
		if (!gp_fd_adopt(&reader->node, gp_mali_device_open(device))) {
			return gp_mali_reader_refused(why);
		}
		if (device->interfaces[i]->start(
			    reader, sample, i == 0 ? why : &later_reason)) {
			reader->interface = device->interfaces[i];
			return true;
		}
		gp_mali_reader_stop(reader);
	}
	return false;
}

static enum gp_mali_outcome take(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample) {
	gp_mali_sample_clear(sample);
	if (reader->ring.open) {
		struct pollfd ring = {reader->ring.number, POLLIN};
		int ready = poll(&ring, 1, SAMPLE_TIMEOUT_MS);
		if (!gp_fd_is_intact(&reader->ring)) {
			return GP_MALI_CLOSED;
		}
		if (ready <= 0) {
			return GP_MALI_SILENT;
		}
	}
	return reader->interface->take(reader, sample);
}

static bool is_intact(const struct gp_mali_reader *reader) {
	return gp_fd_is_intact(
		reader->ring.open ? &reader->ring : &reader->node);
}

enum gp_mali_outcome gp_mali_reader_dump(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample) {
	if (!is_intact(reader)) {
		return GP_MALI_CLOSED;
	}
	int64_t requested_ns = gp_now_ns();
	int64_t requested_raw_ns = gp_clock_ns(CLOCK_MONOTONIC_RAW);
	if (!reader->interface->request(reader)) {
		if (errno == ETIMEDOUT) {
			return GP_MALI_SILENT;
		}
		return is_intact(reader) ? GP_MALI_FAILED : GP_MALI_CLOSED;
	}
	enum gp_mali_outcome outcome = take(reader, sample);

	/* Without a sound stamp, assume the latest that it can have been. */
	int64_t now = gp_now_ns();
	int64_t stamped = requested_ns + (sample->stamp_ns - requested_raw_ns);
	bool sound = stamped >= requested_ns && stamped <= now;
	sample->taken_ns = sound ? stamped : now;
	return outcome;
}
