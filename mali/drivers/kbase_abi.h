#ifndef GP_MALI_DRIVERS_KBASE_ABI_H
#define GP_MALI_DRIVERS_KBASE_ABI_H

#include <stdint.h>
#include <sys/ioctl.h>

/*
 * The part of kbase's user ABI that counters need. Padding is spelled out, so
 * that a 32-bit game lays these out as a 64-bit kernel does.
 */

enum gp_kbase_major {
	GP_KBASE_CSF = 1,
	GP_KBASE_LEGACY = 10, /* before r21 */
	GP_KBASE_JM = 11,
};

struct gp_kbase_version {
	uint16_t major, minor;
};

struct gp_kbase_properties {
	uint64_t buffer;
	uint32_t size, flags;
};

enum gp_kbase_property {
	GP_KBASE_L2_SLICES = 15,
	GP_KBASE_SHADER_PRESENT = 25,
	GP_KBASE_L2_PRESENT = 27,
	GP_KBASE_L2_FEATURES = 29,
	GP_KBASE_RAW_ID = 55,
};

/* The flag of a context that submits no jobs. */
#define GP_KBASE_MONITOR 2

#define GP_KBASE_VERSION_JM _IOWR(0x80, 0, struct gp_kbase_version)
#define GP_KBASE_VERSION_CSF _IOWR(0x80, 52, struct gp_kbase_version)
#define GP_KBASE_SET_FLAGS _IOW(0x80, 1, uint32_t)
#define GP_KBASE_PROPERTIES _IOW(0x80, 3, struct gp_kbase_properties)

/* vinstr */

struct gp_vinstr_setup {
	uint32_t buffer_count;
	uint32_t fe_mask, core_mask, tiler_mask, mem_mask;
};

struct gp_vinstr_buffer {
	uint64_t time_ns;
	uint32_t event, index;
};

#define GP_VINSTR_SETUP _IOW(0x80, 8, struct gp_vinstr_setup)
#define GP_VINSTR_LAYOUT _IOR(0xbe, 0x00, uint32_t)
#define GP_VINSTR_BUFFER_SIZE _IOR(0xbe, 0x01, uint32_t)
#define GP_VINSTR_DUMP _IOW(0xbe, 0x10, uint32_t)
#define GP_VINSTR_GET _IOR(0xbe, 0x20, struct gp_vinstr_buffer)
#define GP_VINSTR_PUT _IOW(0xbe, 0x21, struct gp_vinstr_buffer)
#define GP_VINSTR_API_VERSION _IOW(0xbe, 0xff, uint32_t)

/* kinstr_prfcnt */

enum gp_kinstr_item_type {
	GP_KINSTR_ENUM_BLOCK = 0x0000,
	GP_KINSTR_REQUEST_MODE = 0x1000,
	GP_KINSTR_REQUEST_ENABLE = 0x1001,
	GP_KINSTR_META_END = 0x0000,
	GP_KINSTR_META_SAMPLE = 0x2000,
	GP_KINSTR_META_BLOCK = 0x2002,
};

struct gp_kinstr_enumeration {
	uint32_t item_size, item_count;
	uint64_t list;
};

/* An item of an enumeration or of a request. */
struct gp_kinstr_item {
	uint16_t type, version;
	uint32_t padding;
	uint8_t block, set, block_padding[2];
	uint16_t instances, values; /* in an enumeration only */
	uint64_t mask[2];
};

union gp_kinstr_setup {
	struct {
		uint32_t item_count, item_size;
		uint64_t list;
	} in;
	struct {
		uint32_t meta_size, ring_size;
	} out;
};

enum gp_kinstr_verb {
	GP_KINSTR_START = 1,
	GP_KINSTR_SAMPLE_SYNC = 3,
};

struct gp_kinstr_command {
	uint16_t verb, padding[3];
	uint64_t user_data;
};

struct gp_kinstr_access {
	uint64_t sequence, offset;
};

struct gp_kinstr_meta {
	uint16_t type, version;
	uint32_t padding;
	union {
		struct {
			uint64_t start_ns, end_ns, sequence, user_data;
			uint32_t flags, padding;
		} sample;
		struct {
			uint8_t type, index, set, padding;
			uint32_t state, values_offset;
		} block;
	};
};

#define GP_KINSTR_FLAG_ERROR (1U << 30)

#define GP_KINSTR_ENUMERATE _IOWR(0x80, 56, struct gp_kinstr_enumeration)
#define GP_KINSTR_SETUP _IOWR(0x80, 57, union gp_kinstr_setup)
#define GP_KINSTR_COMMAND _IOW(0xbf, 0x00, struct gp_kinstr_command)
#define GP_KINSTR_GET _IOR(0xbf, 0x01, struct gp_kinstr_access)
#define GP_KINSTR_PUT _IOW(0xbf, 0x10, struct gp_kinstr_access)

/* Before r21 */

struct gp_kbase_legacy_header {
	uint32_t id_or_status, padding;
};

struct gp_kbase_legacy_version {
	struct gp_kbase_legacy_header header;
	struct gp_kbase_version version;
	uint32_t padding;
};

struct gp_kbase_legacy_flags {
	struct gp_kbase_legacy_header header;
	uint32_t flags, padding;
};

struct gp_kbase_legacy_properties {
	struct gp_kbase_legacy_header header;
	uint8_t before_slices[50], l2_slices, before_cores[45];
	uint64_t core_mask, tiler_mask, group_mask, before_features;
	uint32_t l2_features, before_id[25], raw_id, rest[73];
};

struct gp_kbase_legacy_setup {
	struct gp_kbase_legacy_header header;
	struct gp_vinstr_setup setup;
	int32_t reader;
};

#define GP_KBASE_LEGACY_VERSION _IOWR(0x80, 0, struct gp_kbase_legacy_version)
#define GP_KBASE_LEGACY_PROPERTIES \
	_IOWR(0x82, 14, struct gp_kbase_legacy_properties)
#define GP_KBASE_LEGACY_FLAGS _IOWR(0x82, 18, struct gp_kbase_legacy_flags)
#define GP_KBASE_LEGACY_SETUP _IOWR(0x82, 36, struct gp_kbase_legacy_setup)

_Static_assert(sizeof(struct gp_kinstr_item) == 32, "ABI");
_Static_assert(sizeof(struct gp_kinstr_meta) == 48, "ABI");
_Static_assert(sizeof(struct gp_kbase_legacy_properties) == 536, "ABI");

#endif
