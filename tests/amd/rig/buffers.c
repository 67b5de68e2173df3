/* Buffers, their handles and their GPU addresses. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/amd/rig/device.h"

#define VA_MASK ((1ULL << 48) - 1)

struct mapping {
	struct mapping *next;
	struct bo *bo;
	uint64_t va, size, offset;
};

static int arena = -1; /* one sparse file holds every buffer */
static uint64_t arena_end, memory_used;
static struct {
	struct bo *bo;
	ino_t file;
} handles[MAX_HANDLES];
static struct mapping *mappings;
static uint32_t last_id;

void buffers_start(void) {
	arena = memfd_create("amdrig-memory", MFD_CLOEXEC);
}

int drm_arena_fd(void) {
	return arena;
}

uint64_t buffers_size(void) {
	return memory_used;
}

bool buffers_held_by(ino_t file) {
	bool held = false;
	for (size_t h = 1; h < MAX_HANDLES; h++) {
		held |= handles[h].bo && handles[h].file == file;
	}
	return held;
}

struct bo *bo_lookup(uint32_t handle) {
	return handle < MAX_HANDLES ? handles[handle].bo : NULL;
}

struct bo *bo_get(struct bo *bo) {
	if (bo) {
		bo->refs++;
	}
	return bo;
}

void bo_put(struct bo *bo) {
	if (!bo || --bo->refs) {
		return;
	}
	munmap(bo->cpu, bo->desc.create.bo_size);
	fallocate(arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, bo->offset,
		bo->desc.create.bo_size);
	memory_used -= bo->desc.create.bo_size;
	free(bo);
}

static int handle_new(struct bo *bo, ino_t file, uint32_t *handle) {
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

static int bo_new(const struct bo_desc *desc, ino_t file, uint32_t *handle) {
	uint64_t size = (desc->create.bo_size + 0xffff) & ~0xffffull;
	struct bo *bo = malloc(sizeof(*bo));
	void *cpu = MAP_FAILED;
	int err;

	if (bo && !ftruncate(arena, arena_end + size)) {
		cpu = mmap(NULL, desc->create.bo_size, PROT_READ | PROT_WRITE,
			MAP_SHARED, arena, arena_end);
	}
	if (cpu == MAP_FAILED) {
		free(bo);
		return -ENOMEM;
	}
	*bo = (struct bo){
		.desc = *desc, .offset = arena_end, .cpu = cpu, .refs = 1};
	arena_end += size;
	memory_used += desc->create.bo_size;
	err = handle_new(bo, file, handle);
	bo_put(bo);
	return err;
}

int gem_create(union drm_amdgpu_gem_create *a, ino_t file) {
	struct bo_desc desc = {
		.id = (uint64_t)getpid() << 32 | ++last_id, .create = a->in};

	return bo_new(&desc, file, &a->out.handle);
}

int gem_close(struct drm_gem_close *a) {
	if (!bo_lookup(a->handle)) {
		return -EINVAL;
	}
	bo_put(handles[a->handle].bo);
	handles[a->handle].bo = NULL;
	return 0;
}

int gem_mmap(union drm_amdgpu_gem_mmap *a) {
	struct bo *bo = bo_lookup(a->in.handle);

	if (!bo) {
		return -ENOENT;
	}
	a->out.addr_ptr = bo->offset;
	return 0;
}

int gem_metadata(struct drm_amdgpu_gem_metadata *a) {
	struct bo *bo = bo_lookup(a->handle);

	if (!bo) {
		return -ENOENT;
	}
	if (a->op == AMDGPU_GEM_METADATA_OP_SET_METADATA) {
		bo->desc.metadata = a->data;
	} else {
		a->data = bo->desc.metadata;
	}
	return 0;
}

int gem_op(struct drm_amdgpu_gem_op *a) {
	struct bo *bo = bo_lookup(a->handle);

	if (!bo) {
		return -ENOENT;
	}
	if (a->op == AMDGPU_GEM_OP_GET_GEM_CREATE_INFO) {
		memcpy(PTR(a->value), &bo->desc.create,
			sizeof(bo->desc.create));
	}
	return 0;
}

int gem_va(struct drm_amdgpu_gem_va *a) {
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
	if (!bo || a->operation == AMDGPU_VA_OP_UNMAP ||
		a->operation == AMDGPU_VA_OP_CLEAR) {
		return 0;
	}
	m = malloc(sizeof(*m));
	if (!m) {
		return -ENOMEM;
	}
	*m = (struct mapping){
		mappings, bo_get(bo), va, a->map_size, a->offset_in_bo};
	mappings = m;
	return 0;
}

/* The CPU address of a range of GPU addresses, or NULL if it is not mapped. */
void *gpu_memory(uint64_t va, size_t size) {
	for (struct mapping *m = mappings; m; m = m->next) {
		uint64_t at = (va & VA_MASK) - m->va;

		if (at < m->size &&
			m->offset + at + size <= m->bo->desc.create.bo_size) {
			return m->bo->cpu + m->offset + at;
		}
	}
	return NULL;
}

/* A dma-buf is a file of the buffer's size that starts with its description. */
int prime_export(struct drm_prime_handle *a) {
	struct bo *bo = bo_lookup(a->handle);

	if (!bo) {
		return -ENOENT;
	}
	a->fd = memfd_create("amdrig-dmabuf", MFD_CLOEXEC);
	if (a->fd < 0) {
		return -errno;
	}
	if (ftruncate(a->fd, bo->desc.create.bo_size) ||
		pwrite(a->fd, &bo->desc, sizeof(bo->desc), 0) < 0) {
		close(a->fd);
		return -ENOMEM;
	}
	return 0;
}

int prime_import(struct drm_prime_handle *a, ino_t file) {
	struct bo_desc desc;
	struct bo *known = NULL;

	if (pread(a->fd, &desc, sizeof(desc), 0) != sizeof(desc)) {
		return -EINVAL;
	}
	for (uint32_t h = 1; h < MAX_HANDLES; h++) {
		if (!handles[h].bo || handles[h].bo->desc.id != desc.id) {
			continue;
		}
		known = handles[h].bo;
		if (handles[h].file == file) {
			a->handle = h;
			return 0;
		}
	}
	return known ? handle_new(known, file, &a->handle)
		     : bo_new(&desc, file, &a->handle);
}
