/* The parts of the kbase user ABI that the simulator speaks. */
#ifndef TESTS_MALI_SIM_ABI_H
#define TESTS_MALI_SIM_ABI_H

#include <linux/ioctl.h>
#include <stdint.h>

/* The device file. */

struct version_check {
	uint16_t major, minor;
};
struct get_gpuprops {
	uint64_t buffer;
	uint32_t size, flags;
};
struct reader_setup {
	uint32_t buffer_count, fe_bm, shader_bm, tiler_bm, mmu_l2_bm;
};
struct enum_info {
	uint32_t item_size, item_count;
	uint64_t list;
};

union glb_iface {
	struct {
		uint32_t max_groups, max_streams;
		uint64_t groups, streams;
	} in;
	struct {
		uint32_t version, features, groups, prfcnt_size, streams, instr;
	} out;
};

union prfcnt_setup {
	struct {
		uint32_t item_count, item_size;
		uint64_t list;
	} in;
	struct {
		uint32_t item_size, mmap_size;
	} out;
};

#define KBASE_VERSION_CHECK_JM _IOWR(0x80, 0, struct version_check)
#define KBASE_SET_FLAGS _IOW(0x80, 1, uint32_t)
#define KBASE_GET_GPUPROPS _IOW(0x80, 3, struct get_gpuprops)
#define KBASE_READER_SETUP _IOW(0x80, 8, struct reader_setup)
#define KBASE_GET_GLB_IFACE _IOWR(0x80, 51, union glb_iface)
#define KBASE_VERSION_CHECK_CSF _IOWR(0x80, 52, struct version_check)
#define KBASE_PRFCNT_ENUM_INFO _IOWR(0x80, 56, struct enum_info)
#define KBASE_PRFCNT_SETUP _IOWR(0x80, 57, union prfcnt_setup)

/* The vinstr reader. The driver dispatches on the number, not on the size. */

#define VINSTR_MAGIC 0xbe

enum {
	VINSTR_GET_HWVER = 0x00,
	VINSTR_GET_BUFFER_SIZE = 0x01,
	VINSTR_DUMP = 0x10,
	VINSTR_CLEAR = 0x11,
	VINSTR_GET_BUFFER = 0x20,
	VINSTR_PUT_BUFFER = 0x21,
	VINSTR_SET_INTERVAL = 0x30,
	VINSTR_ENABLE_EVENT = 0x40,
	VINSTR_DISABLE_EVENT = 0x41,
	VINSTR_GET_API_VERSION = 0xff,
};

struct vinstr_meta {
	uint64_t timestamp;
	uint32_t event, buffer_idx;
	uint64_t cycles[2];
};

/* The kinstr_prfcnt reader, also dispatched on the number. */

enum {
	PRFCNT_CMD = 0x00,
	PRFCNT_GET_SAMPLE = 0x01,
	PRFCNT_PUT_SAMPLE = 0x10
};
enum {
	CMD_START = 1,
	CMD_STOP,
	CMD_SAMPLE_SYNC,
	CMD_SAMPLE_ASYNC,
	CMD_DISCARD
};
enum {
	ENUM_BLOCK = 0x0000,
	ENUM_REQUEST,
	ENUM_SAMPLE_INFO
};
enum {
	REQUEST_MODE = 0x1000,
	REQUEST_ENABLE,
	REQUEST_SCOPE
};
enum {
	META_SAMPLE = 0x2000,
	META_CLOCK,
	META_BLOCK
};
enum block {
	BLK_FE,
	BLK_TILER,
	BLK_MEM,
	BLK_CORE,
	BLK_FW,
	BLK_CSG,
	NR_BLOCK_TYPES
};

#define SAMPLE_ERROR (1U << 30)
#define STATE_ON (1U << 0)
#define STATE_AVAILABLE (1U << 2)
#define STATE_NORMAL (1U << 4)

struct prfcnt_cmd {
	uint16_t cmd, pad[3];
	uint64_t user_data;
};
struct prfcnt_access {
	uint64_t sequence, offset;
};

struct enum_item {
	uint16_t type, version;
	uint32_t pad;
	union {
		struct {
			uint8_t type, set, pad[2];
			uint16_t instances, values;
			uint64_t mask[2];
		} block;
		struct {
			uint16_t type, pad;
			uint32_t versions;
		} request;
		struct {
			uint32_t clocks, pad;
		} sample_info;
	};
};

struct request_item {
	uint16_t type, version;
	uint32_t pad;
	union {
		struct {
			uint8_t periodic, pad[7];
			uint64_t period_ns;
		} mode;
		struct {
			uint8_t type, set, pad[6];
			uint64_t mask[2];
		} enable;
	};
};

struct meta_item {
	uint16_t type, version;
	uint32_t pad;
	union {
		struct {
			uint64_t start, end, seq, user_data;
			uint32_t flags, pad;
		} sample;
		struct {
			uint32_t domains, pad;
			uint64_t cycles[4];
		} clock;
		struct {
			uint8_t type, idx, set, pad;
			uint32_t state, values_offset, pad2;
		} block;
	};
};

/* The pre-r21 ABI: an argument's first word is a call id, then a status. */

struct uk_version {
	uint32_t id, pad;
	uint16_t major, minor;
	uint32_t pad2;
};
struct uk_flags {
	uint32_t id, pad, flags, pad2;
};
struct uk_reader_setup {
	uint32_t id, pad;
	struct reader_setup setup;
	int32_t fd;
};

struct uk_gpuprops {
	uint32_t id, pad;
	uint32_t product_id;
	uint16_t status, minor, major;
	uint8_t skip0[38];
	uint8_t l2_log2_line, l2_log2_size, l2_slices;
	uint8_t skip1[45];
	uint64_t shader_present, tiler_present, l2_present, unused;
	uint32_t l2_features;
	uint8_t skip2[100];
	uint32_t gpu_id;
	uint8_t skip3[20];
	uint32_t groups, core_groups, coherency, pad2;
	struct {
		uint64_t core_mask;
		uint16_t cores, pad[3];
	} group[16];
};

#define UK_VERSION_CHECK _IOWR(0x80, 0, struct uk_version)
#define UK_GET_GPUPROPS _IOWR(0x82, 14, struct uk_gpuprops)
#define UK_SET_FLAGS _IOWR(0x82, 18, struct uk_flags)
#define UK_READER_SETUP _IOWR(0x82, 36, struct uk_reader_setup)

/* The panfrost driver. */

struct drm_version {
	int major, minor, patch;
	uintptr_t texts[6];
};
struct panfrost_param {
	uint32_t param, pad;
	uint64_t value;
};
struct panfrost_enable {
	uint32_t enable, counter_set;
};

struct panfrost_dump {
	uint64_t buffer;
	uint32_t state, pad;
};

#define DRM_VERSION _IOWR('d', 0x00, struct drm_version)
#define PANFROST_GET_PARAM _IOWR('d', 0x44, struct panfrost_param)
#define PANFROST_ENABLE _IOW('d', 0x46, struct panfrost_enable)
#define PANFROST_DUMP _IOWR('d', 0x47, struct panfrost_dump)
#define PANFROST_SHORT_DUMP _IOW('d', 0x47, uint64_t)

_Static_assert(sizeof(struct enum_item) == 32, "enum item");
_Static_assert(sizeof(struct request_item) == 32, "request item");
_Static_assert(sizeof(struct meta_item) == 48, "metadata item");
_Static_assert(sizeof(struct uk_gpuprops) == 536, "legacy properties");

#endif
