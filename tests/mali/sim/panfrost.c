/* The ioctls of panfrost's render node, after panfrost_perfcnt.c in Linux. */
#include "tests/mali/sim/sim.h"

static int get_param(struct panfrost_param *request) {
	const uint64_t values[] = {
		[0] = gpu()->gpu_id >> 16,
		[1] = gpu()->gpu_id & 0xffff, /* revision */
		[2] = gpu()->core_mask,
		[4] = 1, /* L2_PRESENT: not the slices */
		[8] = l2_features(),
		[11] = mem_features(),
	};
	if (request->pad || request->param >= GP_LENGTH(values)) {
		return -EINVAL;
	}
	request->value = values[request->param];
	return 0;
}

static int enable(struct file *f, const struct panfrost_enable *request) {
	if (request->counter_set > (gpu()->arch >= 6)) {
		return -EINVAL;
	}
	if (!request->enable && !f->active) {
		return -EINVAL;
	}
	if (config()->busy) {
		return -EBUSY;
	}
	f->active = request->enable;
	memset(f->enabled, f->active ? 0xff : 0, sizeof(f->enabled));
	trace_enabled("panfrost", f);
	return 0;
}

static int dump(struct file *f, const uint64_t *buffer) {
	if (!f->active) {
		return -EINVAL;
	}
	enum dump_fate fate = dump_begin();
	if (fate != DUMP_OK && fate != DUMP_OVERFLOW) {
		return fate == DUMP_ERROR ? -EIO : -ETIMEDOUT;
	}
	write_v5(f, fate == DUMP_OVERFLOW, (uint32_t *)(uintptr_t)*buffer);
	return 0;
}

int panfrost_ioctl(struct file *f, uint32_t cmd, void *arg) {
	struct drm_version *version = arg;

	switch (cmd) {
	case DRM_VERSION:
		*version = (struct drm_version){gpu()->major, gpu()->minor};
		return 0;
	case PANFROST_GET_PARAM:
		return get_param(arg);
	case PANFROST_ENABLE:
		return config()->locked ? -ENOSYS : enable(f, arg);
	case PANFROST_DUMP:
		return config()->locked ? -ENOSYS : dump(f, arg);
	default:
		return -EINVAL;
	}
}
