/* kbase's newer counter interface: 64-bit values in listed blocks. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "mali/drivers/backends.h"
#include "mali/drivers/kbase_abi.h"

static bool note_blocks(struct gp_mali_reader *reader, const uint8_t *list,
	const struct gp_kinstr_enumeration *shape, struct gp_status *why) {
	for (size_t i = 0; i < shape->item_count; i++) {
		struct gp_kinstr_item item;
		memcpy(&item, list + i * shape->item_size, sizeof(item));
		/* The end marker has a block's type, but no values. */
		if (item.type == GP_KINSTR_ENUM_BLOCK && item.values != 0 &&
			item.block < GP_MALI_BLOCK_COUNT && item.set == 0) {
			reader->block_values[item.block] = item.values;
		}
	}
	if (reader->block_values[GP_MALI_BLOCK_FE] == 0) {
		gp_status_set(why,
			"the driver does not offer the primary counter set; "
			"use a kernel that is built with it");
		return false;
	}
	return true;
}

static bool enumerate(struct gp_mali_reader *reader, struct gp_status *why) {
	struct gp_kinstr_enumeration call = {0};
	int node = reader->node.number;
	if (!gp_kbase_connect(&reader->device, node) ||
		ioctl(node, GP_KINSTR_ENUMERATE, &call) != 0) {
		return gp_mali_reader_refused(why);
	}
	if (call.item_size < sizeof(struct gp_kinstr_item)) {
		errno = EPROTO;
		return gp_mali_reader_refused(why);
	}
	const struct gp_kinstr_enumeration shape = call;
	uint8_t *list = calloc(shape.item_count, shape.item_size);
	call.list = (uintptr_t)list;
	bool listed = list && ioctl(node, GP_KINSTR_ENUMERATE, &call) == 0;
	bool noted = listed ? note_blocks(reader, list, &shape, why)
			    : gp_mali_reader_refused(why);
	free(list);
	return noted;
}

static bool command(struct gp_mali_reader *reader, enum gp_kinstr_verb verb) {
	struct gp_kinstr_command call = {.verb = (uint16_t)verb};
	return ioctl(reader->ring.number, GP_KINSTR_COMMAND, &call) == 0;
}

static bool start(struct gp_mali_reader *reader,
	const struct gp_mali_sample *sample, struct gp_status *why) {
	if (!enumerate(reader, why)) {
		return false;
	}
	/* Manual mode and the end marker are both all zero but for the type. */
	struct gp_kinstr_item items[GP_MALI_BLOCK_COUNT + 2] = {
		{.type = GP_KINSTR_REQUEST_MODE}};
	uint32_t count = 1;
	for (unsigned block = 0; block < GP_MALI_BLOCK_COUNT; block++) {
		const struct gp_mali_sums *sums = &sample->blocks[block];
		/* A request must name a block, even for no counter. */
		bool wanted =
			sums->wanted_count > 0 || block == GP_MALI_BLOCK_FE;
		if (wanted && reader->block_values[block] > 0) {
			items[count++] = (struct gp_kinstr_item){
				.type = GP_KINSTR_REQUEST_ENABLE,
				.block = (uint8_t)block,
				.mask = {sums->mask[0], sums->mask[1]},
			};
		}
	}
	union gp_kinstr_setup setup = {
		.in = {count + 1, sizeof(items[0]), (uintptr_t)items}};
	if (!gp_fd_adopt(&reader->ring,
		    ioctl(reader->node.number, GP_KINSTR_SETUP, &setup))) {
		return gp_mali_reader_refused(why);
	}
	reader->item_size = setup.out.meta_size;
	errno = EPROTO;
	return (reader->item_size >= sizeof(struct gp_kinstr_meta) &&
		       gp_mali_reader_map(reader, setup.out.ring_size) &&
		       command(reader, GP_KINSTR_START)) ||
		gp_mali_reader_refused(why);
}

static bool request(struct gp_mali_reader *reader) {
	return command(reader, GP_KINSTR_SAMPLE_SYNC);
}

/* NULL unless the ring has that many bytes there. */
static const void *in_ring(
	const struct gp_mali_reader *reader, uint64_t offset, size_t size) {
	bool inside = offset <= reader->memory_size &&
		size <= reader->memory_size - offset;
	return inside ? (const uint8_t *)reader->memory + offset : NULL;
}

/* By type alone, because drivers disagree on how to number the cores. */
static bool add_block(const struct gp_mali_reader *reader,
	struct gp_mali_sample *sample, const struct gp_kinstr_meta *meta) {
	if (meta->block.type >= GP_MALI_BLOCK_COUNT) {
		return true;
	}
	size_t count = reader->block_values[meta->block.type];
	const uint64_t *values = in_ring(
		reader, meta->block.values_offset, count * sizeof(*values));
	if (values) {
		gp_mali_sample_add_block(
			sample, meta->block.type, values, count);
	}
	return values != NULL;
}

static enum gp_mali_outcome add_blocks(const struct gp_mali_reader *reader,
	struct gp_mali_sample *sample, uint64_t offset) {
	uint32_t flags = GP_KINSTR_FLAG_ERROR;
	for (;; offset += reader->item_size) {
		const struct gp_kinstr_meta *meta =
			in_ring(reader, offset, sizeof(*meta));
		if (!meta ||
			(meta->type == GP_KINSTR_META_BLOCK &&
				!add_block(reader, sample, meta))) {
			return GP_MALI_FAILED;
		}
		if (meta->type == GP_KINSTR_META_SAMPLE) {
			flags = meta->sample.flags;
			sample->stamp_ns = (int64_t)meta->sample.end_ns;
		} else if (meta->type == GP_KINSTR_META_END) {
			break;
		}
	}
	return flags & GP_KINSTR_FLAG_ERROR ? GP_MALI_FAILED : GP_MALI_DUMPED;
}

static enum gp_mali_outcome take(
	struct gp_mali_reader *reader, struct gp_mali_sample *sample) {
	struct gp_kinstr_access access = {0};
	if (ioctl(reader->ring.number, GP_KINSTR_GET, &access) != 0) {
		return GP_MALI_FAILED;
	}
	enum gp_mali_outcome outcome =
		add_blocks(reader, sample, access.offset);
	ioctl(reader->ring.number, GP_KINSTR_PUT, &access);
	return outcome;
}

const struct gp_mali_interface gp_kinstr = {
	.name = "kinstr_prfcnt",
	.start = start,
	.request = request,
	.take = take,
};
