/* The ioctls of panfrost's render node, after panfrost_perfcnt.c in Linux. */
#include "tests/mali/sim/sim.h"

#define SESSION_DEAD 1
#define SESSION_RESET 2

static uint64_t refusals;

static int get_param(struct panfrost_param *request) {
	const uint64_t values[] = {
		[0] = gpu()->gpu_id >> 16,
		[1] = gpu()->gpu_id & 0xffff, /* revision */
		[2] = gpu()->core_mask,
		[4] = l2_present(),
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
	if (refusals < config()->busy_for) {
		refusals++;
		return -EBUSY;
	}
	f->active = request->enable;
	f->lost &= f->active;
	f->dead &= f->active;
	memset(f->enabled, f->active ? 0xff : 0, sizeof(f->enabled));
	trace_enabled("panfrost", f);
	return 0;
}

static int dump(struct file *f, struct panfrost_dump *request) {
	if (!f->active || request->pad) {
		return -EINVAL;
	}
	enum dump_fate fate = dump_begin(f);
	switch (fate) {
	case DUMP_ERROR:
		request->state = f->dead ? SESSION_DEAD : 0;
		return -EIO;
	case DUMP_SILENT:
	case DUMP_LATE:
		return -ETIMEDOUT;
	case DUMP_DURING_RESET:
		request->state = SESSION_RESET;
		return -EAGAIN;
	default:
		request->state = fate == DUMP_AFTER_RESET ? SESSION_RESET : 0;
		write_dump(f, fate == DUMP_OVERFLOW,
			(uint32_t *)(uintptr_t)request->buffer);
		return 0;
	}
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
	case PANFROST_SHORT_DUMP:
		/* DRM pads a short argument with zeros. */
		return panfrost_ioctl(f, PANFROST_DUMP,
			&(struct panfrost_dump){*(uint64_t *)arg});
	default:
		return -EINVAL;
	}
}
