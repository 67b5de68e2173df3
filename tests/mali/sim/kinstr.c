/* The kinstr_prfcnt reader: self-describing samples of 64-bit values. */
#include "tests/mali/sim/sim.h"

#define MAX_REQUESTS 16

int kinstr_enum_info(struct enum_info *info) {
	struct enum_item items[NR_BLOCK_TYPES + 4] = {
		{.type = ENUM_REQUEST, .request = {.type = 0, .versions = 1}},
		{.type = ENUM_REQUEST, .request = {.type = 1, .versions = 1}},
		{.type = ENUM_SAMPLE_INFO, .sample_info.clocks = gpu()->clocks},
	};
	uint32_t count = 3;

	for (enum block type = 0; type < NR_BLOCK_TYPES; type++) {
		if (!block_instances(type)) {
			continue;
		}
		items[count].type = ENUM_BLOCK;
		items[count].block.type = type;
		items[count].block.instances =
			__builtin_popcount(block_instances(type));
		items[count].block.values = block_values();
		memset(items[count++].block.mask, 0xff,
			sizeof(items[0].block.mask));
	}
	count++; /* the all-zero end marker */

	if (!info->list) {
		info->item_size = sizeof(items[0]);
		info->item_count = count;
		return 0;
	}
	if (!info->item_size || info->item_count != count) {
		return -EINVAL;
	}
	memcpy((void *)(uintptr_t)info->list, items, count * sizeof(items[0]));
	return 0;
}

static int parse_requests(
	const struct request_item *req, uint32_t count, uint64_t enabled[][2]) {
	bool has_mode = false, has_enable = false;

	if (req[count - 1].type || req[count - 1].version) {
		return -EINVAL;
	}
	for (; count > 1; count--, req++) {
		uint8_t type = req->enable.type;

		if (req->version) {
			return -EINVAL;
		}
		switch (req->type) {
		case REQUEST_MODE:
			if (req->mode.periodic) {
				return req->mode.periodic == 1 ? -EOPNOTSUPP
							       : -EINVAL;
			}
			has_mode = true;
			break;
		case REQUEST_ENABLE:
			if (!block_instances(type) || req->enable.set) {
				return -EINVAL;
			}
			enabled[type][0] |= req->enable.mask[0] | 0xf;
			enabled[type][1] |= req->enable.mask[1];
			has_enable = true;
			break;
		case REQUEST_SCOPE:
			break;
		default:
			return -EINVAL;
		}
	}
	return has_mode && has_enable ? 0 : -EINVAL;
}

/* A sample lists the present blocks of the requested types. */
static uint32_t count_blocks(uint64_t enabled[][2]) {
	uint32_t blocks = 0;

	for (enum block type = 0; type < NR_BLOCK_TYPES; type++) {
		if (enabled[type][0]) {
			blocks += __builtin_popcount(block_instances(type));
		}
	}
	return blocks;
}

int kinstr_setup(union prfcnt_setup *setup) {
	uint64_t enabled[NR_BLOCK_TYPES][2] = {0};
	uint32_t count = setup->in.item_count, blocks, size;
	struct file *f;
	int ret;

	if (!setup->in.list || !setup->in.item_size || count < 2 ||
		count > MAX_REQUESTS) {
		return -EINVAL;
	}
	ret = parse_requests((void *)(uintptr_t)setup->in.list, count, enabled);
	if (ret) {
		return ret;
	}
	blocks = count_blocks(enabled);
	size = (blocks + 3) * sizeof(struct meta_item) +
		blocks * block_values() * sizeof(uint64_t);
	ret = ring_open(FILE_KINSTR, MAX_SLOTS, size, &f);
	if (ret < 0) {
		return ret;
	}
	memcpy(f->enabled, enabled, sizeof(enabled));
	trace_enabled("kinstr", f);
	setup->out.item_size = sizeof(struct meta_item);
	setup->out.mmap_size = MAX_SLOTS * size;
	return ret;
}

static void write_sample(
	struct file *f, uint64_t user_data, enum dump_fate fate) {
	uint32_t flags = fate == DUMP_ERROR ? SAMPLE_ERROR : 0;
	struct meta_item *item = (struct meta_item *)ring_slot(f, f->written);
	uint64_t *values = (uint64_t *)(item + count_blocks(f->enabled) + 3);
	uint64_t now = now_ns();
	uint32_t state = 0;

	/* Block states arrived with ABI 11.41 and 1.23. */
	if (gpu()->minor >= (is_csf() ? 23 : 41)) {
		state = STATE_ON | STATE_AVAILABLE | STATE_NORMAL;
	}

	memset(item, 0, f->slot_size);
	*item++ = (struct meta_item){
		.type = META_SAMPLE,
		.sample = {f->start_ns, now, f->written, user_data, flags, 0},
	};
	*item++ = (struct meta_item){
		.type = META_CLOCK,
		.clock.domains = gpu()->clocks,
		.clock.cycles = {clock_cycles(0), clock_cycles(1)},
	};
	for (enum block type = 0; type < NR_BLOCK_TYPES; type++) {
		uint32_t left = f->enabled[type][0] ? block_instances(type) : 0;

		for (uint32_t nth = 0; left; left &= left - 1, nth++) {
			uint32_t instance = __builtin_ctz(left);

			item->type = META_BLOCK;
			item->block.type = type;
			item->block.idx = config()->gaps ? instance : nth;
			item->block.state = state;
			item->block.values_offset = (uint8_t *)values - f->ring;
			item++;
			block_read(f, type, instance, values);
			/* The hardware saturates, and no flag tells of it. */
			for (uint32_t i = 4; i < block_values(); i++) {
				if (fate == DUMP_OVERFLOW ||
					values[i] > UINT32_MAX) {
					values[i] = UINT32_MAX;
				} else if (flags) {
					values[i] = JUNK;
				}
			}
			values += block_values();
		}
	}
	f->start_ns = now;
	f->written++;
}

static int sample_sync(struct file *f, uint64_t user_data) {
	enum dump_fate fate = dump_begin(f);

	if (fate == DUMP_SILENT) {
		return 0;
	}
	/* The last slot is kept for the sample that STOP takes. */
	if (f->written - f->returned >= f->slots - 1) {
		return -EBUSY;
	}
	write_sample(f, user_data, fate);
	f->late = fate == DUMP_LATE;
	return 0;
}

static int command(struct file *f, const struct prfcnt_cmd *cmd) {
	bool full = f->written - f->returned == f->slots;

	switch (cmd->cmd) {
	case CMD_START:
		if (f->active) {
			return 0;
		}
		if (full) {
			return -EBUSY;
		}
		f->active = true;
		f->start_ns = now_ns();
		return 0;
	case CMD_STOP:
		if (!f->active) {
			return -EINVAL;
		}
		f->active = false;
		if (!full && !dump_is_silent()) {
			write_sample(f, cmd->user_data, DUMP_OK);
		}
		return 0;
	case CMD_SAMPLE_SYNC:
		return f->active ? sample_sync(f, cmd->user_data) : -EINVAL;
	case CMD_DISCARD:
		if (f->fetched == f->returned) {
			f->returned = f->written;
		}
		f->fetched = f->written;
		return 0;
	}
	return -EINVAL;
}

int kinstr_ioctl(struct file *f, uint32_t cmd, void *arg) {
	uint8_t *oldest = ring_slot(f, f->returned);
	struct prfcnt_access *access = arg;

	if (!arg) {
		return -EFAULT;
	}
	switch (_IOC_NR(cmd)) {
	case PRFCNT_CMD:
		return command(f, arg);
	case PRFCNT_GET_SAMPLE:
		*access = (struct prfcnt_access){0};
		if (f->written == f->returned) {
			return -EINVAL;
		}
		if (f->fetched != f->returned) {
			return -EBUSY;
		}
		*access =
			(struct prfcnt_access){f->fetched++, oldest - f->ring};
		return 0;
	case PRFCNT_PUT_SAMPLE:
		if (f->fetched == f->returned ||
			access->sequence != f->returned ||
			access->offset != (uint64_t)(oldest - f->ring)) {
			return -EINVAL;
		}
		/* All dumps are alike, so only wiping shows a read from the
		 * wrong slot. */
		memset(oldest, 0, f->slot_size);
		f->returned = f->fetched;
		return 0;
	}
	return -EINVAL;
}
