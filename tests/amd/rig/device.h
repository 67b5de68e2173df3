#ifndef TESTS_AMD_RIG_DEVICE_H
#define TESTS_AMD_RIG_DEVICE_H

#include <amdgpu_drm.h>
#include <pthread.h>

#include "tests/amd/rig/rig.h"

/* Behind the ioctls. All of it runs with this lock held. */
extern pthread_mutex_t device_lock;

#define MAX_HANDLES 16384

/* What a buffer takes along when exported.  Its contents stay behind. */
struct bo_desc {
	uint64_t id;
	struct drm_amdgpu_gem_create_in create;
	__typeof__(((struct drm_amdgpu_gem_metadata *)0)->data) metadata;
};

struct bo {
	struct bo_desc desc;
	uint64_t offset; /* in the arena; also the mmap offset */
	char *cpu;
	int refs;
};

/* chips.c */
int query_info(struct drm_amdgpu_info *q);

/* buffers.c */
void buffers_start(void);
uint64_t buffers_size(void);
bool buffers_held_by(ino_t file);
struct bo *bo_lookup(uint32_t handle);
struct bo *bo_get(struct bo *bo);
void bo_put(struct bo *bo);
int gem_create(union drm_amdgpu_gem_create *a, ino_t file);
int gem_close(struct drm_gem_close *a);
int gem_mmap(union drm_amdgpu_gem_mmap *a);
int gem_metadata(struct drm_amdgpu_gem_metadata *a);
int gem_op(struct drm_amdgpu_gem_op *a);
int gem_va(struct drm_amdgpu_gem_va *a);
int prime_export(struct drm_prime_handle *a);
int prime_import(struct drm_prime_handle *a, ino_t file);

/* submits.c */
void submits_start(void);
void submits_report(void);
int submit(union drm_amdgpu_cs *a);
int wait_cs(union drm_amdgpu_wait_cs *a);
int wait_idle(union drm_amdgpu_gem_wait_idle *a);
int syncobj_new(uint32_t *handle, uint64_t seq);
int syncobj_wait(struct drm_syncobj_wait *a);
int syncobj_export(struct drm_syncobj_handle *a);
int syncobj_import(struct drm_syncobj_handle *a);
int fence_to_handle(union drm_amdgpu_fence_to_handle *a);
int context_op(union drm_amdgpu_ctx *a);
void syncobj_destroy(uint32_t handle);

#endif
