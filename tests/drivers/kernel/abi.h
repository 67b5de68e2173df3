#ifndef TESTS_DRIVERS_KERNEL_ABI_H
#define TESTS_DRIVERS_KERNEL_ABI_H

#include <stdint.h>

/*
 * The kernel interfaces that libdrm has no header for, from Linux's
 * include/uapi/drm. A structure ends at the last member that is used here.
 */

/* These two have one layout under panfrost, lima and v3d. */
struct buffer_wait {
	uint32_t handle, flags;
	int64_t timeout_ns;
};
struct parameter {
	uint32_t name, pad;
	uint64_t value;
};

enum {
	PANFROST_SUBMIT = 0,
	PANFROST_WAIT_BO = 1,
	PANFROST_GET_PARAM = 4,
	PANFROST_PERFCNT_ENABLE = 6,
	PANFROST_PERFCNT_DUMP = 7,
};
enum {
	PANFROST_L2_PRESENT = 4,
	PANFROST_L2_FEATURES = 8,
	PANFROST_TIMESTAMP = 41,
	PANFROST_TIMESTAMP_FREQUENCY = 42,
};
#define PANFROST_FRAGMENT_JOB 1
struct panfrost_submit {
	uint64_t jobs, in_syncs;
	uint32_t in_sync_count, out_sync;
	uint64_t buffers;
	uint32_t buffer_count, requirements;
};
struct panfrost_perfcnt_enable {
	uint32_t enable, counter_set;
};

enum {
	PANTHOR_DEV_QUERY = 0,
	PANTHOR_GROUP_SUBMIT = 9
};
#define PANTHOR_TIMESTAMP_INFO 2
#define PANTHOR_SYNC_SIGNAL (1u << 31)
struct panthor_dev_query {
	uint32_t type, size;
	uint64_t pointer;
};
struct panthor_timestamp_info {
	uint64_t frequency, timestamp, offset;
};
struct panthor_array {
	uint32_t stride, count;
	uint64_t items;
};
struct panthor_group_submit {
	uint32_t group, pad;
	struct panthor_array queue_submits;
};
struct panthor_queue_submit {
	uint32_t queue, stream_size;
	uint64_t stream;
	uint32_t latest_flush, pad;
	struct panthor_array syncs;
};

/* Under panthor and asahi. */
struct sync_operation {
	uint32_t flags, handle;
	uint64_t point;
};

enum {
	LIMA_SUBMIT = 3,
	LIMA_WAIT = 4
};
#define LIMA_PIXEL_PIPE 1
struct lima_submit {
	uint32_t context, pipe, buffer_count, frame_size;
	uint64_t buffers, frame;
	uint32_t flags, out_sync;
};
struct lima_buffer {
	uint32_t handle, flags;
};
struct lima_geometry_frame {
	uint32_t vertex_commands_start, vertex_commands_end;
};

enum {
	V3D_SUBMIT_CL = 0,
	V3D_WAIT_BO = 1,
	V3D_GET_PARAM = 4
};
enum {
	V3D_SUBMIT_CPU = 11
};
#define V3D_SUPPORTS_CPU_QUEUE 12
#define V3D_TIMESTAMP_EXTENSION 3
struct v3d_submit_cl {
	uint32_t lists[4], in_syncs[2], out_sync, tile_memory[3];
	uint64_t buffers;
	uint32_t buffer_count;
};
struct v3d_submit_cpu {
	uint64_t buffers;
	uint32_t buffer_count, flags;
	uint64_t extensions;
};
struct v3d_extension {
	uint64_t next;
	uint32_t id, flags;
	/* In the timestamp extension: */
	uint64_t offsets, syncs;
	uint32_t count;
};

enum {
	ASAHI_GET_TIME = 1,
	ASAHI_SUBMIT = 10
};
#define ASAHI_RENDER_COMMAND 0
struct asahi_get_time {
	uint64_t flags, timestamp;
};
struct asahi_submit {
	uint64_t syncs, commands;
	uint32_t flags, queue, in_sync_count, out_sync_count, commands_size;
};
struct asahi_command {
	uint16_t type, size, barriers[2];
};

#endif
