/* The DRM core and amdgpu ioctls: device facts, buffers, submits and fences. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <libdrm/amdgpu_drm.h>

#include "rig.h"

#define NR(name)	_IOC_NR(DRM_IOCTL_##name)
#define VA_MASK		((1ull << 48) - 1)
#define HEAP_SIZE	(4ull << 30)
#define MAX_HANDLES	16384
#define MAX_LAG		255
#define CATCH_UP_NS	2000000000ull

static const struct chip chips[] = {
	/* name      PCI id  family rev  GFX   SE SA CU  RB  L2  timer   sclk  mclk  memory    addr_config */
	{ "polaris10", 0x67df, 130, 0x51,  8, 0, 4, 1,  9,  8,  8,  25000, 1360, 2000,  5,  256, 0x22011003, false },
	{ "vega10",    0x687f, 141, 0x01,  9, 0, 4, 1, 16, 16, 16,  27000, 1630,  945,  6, 2048, 0x2a114042, false },
	{ "raven",     0x15dd, 142, 0x01,  9, 0, 1, 1, 11,  2,  4,  25000, 1400, 1200,  8,  128, 0x24000042, true },
	{ "navi10",    0x731f, 143, 0x03, 10, 1, 2, 2, 10, 16, 16, 100000, 2100,  875,  9,  256, 0x00100044, false },
	{ "navi21",    0x73bf, 143, 0x29, 10, 3, 4, 2, 10, 16, 16, 100000, 2475, 1000,  9,  256, 0x00000444, false },
	{ "vangogh",   0x163f, 144, 0x01, 10, 3, 1, 1,  8,  2,  4, 100000, 1600,  687, 10,  128, 0x00000142, true },
	{ "navi31",    0x744c, 145, 0x01, 11, 0, 6, 2,  8, 24, 24, 100000, 2371, 1249,  9,  384, 0x00000545, false },
};

/* What a buffer takes along when exported.  Its contents stay behind. */
struct bo_desc {
	uint64_t id;
	struct drm_amdgpu_gem_create_in create;
	__typeof__(((struct drm_amdgpu_gem_metadata *)0)->data) metadata;
};

struct bo {
	struct bo_desc desc;
	uint64_t offset;	/* in the arena; also the mmap offset */
	char *cpu;
	int refs;
};

struct mapping {
	struct mapping *next;
	struct bo *bo;
	uint64_t va, size, offset;
};

/* A submit that has run, but whose fence has yet to signal. */
struct job {
	struct bo *fence_bo;
	uint32_t fence_offset;
	bool throttled;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;
static int arena = -1;		/* one sparse file holds every buffer */
static uint64_t arena_end, memory_used;
static struct { struct bo *bo; ino_t file; } handles[MAX_HANDLES];
static struct mapping *mappings;
static struct { bool used; uint64_t seq; } syncobjs[MAX_HANDLES];
static uint32_t last_id;	/* of contexts and buffers */
static uint32_t pstate;

static struct job jobs[MAX_LAG + 1];
static uint64_t lag, submitted, retired, last_submit_ns;
static unsigned int blocking_waits, throttle_waits, catch_ups;

uint64_t now_ns(void)
{
	struct timespec t;

	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000ull + t.tv_nsec;
}

const struct chip *rig_chip(void)
{
	static const struct chip *chip;
	const char *name;

	if (chip)
		return chip;
	name = getenv("AMDRIG_CHIP") ?: "navi21";
	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (!strcmp(name, chips[i].name))
			return chip = &chips[i];
	fprintf(stderr, "amdrig: unknown chip '%s'\n", name);
	_exit(2);
}

/* Device facts */

static void device_info(struct drm_amdgpu_info_device *d)
{
	const struct chip *c = rig_chip();

	*d = (struct drm_amdgpu_info_device) {
		.device_id = c->pci_id,
		.external_rev = c->rev,
		.family = c->family,
		.num_shader_engines = c->se,
		.num_shader_arrays_per_engine = c->sa_per_se,
		.num_cu_per_sh = c->cu_per_sa,
		.cu_active_number = c->se * c->sa_per_se * c->cu_per_sa,
		.num_rb_pipes = c->rb,
		.enabled_rb_pipes_mask = (1u << c->rb) - 1,
		.num_tcc_blocks = c->l2_slices,
		.gpu_counter_freq = c->timer_khz,
		.max_engine_clock = c->sclk_mhz * 1000,
		.max_memory_clock = c->mclk_mhz * 1000,
		.vram_type = c->vram_type,
		.vram_bit_width = c->vram_bits,
		.ids_flags = c->apu ? AMDGPU_IDS_FLAGS_FUSION : 0,
		.num_hw_gfx_contexts = 8,
		.wave_front_size = 64,
		.gart_page_size = 4096,
		.pte_fragment_size = 2 << 20,
		.virtual_address_alignment = 4096,
		.virtual_address_offset = 2 << 20,
		.virtual_address_max = 1ull << (c->gfx_major >= 9 ? 47 : 40),
		.high_va_offset = c->gfx_major >= 9 ? 0xffff800000000000 : 0,
		.high_va_max = c->gfx_major >= 9 ? 0xffffffffffe00000 : 0,
	};
	for (uint32_t se = 0; se < c->se; se++)
		for (uint32_t sa = 0; sa < c->sa_per_se; sa++)
			d->cu_bitmap[se % 4][se / 4 * 2 + sa] = (1u << c->cu_per_sa) - 1;
}

static uint32_t read_register(uint32_t reg)
{
	/* GB_TILE_MODE0..31 and GB_MACROTILE_MODE0..15 of Polaris 10 */
	static const uint32_t tiling[] = {
		0x0800310, 0x0800b10, 0x0801310, 0x0801b10, 0x0802b10, 0x0802b08, 0x0802b14, 0x0802954,
		0x0000304, 0x2000308, 0x2000310, 0x6000314, 0x6000154, 0x2400308, 0x2400310, 0x2400330,
		0x6400314, 0x6400154, 0x040030c, 0x100030c, 0x100031c, 0x1000334, 0x1000324, 0x1000164,
		0x040031c, 0x1000320, 0x1000338, 0x2c00308, 0x2c00310, 0x6c00314, 0x6c00154, 0,
		0xe8, 0xe8, 0xe8, 0xe8, 0xd4, 0xc0, 0xc0, 0, 0xec, 0xe8, 0xd4, 0xd0, 0x80, 0x40, 0x40, 0,
	};

	if (reg - 0x2644 < ARRAY_SIZE(tiling))
		return tiling[reg - 0x2644];
	if (reg == 0x263e)	/* GB_ADDR_CONFIG */
		return rig_chip()->addr_config;
	return reg == 0x9d8 ? 0x60a2 : 0;	/* MC_ARB_RAMCFG */
}

static uint32_t read_sensor(uint32_t type)
{
	switch (type) {
	case AMDGPU_INFO_SENSOR_GFX_SCLK:	return rig_chip()->sclk_mhz;
	case AMDGPU_INFO_SENSOR_GFX_MCLK:	return rig_chip()->mclk_mhz;
	case AMDGPU_INFO_SENSOR_GPU_TEMP:	return 55000;
	case AMDGPU_INFO_SENSOR_GPU_LOAD:	return 42;
	case AMDGPU_INFO_SENSOR_GPU_AVG_POWER:	return 35;
	case AMDGPU_INFO_SENSOR_VDDGFX:		return 900;
	default:				return 0;
	}
}

static int query_info(struct drm_amdgpu_info *q)
{
	const struct drm_amdgpu_heap_info heap = { HEAP_SIZE, HEAP_SIZE, memory_used, HEAP_SIZE / 2 };
	union {
		uint32_t u32[64];
		uint64_t u64;
		struct drm_amdgpu_info_device device;
		struct drm_amdgpu_info_hw_ip ip;
		struct drm_amdgpu_info_firmware firmware;
		struct drm_amdgpu_info_vram_gtt sizes;
		struct drm_amdgpu_memory_info memory;
	} r;

	memset(&r, 0, sizeof(r));
	switch (q->query) {
	case AMDGPU_INFO_ACCEL_WORKING:
		r.u32[0] = 1;
		break;
	case AMDGPU_INFO_DEV_INFO:
		device_info(&r.device);
		break;
	case AMDGPU_INFO_HW_IP_COUNT:
		r.u32[0] = q->query_hw_ip.type <= AMDGPU_HW_IP_COMPUTE;
		break;
	case AMDGPU_INFO_HW_IP_INFO:
		if (q->query_hw_ip.type > AMDGPU_HW_IP_COMPUTE)
			break;
		r.ip.hw_ip_version_major = rig_chip()->gfx_major;
		r.ip.hw_ip_version_minor = rig_chip()->gfx_minor;
		r.ip.ib_start_alignment = r.ip.ib_size_alignment = 32;
		r.ip.available_rings = 1;
		break;
	case AMDGPU_INFO_FW_VERSION:
		r.firmware.ver = 1000;
		r.firmware.feature = 60;
		break;
	case AMDGPU_INFO_READ_MMR_REG:
		for (size_t i = 0; i < q->read_mmr_reg.count && i < ARRAY_SIZE(r.u32); i++)
			r.u32[i] = read_register(q->read_mmr_reg.dword_offset + i);
		break;
	case AMDGPU_INFO_MEMORY:
		r.memory = (struct drm_amdgpu_memory_info) { heap, heap, heap };
		break;
	case AMDGPU_INFO_VRAM_GTT:
		r.sizes = (struct drm_amdgpu_info_vram_gtt) { HEAP_SIZE, HEAP_SIZE, HEAP_SIZE };
		break;
	case AMDGPU_INFO_VRAM_USAGE:
	case AMDGPU_INFO_VIS_VRAM_USAGE:
	case AMDGPU_INFO_GTT_USAGE:
		r.u64 = memory_used;
		break;
	case AMDGPU_INFO_TIMESTAMP:
		r.u64 = pm4_timestamp();
		break;
	case AMDGPU_INFO_SENSOR:
		r.u32[0] = read_sensor(q->sensor_info.type);
		if (!r.u32[0])
			return -EINVAL;
		break;
	case AMDGPU_INFO_VIDEO_CAPS:
	case AMDGPU_INFO_NUM_BYTES_MOVED:
	case AMDGPU_INFO_NUM_EVICTIONS:
		break;
	default:
		return -EINVAL;
	}
	memcpy(PTR(q->return_pointer), &r, q->return_size < sizeof(r) ? q->return_size : sizeof(r));
	return 0;
}

static void copy_string(char *to, __kernel_size_t *len, const char *from)
{
	if (to)
		memcpy(to, from, strnlen(from, *len));
	*len = strlen(from);
}

static int get_version(struct drm_version *v)
{
	v->version_major = 3;
	v->version_minor = 49;
	v->version_patchlevel = 0;
	copy_string(v->name, &v->name_len, "amdgpu");
	copy_string(v->date, &v->date_len, "20150101");
	copy_string(v->desc, &v->desc_len, "AMD GPU");
	return 0;
}

static int get_cap(struct drm_get_cap *c)
{
	if (c->capability == DRM_CAP_PRIME)
		c->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
	else
		c->value = c->capability == DRM_CAP_SYNCOBJ ||
			   c->capability == DRM_CAP_TIMESTAMP_MONOTONIC;
	return 0;
}

void drm_fdinfo(int out, ino_t file)
{
	bool renders = false;

	pthread_mutex_lock(&lock);
	for (size_t h = 1; h < MAX_HANDLES; h++)
		renders |= handles[h].bo && handles[h].file == file;
	dprintf(out, "pos:\t0\nflags:\t02100002\ndrm-driver:\tamdgpu\ndrm-pdev:\t0000:03:00.0\n"
		"drm-client-id:\t%lu\ndrm-memory-vram:\t%" PRIu64 " KiB\n",
		(unsigned long)file, renders ? memory_used >> 10 : 0);
	if (renders && pm4_draws())
		dprintf(out, "drm-engine-gfx:\t%" PRIu64 " ns\n", pm4_draws() * DRAW_NS);
	pthread_mutex_unlock(&lock);
}

/* Buffers */

int drm_arena_fd(void)
{
	return arena;
}

static struct bo *bo_lookup(uint32_t handle)
{
	return handle < MAX_HANDLES ? handles[handle].bo : NULL;
}

static struct bo *bo_get(struct bo *bo)
{
	if (bo)
		bo->refs++;
	return bo;
}

static void bo_put(struct bo *bo)
{
	if (!bo || --bo->refs)
		return;
	munmap(bo->cpu, bo->desc.create.bo_size);
	fallocate(arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, bo->offset,
		  bo->desc.create.bo_size);
	memory_used -= bo->desc.create.bo_size;
	free(bo);
}

static int handle_new(struct bo *bo, ino_t file, uint32_t *handle)
{
	for (uint32_t h = 1; h < MAX_HANDLES; h++) {
		if (!handles[h].bo) {
			handles[h].bo = bo_get(bo);
			handles[h].file = file;
			*handle = h;
			return 0;
		}
	}
	return -ENOMEM;
}

static int bo_new(const struct bo_desc *desc, ino_t file, uint32_t *handle)
{
	uint64_t size = (desc->create.bo_size + 0xffff) & ~0xffffull;
	struct bo *bo = malloc(sizeof(*bo));
	void *cpu = MAP_FAILED;
	int err;

	if (bo && !ftruncate(arena, arena_end + size))
		cpu = mmap(NULL, desc->create.bo_size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   arena, arena_end);
	if (cpu == MAP_FAILED) {
		free(bo);
		return -ENOMEM;
	}
	*bo = (struct bo) { .desc = *desc, .offset = arena_end, .cpu = cpu, .refs = 1 };
	arena_end += size;
	memory_used += desc->create.bo_size;
	err = handle_new(bo, file, handle);
	bo_put(bo);
	return err;
}

static int gem_create(union drm_amdgpu_gem_create *a, ino_t file)
{
	struct bo_desc desc = { .id = (uint64_t)owner << 32 | ++last_id, .create = a->in };

	return bo_new(&desc, file, &a->out.handle);
}

static int gem_close(struct drm_gem_close *a)
{
	if (!bo_lookup(a->handle))
		return -EINVAL;
	bo_put(handles[a->handle].bo);
	handles[a->handle].bo = NULL;
	return 0;
}

static int gem_mmap(union drm_amdgpu_gem_mmap *a)
{
	struct bo *bo = bo_lookup(a->in.handle);

	if (!bo)
		return -ENOENT;
	a->out.addr_ptr = bo->offset;
	return 0;
}

static int gem_metadata(struct drm_amdgpu_gem_metadata *a)
{
	struct bo *bo = bo_lookup(a->handle);

	if (!bo)
		return -ENOENT;
	if (a->op == AMDGPU_GEM_METADATA_OP_SET_METADATA)
		bo->desc.metadata = a->data;
	else
		a->data = bo->desc.metadata;
	return 0;
}

static int gem_op(struct drm_amdgpu_gem_op *a)
{
	struct bo *bo = bo_lookup(a->handle);

	if (!bo)
		return -ENOENT;
	if (a->op == AMDGPU_GEM_OP_GET_GEM_CREATE_INFO)
		memcpy(PTR(a->value), &bo->desc.create, sizeof(bo->desc.create));
	return 0;
}

static int gem_va(struct drm_amdgpu_gem_va *a)
{
	struct bo *bo = bo_lookup(a->handle);
	uint64_t va = a->va_address & VA_MASK;
	struct mapping *m;

	for (struct mapping **link = &mappings; (m = *link);) {
		if (m->va - va < a->map_size) {
			*link = m->next;
			bo_put(m->bo);
			free(m);
		} else {
			link = &m->next;
		}
	}
	if (!bo || a->operation == AMDGPU_VA_OP_UNMAP || a->operation == AMDGPU_VA_OP_CLEAR)
		return 0;
	m = malloc(sizeof(*m));
	if (!m)
		return -ENOMEM;
	*m = (struct mapping) { mappings, bo_get(bo), va, a->map_size, a->offset_in_bo };
	mappings = m;
	return 0;
}

/* The CPU address of a range of GPU addresses, or NULL if it is not mapped. */
void *gpu_memory(uint64_t va, size_t size)
{
	for (struct mapping *m = mappings; m; m = m->next) {
		uint64_t at = (va & VA_MASK) - m->va;

		if (at < m->size && m->offset + at + size <= m->bo->desc.create.bo_size)
			return m->bo->cpu + m->offset + at;
	}
	return NULL;
}

/* A dma-buf is a file of the buffer's size that starts with its description. */
static int prime_export(struct drm_prime_handle *a)
{
	struct bo *bo = bo_lookup(a->handle);

	if (!bo)
		return -ENOENT;
	a->fd = memfd_create("amdrig-dmabuf", MFD_CLOEXEC);
	if (a->fd < 0)
		return -errno;
	if (ftruncate(a->fd, bo->desc.create.bo_size) ||
	    pwrite(a->fd, &bo->desc, sizeof(bo->desc), 0) < 0) {
		close(a->fd);
		return -ENOMEM;
	}
	return 0;
}

static int prime_import(struct drm_prime_handle *a, ino_t file)
{
	struct bo_desc desc;
	struct bo *known = NULL;

	if (pread(a->fd, &desc, sizeof(desc), 0) != sizeof(desc))
		return -EINVAL;
	for (uint32_t h = 1; h < MAX_HANDLES; h++) {
		if (!handles[h].bo || handles[h].bo->desc.id != desc.id)
			continue;
		known = handles[h].bo;
		if (handles[h].file == file) {
			a->handle = h;
			return 0;
		}
	}
	return known ? handle_new(known, file, &a->handle) : bo_new(&desc, file, &a->handle);
}

/* Submits and fences */

static struct job *job_of(uint64_t seq)
{
	return &jobs[seq % ARRAY_SIZE(jobs)];
}

/* Signals every fence up to seq.  Mesa polls them in memory, with no ioctl. */
static void retire(uint64_t seq)
{
	while (retired < seq) {
		struct job *job = job_of(++retired);

		if (job->fence_bo)
			__atomic_store_n((uint64_t *)(job->fence_bo->cpu + job->fence_offset),
					 retired, __ATOMIC_RELEASE);
		bo_put(job->fence_bo);
	}
}

static int submit(union drm_amdgpu_cs *a)
{
	const uint64_t *chunks = PTR(a->in.chunks);
	struct job *job = job_of(++submitted);

	*job = (struct job) { 0 };
	for (uint32_t i = 0; i < a->in.num_chunks; i++) {
		const struct drm_amdgpu_cs_chunk *chunk = PTR(chunks[i]);
		const struct drm_amdgpu_cs_chunk_data *d = PTR(chunk->chunk_data);

		if (chunk->chunk_id == AMDGPU_CHUNK_ID_IB) {
			pm4_run(d->ib_data.va_start, d->ib_data.ib_bytes / 4);
		} else if (chunk->chunk_id == AMDGPU_CHUNK_ID_FENCE) {
			job->fence_bo = bo_get(bo_lookup(d->fence_data.handle));
			job->fence_offset = d->fence_data.offset;
		} else if (chunk->chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_OUT) {
			const uint32_t *signals = PTR(chunk->chunk_data);

			for (uint32_t s = 0; s < chunk->length_dw; s++)
				syncobjs[signals[s] % MAX_HANDLES].seq = submitted;
		}
	}
	if (submitted > lag)
		retire(submitted - lag);
	last_submit_ns = now_ns();
	a->out.handle = submitted;
	return 0;
}

static bool called_by_window_system(void)
{
	void *frames[32];
	int n = backtrace(frames, ARRAY_SIZE(frames));
	Dl_info info;

	while (n--)
		if (dladdr(frames[n], &info) && (strstr(info.dli_fname, "libEGL_mesa") ||
						 strstr(info.dli_fname, "libGLX_mesa")))
			return true;
	return false;
}

/*
 * Returns whether submit seq is still busy.  Nothing sleeps: a wait that would
 * have is counted and the fence signals at once.
 *
 * Every swap waits for the frame before it, which would cap the lag at one
 * frame.  Mesa ignores the outcome of that wait, so the first wait for a fence
 * from inside EGL or GLX is told "timed out" and is counted separately.
 */
static bool wait_for(uint64_t seq, uint64_t deadline)
{
	if (seq > submitted)
		seq = submitted;
	if (seq <= retired)
		return false;
	if (deadline <= now_ns())
		return true;
	if (!job_of(seq)->throttled && called_by_window_system()) {
		job_of(seq)->throttled = true;
		throttle_waits++;
		return true;
	}
	blocking_waits++;
	retire(seq);
	return false;
}

static int wait_cs(union drm_amdgpu_wait_cs *a)
{
	a->out.status = wait_for(a->in.handle, a->in.timeout);
	return 0;
}

static int wait_idle(union drm_amdgpu_gem_wait_idle *a)
{
	a->out.status = wait_for(submitted, a->in.timeout);
	return 0;
}

static int syncobj_new(uint32_t *handle, uint64_t seq)
{
	for (uint32_t h = 1; h < MAX_HANDLES; h++) {
		if (!syncobjs[h].used) {
			syncobjs[h].used = true;
			syncobjs[h].seq = seq;
			*handle = h;
			return 0;
		}
	}
	return -ENOMEM;
}

static int syncobj_wait(struct drm_syncobj_wait *a)
{
	const uint32_t *list = PTR(a->handles);

	for (uint32_t i = 0; i < a->count_handles; i++)
		if (wait_for(syncobjs[list[i] % MAX_HANDLES].seq, a->timeout_nsec))
			return -ETIME;
	return 0;
}

/* A fence that leaves as a file descriptor is always signalled. */
static int signalled_fd(void)
{
	return eventfd(1, EFD_CLOEXEC);
}

static int syncobj_import(struct drm_syncobj_handle *a)
{
	if (a->flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE)
		return 0;
	return syncobj_new(&a->handle, 0);
}

static int fence_to_handle(union drm_amdgpu_fence_to_handle *a)
{
	if (a->in.what == AMDGPU_FENCE_TO_HANDLE_GET_SYNCOBJ)
		return syncobj_new(&a->out.handle, a->in.fence.seq_no);
	a->out.handle = signalled_fd();
	return 0;
}

/* Without this, a loop that polls and submits nothing would never end. */
static void *catch_up(void *unused)
{
	for (;;) {
		usleep(100000);
		pthread_mutex_lock(&lock);
		if (retired < submitted && now_ns() - last_submit_ns > CATCH_UP_NS) {
			catch_ups++;
			retire(submitted);
		}
		pthread_mutex_unlock(&lock);
	}
	return NULL;
}

static int context_op(union drm_amdgpu_ctx *a)
{
	struct drm_amdgpu_ctx_in in = a->in;

	memset(a, 0, sizeof(*a));
	if (in.op == AMDGPU_CTX_OP_ALLOC_CTX)
		a->out.alloc.ctx_id = ++last_id;
	else if (in.op == AMDGPU_CTX_OP_SET_STABLE_PSTATE)
		pstate = in.flags;
	else if (in.op == AMDGPU_CTX_OP_GET_STABLE_PSTATE)
		a->out.pstate.flags = pstate;
	return 0;
}

/* Entry and exit */

static int dispatch(int fd, ino_t file, unsigned int nr, void *arg)
{
	switch (nr) {
	case NR(VERSION):		return get_version(arg);
	case NR(GET_CAP):		return get_cap(arg);
	case NR(GEM_CLOSE):		return gem_close(arg);
	case NR(PRIME_HANDLE_TO_FD):	return prime_export(arg);
	case NR(PRIME_FD_TO_HANDLE):	return prime_import(arg, file);
	case NR(AMDGPU_INFO):		return query_info(arg);
	case NR(AMDGPU_CTX):		return context_op(arg);
	case NR(AMDGPU_GEM_CREATE):	return gem_create(arg, file);
	case NR(AMDGPU_GEM_MMAP):	return gem_mmap(arg);
	case NR(AMDGPU_GEM_METADATA):	return gem_metadata(arg);
	case NR(AMDGPU_GEM_OP):		return gem_op(arg);
	case NR(AMDGPU_GEM_VA):		return gem_va(arg);
	case NR(AMDGPU_GEM_WAIT_IDLE):	return wait_idle(arg);
	case NR(AMDGPU_CS):		return submit(arg);
	case NR(AMDGPU_WAIT_CS):	return wait_cs(arg);
	case NR(AMDGPU_FENCE_TO_HANDLE): return fence_to_handle(arg);
	case NR(SYNCOBJ_WAIT):		return syncobj_wait(arg);
	case NR(SYNCOBJ_FD_TO_HANDLE):	return syncobj_import(arg);
	case NR(GET_CLIENT):
		((struct drm_client *)arg)->auth = 1;
		return 0;
	case NR(GET_MAGIC):
		((struct drm_auth *)arg)->magic = 1;
		return 0;
	case NR(SYNCOBJ_CREATE):
		return syncobj_new(&((struct drm_syncobj_create *)arg)->handle, 0);
	case NR(SYNCOBJ_DESTROY):
		syncobjs[((struct drm_syncobj_destroy *)arg)->handle % MAX_HANDLES].used = false;
		return 0;
	case NR(SYNCOBJ_HANDLE_TO_FD):
		((struct drm_syncobj_handle *)arg)->fd = signalled_fd();
		return 0;
	case NR(SYNCOBJ_RESET):
	case NR(SYNCOBJ_SIGNAL):
	case NR(AMDGPU_VM):
	case NR(AUTH_MAGIC):
	case NR(SET_MASTER):
	case NR(DROP_MASTER):
		return 0;
	default:
		return kms_ioctl(fd, nr, arg);
	}
}

static void start_device(void)
{
	sigset_t all, old;
	pthread_t thread;

	owner = getpid();
	arena = memfd_create("amdrig-memory", MFD_CLOEXEC);
	lag = strtoul(getenv("AMDRIG_LAG") ?: "0", NULL, 10);
	if (lag > MAX_LAG)
		lag = MAX_LAG;
	if (!lag)
		return;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	if (!pthread_create(&thread, NULL, catch_up, NULL))
		pthread_detach(thread);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

int drm_ioctl(int fd, ino_t file, unsigned long request, void *arg)
{
	int err;

	pthread_mutex_lock(&lock);
	if (!owner)
		start_device();
	err = dispatch(fd, file, _IOC_NR(request), arg);
	pthread_mutex_unlock(&lock);
	if (err && err != -ETIME && getenv("AMDRIG_DEBUG"))
		fprintf(stderr, "amdrig: ioctl 0x%02lx, query 0x%02x: %s\n", _IOC_NR(request),
			_IOC_NR(request) == NR(AMDGPU_INFO) ? ((struct drm_amdgpu_info *)arg)->query : 0,
			strerror(-err));
	return err;
}

static void __attribute__((destructor)) report(void)
{
	if (owner != getpid() || !getenv("AMDRIG_STATS"))
		return;
	dprintf(STDERR_FILENO, "amdrig: submits=%" PRIu64 " draws=%" PRIu64
		" blocking_waits=%u throttle_waits=%u catch_ups=%u pstate=%u\n",
		submitted, pm4_draws(), blocking_waits, throttle_waits, catch_ups, pstate);
}
