/* kbase's older counter interface: 32-bit values at fixed places. */
#include <errno.h>

#include "mali/drivers/backends.h"
#include "mali/drivers/kbase_abi.h"

/* Old drivers map only whole pages, which 16 buffers of any size make. */
#define MOST_BUFFERS 16

/* A bit of the mask enables four counters. */
static uint32_t enable_mask(const struct gp_mali_sums *sums) {
	uint32_t mask = 0;
	for (size_t i = 0; i < sums->wanted_count; i++) {
		if (sums->wanted[i] < GP_MALI_PACKED_VALUES) {
			mask |= 1U << sums->wanted[i] / 4;
		}
	}
	return mask;
}

static int open_ring(
	const struct gp_mali_reader *reader, struct gp_vinstr_setup setup) {
	int node = reader->node.number;
	if (reader->device.abi_major != GP_KBASE_LEGACY) {
		return ioctl(node, GP_VINSTR_SETUP, &setup);
	}
	struct gp_kbase_legacy_setup call = {.setup = setup};
	return gp_kbase_legacy_call(node, GP_KBASE_LEGACY_SETUP, &call.header)
		? call.reader
		: -1;
}

static bool lacks_memory(struct gp_status *why) {
	gp_status_set(why,
		"the driver has too little contiguous memory, which a reboot frees");
	return false;
}

static bool map_buffers(
	struct gp_mali_reader *reader, uint32_t count, struct gp_status *why) {
	int ring = reader->ring.number;
	uint32_t api = 0, layout = 0, size = 0;
	if (ioctl(ring, GP_VINSTR_API_VERSION, &api) != 0 ||
		ioctl(ring, GP_VINSTR_LAYOUT, &layout) != 0 ||
		ioctl(ring, GP_VINSTR_BUFFER_SIZE, &size) != 0) {
		return gp_mali_reader_refused(why);
	}
	/* Layout 6 places its blocks as 5 does. */
	unsigned expected = reader->device.model->dump_layout;
	if (api != 1 || (layout == 6 ? 5 : layout) != expected ||
		size < gp_mali_packed_size(&reader->device)) {
		gp_status_set(why,
			"the driver has vinstr version %u with layout v%u in %u "
			"bytes, and gpuprof reads version 1 with v%u; "
			"update the older of the two",
			api, layout, size, expected);
		return false;
	}
	reader->item_size = size;
	if (gp_mali_reader_map(reader, (size_t)size * count)) {
		return true;
	}
	return count < MOST_BUFFERS ? lacks_memory(why)
				    : gp_mali_reader_refused(why);
}

static bool start(struct gp_mali_reader *reader,
	const struct gp_mali_sample *sample, struct gp_status *why) {
	if (!gp_kbase_connect(&reader->device, reader->node.number)) {
		return gp_mali_reader_refused(why);
	}
	struct gp_vinstr_setup setup = {
		.buffer_count = MOST_BUFFERS,
		.fe_mask = enable_mask(&sample->blocks[GP_MALI_BLOCK_FE]),
		.core_mask = enable_mask(&sample->blocks[GP_MALI_BLOCK_CORE]),
		.tiler_mask = enable_mask(&sample->blocks[GP_MALI_BLOCK_TILER]),
		.mem_mask = enable_mask(&sample->blocks[GP_MALI_BLOCK_MEM]),
	};
	/* The ring must be contiguous, which gets harder with uptime. */
	for (; setup.buffer_count > 0; setup.buffer_count /= 2) {
		if (gp_fd_adopt(&reader->ring, open_ring(reader, setup))) {
			return map_buffers(reader, setup.buffer_count, why);
		}
	}
	return errno == ENOMEM ? lacks_memory(why)
			       : gp_mali_reader_refused(why);
}

static bool request(struct gp_mali_reader *reader) {
	return ioctl(reader->ring.number, GP_VINSTR_DUMP, 0UL) == 0;
}

static enum gp_mali_outcome take(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample) {
	struct gp_vinstr_buffer buffer = {0};
	if (ioctl(reader->ring.number, GP_VINSTR_GET, &buffer) != 0) {
		return GP_MALI_FAILED;
	}
	bool inside = buffer.index < reader->memory_size / reader->item_size;
	if (inside) {
		const uint32_t *words = reader->memory;
		gp_mali_sample_add_packed(sample, &reader->device,
			words +
				buffer.index * reader->item_size /
					sizeof(*words));
		sample->stamp_ns = (int64_t)buffer.time_ns;
	}
	ioctl(reader->ring.number, GP_VINSTR_PUT, &buffer);
	return inside ? GP_MALI_DUMPED : GP_MALI_FAILED;
}

const struct gp_mali_interface gp_vinstr = {
	.name = "vinstr",
	.start = start,
	.request = request,
	.take = take,
};
