/* The ioctls of /dev/mali0 itself: handshake, properties, opening a reader. */
#include "tests/mali/sim/sim.h"

#define CONTEXT_FLAGS 0x7a /* submit-disabled and the MMU group id */

struct prop {
	uint32_t code, log2_bytes;
	uint64_t value;
};

static bool wide_id(void) {
	return gpu()->gpu_id >> 32;
}

static uint32_t product_id(void) {
	return gpu()->gpu_id >> (wide_id() ? 32 : 16);
}

/* 0 status, 1 minor, 2 major */
static uint16_t revision(int part) {
	static const uint8_t shift[] = {0, 4, 12}, mask[] = {0xf, 0xff, 0xf};
	uint64_t id = gpu()->gpu_id;

	return wide_id() ? id >> 8 * part & 0xff
			 : id >> shift[part] & mask[part];
}

static int version_check(struct file *f, uint16_t *major, uint16_t *minor) {
	/* A caller that names our major gets the lower of the two minors. */
	if (*major != gpu()->major || *minor > gpu()->minor) {
		*minor = gpu()->minor;
	}
	*major = gpu()->major;
	if (f->state != NEED_VERSION) {
		return -EPERM;
	}
	f->state = NEED_FLAGS;
	return 0;
}

static int set_flags(struct file *f, uint32_t flags) {
	if (flags & ~CONTEXT_FLAGS) {
		return -EINVAL;
	}
	if (f->state != NEED_FLAGS) {
		return -EPERM;
	}
	f->state = READY;
	return 0;
}

static size_t put_le(uint8_t *out, uint64_t value, size_t bytes) {
	for (size_t i = 0; i < bytes; i++) {
		out[i] = value >> 8 * i;
	}
	return bytes;
}

static int get_gpuprops(const struct get_gpuprops *req) {
	const struct profile *p = gpu();
	const struct prop props[] = {
		{1, 2, product_id()}, {2, 1, revision(0)}, {3, 1, revision(1)},
		{4, 1, revision(2)}, {6, 2, 800000}, /* top frequency, kHz */
		{12, 3, 4ULL << 30}, /* memory size */
		{13, 0, L2_LOG2_LINE}, {14, 0, L2_LOG2_SIZE},
		{15, 0, p->l2_slices},
		{25, 3, p->core_mask}, /* SHADER_PRESENT */
		{26, 3, 1}, /* TILER_PRESENT */
		{27, 3, l2_present()}, {29, 2, l2_features()},
		{30, 2, p->arch >= 11 ? 4 : 2}, /* CORE_FEATURES */
		{31, 2, mem_features()}, {55, wide_id() ? 3 : 2, p->gpu_id},
		{59, 2, 0x04006000}, /* THREAD_FEATURES */
		{61, 2, 1}, /* coherency groups */
		{62, 2, 1}, /* core groups */
		{64, 3, p->core_mask}, /* cores of group 0 */
		{65, 3, 0},
		{200, 1, 0xffff}, /* a code that readers must skip */
	};
	uint8_t blob[GP_LENGTH(props) * 12];
	size_t size = 0;

	for (size_t i = 0; i < GP_LENGTH(props); i++) {
		size += put_le(blob + size,
			props[i].code << 2 | props[i].log2_bytes, 4);
		size += put_le(
			blob + size, props[i].value, 1 << props[i].log2_bytes);
	}
	if (req->flags || (req->size && req->size < size)) {
		return -EINVAL;
	}
	if (req->size && !req->buffer) {
		return -EFAULT;
	}
	if (req->size) {
		memcpy((void *)(uintptr_t)req->buffer, blob, size);
	}
	return size;
}

static int get_glb_iface(union glb_iface *iface) {
	memset(iface, 0, sizeof(*iface));
	iface->out.version = (gpu()->arch - 9) << 24 | 1 << 16;
	iface->out.groups = 8;
	iface->out.streams = 64;
	return 0;
}

static int legacy_gpuprops(struct uk_gpuprops *props) {
	*props = (struct uk_gpuprops){
		.product_id = product_id(),
		.status = revision(0),
		.minor = revision(1),
		.major = revision(2),
		.l2_log2_line = L2_LOG2_LINE,
		.l2_log2_size = L2_LOG2_SIZE,
		.l2_slices = gpu()->l2_slices,
		.l2_features = l2_features(),
		.shader_present = gpu()->core_mask,
		.tiler_present = 1,
		.l2_present = l2_present(),
		.gpu_id = gpu()->gpu_id,
		.groups = 1,
		.core_groups = 1,
		.group[0].core_mask = gpu()->core_mask,
		.group[0].cores = __builtin_popcount(gpu()->core_mask),
	};
	return 0;
}

static bool is_legacy_call(uint32_t cmd) {
	return cmd == UK_VERSION_CHECK || cmd == UK_SET_FLAGS ||
		cmd == UK_GET_GPUPROPS || cmd == UK_READER_SETUP;
}

/* The old driver goes by the id in the argument, and puts its status there. */
static int legacy_ioctl(struct file *f, uint32_t cmd, void *arg) {
	struct uk_reader_setup *reader = arg;
	struct uk_version *version = arg;
	struct uk_flags *flags = arg;
	uint32_t *id = arg;
	int ret;

	/* Any other call with id 0 is a version check of the wrong size. */
	if (!is_legacy_call(cmd)) {
		if (_IOC_SIZE(cmd) < sizeof(*id) || *id != 0) {
			return -EINVAL;
		}
		*id = 3;
		return 0;
	}
	if (*id != (cmd == UK_VERSION_CHECK ? 0 : 512 + _IOC_NR(cmd))) {
		return -EINVAL;
	}

	if (cmd == UK_VERSION_CHECK) {
		ret = version_check(f, &version->major, &version->minor);
	} else if (cmd == UK_SET_FLAGS) {
		ret = set_flags(f, flags->flags);
	} else if (f->state != READY) {
		return -EINVAL;
	} else if (cmd == UK_GET_GPUPROPS) {
		ret = legacy_gpuprops(arg);
	} else if ((ret = vinstr_setup(&reader->setup)) >= 0) {
		reader->fd = ret;
	}
	*id = ret < 0 ? 3 : 0;
	return 0;
}

int device_ioctl(struct file *f, uint32_t cmd, void *arg) {
	struct version_check *version = arg;
	enum iface iface = gpu()->iface;
	bool kinstr = iface == IF_KINSTR || config()->both;
	bool vinstr = iface != IF_KINSTR || config()->both;

	if (!arg) {
		return _IOC_SIZE(cmd) ? -EFAULT : -ENOTTY;
	}
	if (is_drm()) {
		return iface == IF_PANFROST ? panfrost_ioctl(f, cmd, arg)
					    : -EINVAL;
	}
	if (iface == IF_UK || (iface == IF_LEGACY && is_legacy_call(cmd))) {
		return legacy_ioctl(f, cmd, arg);
	}

	if (cmd == KBASE_VERSION_CHECK_JM || cmd == KBASE_VERSION_CHECK_CSF) {
		if (is_csf() != (cmd == KBASE_VERSION_CHECK_CSF)) {
			return -EPERM;
		}
		return version_check(f, &version->major, &version->minor);
	}
	if (cmd == KBASE_SET_FLAGS) {
		return set_flags(f, *(uint32_t *)arg);
	}
	if (cmd == KBASE_PRFCNT_ENUM_INFO && kinstr) {
		return kinstr_enum_info(arg);
	}
	if (cmd == KBASE_PRFCNT_SETUP && kinstr) {
		return kinstr_setup(arg);
	}

	if (f->state != READY) {
		return -EPERM;
	}
	if (cmd == KBASE_GET_GPUPROPS) {
		return get_gpuprops(arg);
	}
	if (cmd == KBASE_GET_GLB_IFACE && is_csf()) {
		return get_glb_iface(arg);
	}
	if (cmd == KBASE_READER_SETUP && vinstr) {
		return vinstr_setup(arg);
	}
	return -ENOTTY;
}
