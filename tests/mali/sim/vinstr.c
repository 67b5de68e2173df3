/* The vinstr reader: 64 32-bit words a block, and blocks at fixed places. */
#include "tests/mali/sim/sim.h"

#define WORDS 64
#define ABSENT 31 /* a core that no GPU with layout v4 has */
#define SHORT_META offsetof(struct vinstr_meta, cycles)

/* Absent cores below the highest present one keep their place in the buffer. */
static uint32_t places(enum block type) {
	return 32 - __builtin_clz(block_instances(type));
}

static uint32_t dump_blocks(void) {
	if (gpu()->v4_groups) {
		return 8 * __builtin_popcount(gpu()->v4_groups);
	}
	return 2 + places(BLK_MEM) + places(BLK_CORE);
}

/* Each bit of a setup mask enables four counters. */
static uint64_t widen(uint32_t mask) {
	uint64_t wide = 0;

	for (int bit = 0; bit < WORDS / 4; bit++) {
		if (mask >> bit & 1) {
			wide |= 0xfULL << 4 * bit;
		}
	}
	return wide;
}

int vinstr_setup(const struct reader_setup *setup) {
	uint32_t slots = setup->buffer_count;
	struct file *f;
	int fd;

	if (!slots || slots > MAX_SLOTS || slots & (slots - 1)) {
		return -EINVAL;
	}
	fd = ring_open(FILE_VINSTR, slots,
		dump_blocks() * WORDS * sizeof(uint32_t), &f);
	if (fd < 0) {
		return fd;
	}
	f->enabled[BLK_FE][0] = widen(setup->fe_bm);
	f->enabled[BLK_TILER][0] = widen(setup->tiler_bm);
	f->enabled[BLK_MEM][0] = widen(setup->mmu_l2_bm);
	f->enabled[BLK_CORE][0] = widen(setup->shader_bm);
	trace_enabled("vinstr", f);
	return fd;
}

static void write_block(const struct file *f, enum block type,
	uint32_t instance, uint32_t *out) {
	uint64_t values[128];

	if (!(block_instances(type) >> instance & 1)) {
		for (int i = 0; i < WORDS; i++) {
			out[i] = config()->gaps && i >= 4 ? JUNK : 0;
		}
		return;
	}
	block_read(f, type, instance, values);
	for (int i = 0; i < WORDS; i++) {
		out[i] = values[i] > UINT32_MAX ? UINT32_MAX : values[i];
	}
}

/* A core group has four cores, a tiler, an L2, a gap and the job manager. */
static void write_v4(const struct file *f, uint32_t (*out)[WORDS]) {
	uint32_t groups = gpu()->v4_groups;
	/* panfrost leaves a second group off; r28p0 overlooks its cores. */
	bool powered = !is_drm(), copied = gpu()->major == 10;

	for (uint32_t group = 0; groups; group++, out += 8) {
		uint32_t first = __builtin_ctz(groups);

		groups &= groups - 1;
		for (uint32_t i = 0; i < 8; i++) {
			write_block(f, BLK_CORE, ABSENT, out[i]);
		}
		for (uint32_t i = 0;
			i < 4 && (group == 0 || (powered && copied)); i++) {
			write_block(f, BLK_CORE, first + i, out[i]);
		}
		if (group == 0 || powered) {
			write_block(f, BLK_MEM, group, out[5]);
		}
		if (group == 0) {
			write_block(f, BLK_TILER, 0, out[4]);
			write_block(f, BLK_FE, 0, out[7]);
		}
	}
}

static void write_v5(const struct file *f, uint32_t *out) {
	for (enum block type = BLK_FE; type <= BLK_CORE; type++) {
		for (uint32_t i = 0; i < places(type); i++, out += WORDS) {
			write_block(f, type, i, out);
		}
	}
}

void write_dump(const struct file *f, bool saturated, uint32_t *out) {
	if (saturated) {
		memset(out, 0xff, dump_blocks() * WORDS * sizeof(*out));
	} else if (gpu()->v4_groups) {
		write_v4(f, (uint32_t(*)[WORDS])out);
	} else {
		write_v5(f, out);
	}
}

static int dump(struct file *f) {
	enum dump_fate fate = dump_begin(f);

	if (fate == DUMP_ERROR || fate == DUMP_SILENT) {
		return fate == DUMP_ERROR ? -EIO : 0;
	}
	if (f->written - f->returned == f->slots) {
		return -EBUSY;
	}
	write_dump(
		f, fate == DUMP_OVERFLOW, (uint32_t *)ring_slot(f, f->written));
	f->stamp[f->written++ % f->slots] = now_ns();
	f->late = fate == DUMP_LATE;
	return 0;
}

static int get_buffer(struct file *f, void *arg, size_t size) {
	uint32_t idx = f->fetched % f->slots;
	struct vinstr_meta meta = {
		.timestamp = f->stamp[idx],
		.buffer_idx = idx,
		.cycles = {clock_cycles(0), clock_cycles(1)},
	};

	if (f->fetched == f->written) {
		return -EAGAIN;
	}
	if (f->fetched != f->returned) {
		return -EBUSY;
	}
	memcpy(arg, &meta, size);
	f->fetched++;
	return 0;
}

static int put_buffer(struct file *f, const void *arg, size_t size) {
	struct vinstr_meta meta;

	memcpy(&meta, arg, size);
	if (f->fetched == f->returned) {
		return -EPERM;
	}
	if (meta.buffer_idx != f->returned % f->slots) {
		return -EINVAL;
	}
	/* Dumps are alike, so only wiping shows a read of the wrong slot. */
	memset(ring_slot(f, f->returned++), 0, f->slot_size);
	return 0;
}

int vinstr_ioctl(struct file *f, uint32_t cmd, void *arg) {
	uint32_t nr = _IOC_NR(cmd), size = _IOC_SIZE(cmd),
		 clocks = gpu()->clocks;
	uint32_t *word = arg;

	if (_IOC_TYPE(cmd) != VINSTR_MAGIC) {
		return -EINVAL;
	}

	/* These take their argument by value. */
	switch (nr) {
	case VINSTR_DUMP:
		return dump(f);
	case VINSTR_CLEAR:
	case VINSTR_ENABLE_EVENT:
	case VINSTR_DISABLE_EVENT:
		return 0;
	case VINSTR_SET_INTERVAL:
		return (uint32_t)(uintptr_t)arg ? -EOPNOTSUPP : 0;
	}

	if (!arg) {
		return -EFAULT;
	}
	switch (nr) {
	case VINSTR_GET_HWVER:
		*word = config()->hwver;
		return 0;
	case VINSTR_GET_BUFFER_SIZE:
		*word = f->slot_size;
		return 0;
	case VINSTR_GET_API_VERSION:
		if (size != 4 && (size != 8 || !clocks)) {
			return -EINVAL;
		}
		word[0] = config()->api;
		if (size == 8) {
			word[1] = (1 << clocks) - 1;
		}
		return 0;
	case VINSTR_GET_BUFFER:
	case VINSTR_PUT_BUFFER:
		if (size != SHORT_META &&
			(size != sizeof(struct vinstr_meta) || !clocks)) {
			return -EINVAL;
		}
		if (nr == VINSTR_GET_BUFFER) {
			return get_buffer(f, arg, size);
		}
		return put_buffer(f, arg, size);
	}
	return -EINVAL;
}
