/* Contexts, submits and their fences. */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "tests/amd/rig/device.h"

#define MAX_LAG 255
#define CATCH_UP_NS (2 * GP_NS_PER_S)

/* A submit that has run, but whose fence has yet to signal. */
struct job {
	struct bo *fence_bo;
	uint32_t fence_offset;
	bool throttled;
};

static struct {
	bool used;
	uint64_t seq;
} syncobjs[MAX_HANDLES];
static uint32_t last_id, pstate;
static struct job jobs[MAX_LAG + 1];
static uint64_t lag, submitted, retired, last_submit_ns;
static unsigned int blocking_waits, throttle_waits, catch_ups;

static struct job *job_of(uint64_t seq) {
	return &jobs[seq % GP_LENGTH(jobs)];
}

/* Signals every fence up to seq. Mesa polls them in memory, with no ioctl. */
static void retire(uint64_t seq) {
	while (retired < seq) {
		struct job *job = job_of(++retired);

		if (job->fence_bo) {
			__atomic_store_n((uint64_t *)(job->fence_bo->cpu +
						 job->fence_offset),
				retired, __ATOMIC_RELEASE);
		}
		bo_put(job->fence_bo);
	}
}

int submit(union drm_amdgpu_cs *a) {
	const uint64_t *chunks = PTR(a->in.chunks);
	struct job *job = job_of(++submitted);

	*job = (struct job){0};
	for (uint32_t i = 0; i < a->in.num_chunks; i++) {
		const struct drm_amdgpu_cs_chunk *chunk = PTR(chunks[i]);

		if (chunk->chunk_id == AMDGPU_CHUNK_ID_IB) {
			const struct drm_amdgpu_cs_chunk_ib *ib =
				PTR(chunk->chunk_data);

			pm4_run(ib->va_start, ib->ib_bytes / 4);
		} else if (chunk->chunk_id == AMDGPU_CHUNK_ID_FENCE) {
			const struct drm_amdgpu_cs_chunk_fence *fence =
				PTR(chunk->chunk_data);

			job->fence_bo = bo_get(bo_lookup(fence->handle));
			job->fence_offset = fence->offset;
		} else if (chunk->chunk_id == AMDGPU_CHUNK_ID_SYNCOBJ_OUT) {
			const uint32_t *signals = PTR(chunk->chunk_data);

			for (uint32_t s = 0; s < chunk->length_dw; s++) {
				syncobjs[signals[s] % MAX_HANDLES].seq =
					submitted;
			}
		}
	}
	if (submitted > lag) {
		retire(submitted - lag);
	}
	last_submit_ns = gp_now_ns();
	a->out.handle = submitted;
	return 0;
}

static bool called_by_window_system(void) {
	void *frames[32];
	int n = backtrace(frames, GP_LENGTH(frames));
	Dl_info info;

	while (n--) {
		if (dladdr(frames[n], &info) &&
			(strstr(info.dli_fname, "libEGL_mesa") ||
				strstr(info.dli_fname, "libGLX_mesa"))) {
			return true;
		}
	}
	return false;
}

/*
 * Returns whether submit seq is still busy. Nothing sleeps: a wait that would
 * have is counted and the fence signals at once.
 *
 * Every swap waits for the frame before it, which would cap the lag at one
 * frame. Mesa ignores the outcome of that wait, so the first wait for a fence
 * from inside EGL or GLX is told "timed out" and is counted separately.
 */
static bool wait_for(uint64_t seq, uint64_t deadline) {
	if (seq > submitted) {
		seq = submitted;
	}
	if (seq <= retired) {
		return false;
	}
	if (deadline <= (uint64_t)gp_now_ns()) {
		return true;
	}
	if (!job_of(seq)->throttled && called_by_window_system()) {
		job_of(seq)->throttled = true;
		throttle_waits++;
		return true;
	}
	blocking_waits++;
	retire(seq);
	return false;
}

int wait_cs(union drm_amdgpu_wait_cs *a) {
	a->out.status = wait_for(a->in.handle, a->in.timeout);
	return 0;
}

int wait_idle(union drm_amdgpu_gem_wait_idle *a) {
	a->out.status = wait_for(submitted, a->in.timeout);
	return 0;
}

int syncobj_new(uint32_t *handle, uint64_t seq) {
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

void syncobj_destroy(uint32_t handle) {
	syncobjs[handle % MAX_HANDLES].used = false;
}

int syncobj_wait(struct drm_syncobj_wait *a) {
	const uint32_t *list = PTR(a->handles);

	for (uint32_t i = 0; i < a->count_handles; i++) {
		if (wait_for(syncobjs[list[i] % MAX_HANDLES].seq,
			    a->timeout_nsec)) {
			return -ETIME;
		}
	}
	return 0;
}

/* A fence that leaves as a file descriptor is always signalled. */
static int signalled_fd(void) {
	return eventfd(1, EFD_CLOEXEC);
}

/*
 * RADV copies a fence by an export and an import, as in vkQueueWaitIdle. So the
 * last one to leave keeps its lag if it comes straight back.
 */
static struct {
	int fd;
	uint64_t seq;
} exported;

int syncobj_export(struct drm_syncobj_handle *a) {
	a->fd = exported.fd = signalled_fd();
	exported.seq = syncobjs[a->handle % MAX_HANDLES].seq;
	return 0;
}

int syncobj_import(struct drm_syncobj_handle *a) {
	uint64_t seq = a->fd == exported.fd ? exported.seq : 0;

	exported.seq = 0;
	if (a->flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE) {
		syncobjs[a->handle % MAX_HANDLES].seq = seq;
		return 0;
	}
	return syncobj_new(&a->handle, 0);
}

int fence_to_handle(union drm_amdgpu_fence_to_handle *a) {
	if (a->in.what == AMDGPU_FENCE_TO_HANDLE_GET_SYNCOBJ) {
		return syncobj_new(&a->out.handle, a->in.fence.seq_no);
	}
	a->out.handle = signalled_fd();
	return 0;
}

/* Without this, a loop that polls and submits nothing would never end. */
static void *catch_up(void *unused) {
	for (;;) {
		usleep(100000);
		pthread_mutex_lock(&device_lock);
		if (retired < submitted &&
			gp_now_ns() - last_submit_ns > CATCH_UP_NS) {
			catch_ups++;
			retire(submitted);
		}
		pthread_mutex_unlock(&device_lock);
	}
	return NULL;
}

int context_op(union drm_amdgpu_ctx *a) {
	struct drm_amdgpu_ctx_in in = a->in;

	memset(a, 0, sizeof(*a));
	if (in.op == AMDGPU_CTX_OP_ALLOC_CTX) {
		a->out.alloc.ctx_id = ++last_id;
	} else if (in.op == AMDGPU_CTX_OP_SET_STABLE_PSTATE) {
		pstate = in.flags;
	} else if (in.op == AMDGPU_CTX_OP_GET_STABLE_PSTATE) {
		a->out.pstate.flags = pstate;
	}
	return 0;
}

void submits_start(void) {
	sigset_t all, old;
	pthread_t thread;

	lag = strtoul(getenv("AMDRIG_LAG") ?: "0", NULL, 10);
	if (lag > MAX_LAG) {
		lag = MAX_LAG;
	}
	if (!lag) {
		return;
	}
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	if (!pthread_create(&thread, NULL, catch_up, NULL)) {
		pthread_detach(thread);
	}
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

void submits_report(void) {
	dprintf(STDERR_FILENO,
		"amdrig: submits=%" PRIu64 " draws=%" PRIu64
		" blocking_waits=%u throttle_waits=%u catch_ups=%u pstate=%u\n",
		submitted, pm4_draws(), blocking_waits, throttle_waits,
		catch_ups, pstate);
}
