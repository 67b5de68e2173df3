/* Each driver's submits and waits, and the timestamps that its shim lacks. */
#include <errno.h>
#include <msm_drm.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <vc4_drm.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/drivers/kernel/abi.h"
#include "tests/drivers/kernel/drivers.h"
#include "tests/drivers/kernel/gpu.h"

static struct object buffer(uint32_t handle) {
	return (struct object){.kind = BUFFER, .handle = handle};
}

static void use_buffers(uint64_t handles, uint32_t count, job_id job) {
	for (uint32_t i = 0; i < count; i++) {
		object_set_job(buffer(POINTER(uint32_t, handles)[i]), job);
	}
}

static void signal_sync(uint32_t handle, uint64_t point, job_id job) {
	object_set_job(
		(struct object){.kind = SYNC, .handle = handle, .point = point},
		job);
}

static int wait_for_buffer(uint32_t handle, int64_t deadline_ns, int error) {
	return gpu_wait(object_job(buffer(handle)), deadline_ns) ? 0 : -error;
}

static int panfrost_parameter(struct parameter *parameter) {
	switch (parameter->name) {
	case PANFROST_L2_PRESENT:
		parameter->value = 1;
		return 0;
	case PANFROST_L2_FEATURES:
		parameter->value = 0x07110206; /* a 128-bit bus */
		return 0;
	case PANFROST_TIMESTAMP:
		parameter->value = gp_now_ns();
		return 0;
	case PANFROST_TIMESTAMP_FREQUENCY:
		parameter->value = GP_NS_PER_S;
		return 0;
	}
	return LEFT_TO_SHIM;
}

static int panfrost_ioctl(int fd, unsigned number, void *argument) {
	switch (number) {
	case PANFROST_SUBMIT: {
		const struct panfrost_submit *submit = argument;
		job_id job = gpu_submit(
			submit->requirements & PANFROST_FRAGMENT_JOB);
		use_buffers(submit->buffers, submit->buffer_count, job);
		signal_sync(submit->out_sync, 0, job);
		return 0;
	}
	case PANFROST_WAIT_BO: {
		const struct buffer_wait *wait = argument;
		return wait_for_buffer(wait->handle, wait->timeout_ns,
			wait->timeout_ns ? ETIMEDOUT : EBUSY);
	}
	case PANFROST_GET_PARAM:
		return panfrost_parameter(argument);
	case PANFROST_PERFCNT_ENABLE: {
		const struct panfrost_perfcnt_enable *request = argument;
		return request->counter_set > 1 ? -EINVAL : 0;
	}
	case PANFROST_PERFCNT_DUMP:
		gpu_count_sleep();
		return 0;
	}
	return LEFT_TO_SHIM;
}

static void panthor_submit(const struct panthor_queue_submit *submit) {
	/* The commands are out of sight, so any stream counts as a pass. */
	job_id job = gpu_submit(submit->stream_size > 0);
	for (uint32_t i = 0; i < submit->syncs.count; i++) {
		const struct sync_operation *sync =
			POINTER(struct sync_operation,
				submit->syncs.items + i * submit->syncs.stride);
		if (sync->flags & PANTHOR_SYNC_SIGNAL) {
			signal_sync(sync->handle, sync->point, job);
		}
	}
}

static int panthor_ioctl(int fd, unsigned number, void *argument) {
	if (number == PANTHOR_GROUP_SUBMIT) {
		const struct panthor_group_submit *group = argument;
		const struct panthor_array *submits = &group->queue_submits;
		for (uint32_t i = 0; i < submits->count; i++) {
			panthor_submit(POINTER(struct panthor_queue_submit,
				submits->items + i * submits->stride));
		}
		return 0;
	}
	const struct panthor_dev_query *query = argument;
	if (number == PANTHOR_DEV_QUERY &&
		query->type == PANTHOR_TIMESTAMP_INFO && query->pointer) {
		*POINTER(struct panthor_timestamp_info, query->pointer) =
			(struct panthor_timestamp_info){
				.frequency = GP_NS_PER_S,
				.timestamp = gp_now_ns(),
			};
		return 0;
	}
	return LEFT_TO_SHIM;
}

static int lima_ioctl(int fd, unsigned number, void *argument) {
	if (number == LIMA_WAIT) {
		const struct buffer_wait *wait = argument;
		return wait_for_buffer(wait->handle, wait->timeout_ns,
			wait->timeout_ns ? ETIMEDOUT : EBUSY);
	}
	if (number != LIMA_SUBMIT) {
		return LEFT_TO_SHIM;
	}
	const struct lima_submit *submit = argument;
	job_id job = gpu_submit(submit->pipe == LIMA_PIXEL_PIPE);
	for (uint32_t i = 0; i < submit->buffer_count; i++) {
		object_set_job(
			buffer(POINTER(struct lima_buffer, submit->buffers)[i]
					.handle),
			job);
	}
	signal_sync(submit->out_sync, 0, job);
	if (submit->pipe != LIMA_PIXEL_PIPE) {
		const struct lima_geometry_frame *frame =
			POINTER(struct lima_geometry_frame, submit->frame);
		gpu_add_geometry(frame->vertex_commands_end -
			frame->vertex_commands_start);
	}
	return 0;
}

static void v3d_submit_cpu(const struct v3d_submit_cpu *submit) {
	job_id job = gpu_submit(0);
	use_buffers(submit->buffers, submit->buffer_count, job);
	for (const struct v3d_extension *extension =
			POINTER(struct v3d_extension, submit->extensions);
		extension;
		extension = POINTER(struct v3d_extension, extension->next)) {
		if (extension->id != V3D_TIMESTAMP_EXTENSION) {
			continue;
		}
		for (uint32_t i = 0; i < extension->count; i++) {
			signal_sync(
				POINTER(uint32_t, extension->syncs)[i], 0, job);
		}
	}
}

static int v3d_ioctl(int fd, unsigned number, void *argument) {
	switch (number) {
	case V3D_SUBMIT_CL: {
		const struct v3d_submit_cl *submit = argument;
		job_id job = gpu_submit(1);
		use_buffers(submit->buffers, submit->buffer_count, job);
		signal_sync(submit->out_sync, 0, job);
		return 0;
	}
	case V3D_SUBMIT_CPU:
		v3d_submit_cpu(argument);
		return 0;
	case V3D_WAIT_BO: {
		const struct buffer_wait *wait = argument;
		return wait_for_buffer(
			wait->handle, deadline_after(wait->timeout_ns), ETIME);
	}
	case V3D_GET_PARAM: {
		struct parameter *parameter = argument;
		if (parameter->name != V3D_SUPPORTS_CPU_QUEUE) {
			return LEFT_TO_SHIM;
		}
		parameter->value = 1;
		return 0;
	}
	}
	return LEFT_TO_SHIM;
}

static int vc4_ioctl(int fd, unsigned number, void *argument) {
	switch (number) {
	case DRM_VC4_SUBMIT_CL: {
		struct drm_vc4_submit_cl *submit = argument;
		job_id job = gpu_submit(1);
		use_buffers(submit->bo_handles, submit->bo_handle_count, job);
		signal_sync(submit->out_sync, 0, job);
		gpu_add_geometry(submit->shader_rec_count);
		submit->seqno = job;
		return 0;
	}
	case DRM_VC4_WAIT_SEQNO: {
		const struct drm_vc4_wait_seqno *wait = argument;
		return gpu_wait(wait->seqno, deadline_after(wait->timeout_ns))
			? 0
			: -ETIME;
	}
	case DRM_VC4_WAIT_BO: {
		const struct drm_vc4_wait_bo *wait = argument;
		return wait_for_buffer(
			wait->handle, deadline_after(wait->timeout_ns), ETIME);
	}
	}
	return LEFT_TO_SHIM;
}

static int64_t msm_deadline(struct drm_msm_timespec time) {
	return time.tv_sec >= INT64_MAX / GP_NS_PER_S
		? INT64_MAX
		: time.tv_sec * GP_NS_PER_S + time.tv_nsec;
}

/* The header of a CP_SET_MARKER packet, which sets the mode of rendering. */
#define ADRENO_SET_MARKER 0x70e50001

/*
 * Mesa merges batches, each with its own command buffer. That of a batch which
 * only copies, as for a texture upload, sets no mode (fd6_emit_sysmem_prep).
 */
static unsigned count_msm_passes(
	int fd, const struct drm_msm_gem_submit *submit) {
	unsigned passes = 0;
	for (uint32_t i = 0; i < submit->nr_cmds; i++) {
		const struct drm_msm_gem_submit_cmd *command = &POINTER(
			struct drm_msm_gem_submit_cmd, submit->cmds)[i];
		struct drm_msm_gem_info info = {
			.handle = POINTER(struct drm_msm_gem_submit_bo,
				submit->bos)[command->submit_idx]
				.handle,
		};
		ioctl(fd, DRM_IOCTL_MSM_GEM_INFO, &info);
		size_t size = command->submit_offset + command->size;
		char *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, fd,
			(off_t)info.offset);
		if (memory == MAP_FAILED) {
			abort();
		}
		uint32_t marker = ADRENO_SET_MARKER;
		passes += memmem(memory + command->submit_offset, command->size,
				  &marker, sizeof(marker)) != NULL;
		munmap(memory, size);
	}
	return passes;
}

static int msm_ioctl(int fd, unsigned number, void *argument) {
	switch (number) {
	case DRM_MSM_GEM_SUBMIT: {
		struct drm_msm_gem_submit *submit = argument;
		job_id job = gpu_submit(count_msm_passes(fd, submit));
		const struct drm_msm_gem_submit_bo *buffers =
			POINTER(struct drm_msm_gem_submit_bo, submit->bos);
		for (uint32_t i = 0; i < submit->nr_bos; i++) {
			object_set_job(buffer(buffers[i].handle), job);
		}
		submit->fence = job;
		if (submit->flags & MSM_SUBMIT_FENCE_FD_OUT) {
			submit->fence_fd = sync_file_create(job);
		}
		return 0;
	}
	case DRM_MSM_WAIT_FENCE: {
		const struct drm_msm_wait_fence *wait = argument;
		return gpu_wait(wait->fence, msm_deadline(wait->timeout))
			? 0
			: -ETIMEDOUT;
	}
	case DRM_MSM_GEM_CPU_PREP: {
		const struct drm_msm_gem_cpu_prep *wait = argument;
		return wait_for_buffer(wait->handle,
			wait->op & MSM_PREP_NOSYNC
				? 0
				: msm_deadline(wait->timeout),
			EBUSY);
	}
	}
	return LEFT_TO_SHIM;
}

static int asahi_ioctl(int fd, unsigned number, void *argument) {
	if (number == ASAHI_GET_TIME) {
		struct asahi_get_time *time = argument;
		time->timestamp = gp_now_ns();
		return 0;
	}
	if (number != ASAHI_SUBMIT) {
		return LEFT_TO_SHIM;
	}
	const struct asahi_submit *submit = argument;
	unsigned passes = 0;
	for (uint32_t offset = 0; offset < submit->commands_size;) {
		const struct asahi_command *command = POINTER(
			struct asahi_command, submit->commands + offset);
		passes += command->type == ASAHI_RENDER_COMMAND;
		offset += sizeof(*command) + command->size;
	}
	job_id job = gpu_submit(passes);
	const struct sync_operation *outs =
		POINTER(struct sync_operation, submit->syncs) +
		submit->in_sync_count;
	for (uint32_t i = 0; i < submit->out_sync_count; i++) {
		signal_sync(outs[i].handle, outs[i].point, job);
	}
	return 0;
}

static const struct driver drivers[] = {
	{.name = "asahi", .ioctl = asahi_ioctl},
	{.name = "lima", .ioctl = lima_ioctl},
	{.name = "msm", .ioctl = msm_ioctl},
	{.name = "panfrost", .ioctl = panfrost_ioctl, .minor_version = 3},
	{.name = "panthor", .ioctl = panthor_ioctl},
	{.name = "v3d", .ioctl = v3d_ioctl},
	{.name = "vc4", .ioctl = vc4_ioctl},
};

const struct driver *driver_named(const char *name) {
	for (size_t i = 0; name && i < GP_LENGTH(drivers); i++) {
		if (strcmp(drivers[i].name, name) == 0) {
			return &drivers[i];
		}
	}
	abort();
}
