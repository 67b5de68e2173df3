/* Shared by the simulator's files. Handlers return a result or -errno. */
#ifndef TESTS_MALI_SIM_SIM_H
#define TESTS_MALI_SIM_SIM_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/types.h>

#include "counters/util/array.h"
#include "tests/mali/sim/abi.h"
#include "tests/support/next.h"

#define EXPORT __attribute__((visibility("default")))
#define MAX_SLOTS 32
#define L2_LOG2_LINE 6
#define L2_LOG2_SIZE 18
#define JUNK 0xbad0bad0U

enum iface {
	IF_UK, /* up to r16p0: the old ioctls only */
	IF_LEGACY, /* up to r20p0: the old and the new */
	IF_VINSTR,
	IF_KINSTR,
	IF_PANFROST,
	IF_PANTHOR,
	IF_LIMA
};

struct profile {
	const char *name;
	enum iface iface;
	int arch; /* 5 Midgard, 6-7 Bifrost, 9-11 Valhall, 12-14 5th Gen */
	uint64_t gpu_id;
	uint16_t major, minor; /* driver ABI version */
	uint32_t core_mask;
	uint8_t l2_slices;
	uint8_t bus_log2_bits;
	uint8_t clocks; /* clock domains with a cycle count */
	uint32_t v4_groups; /* L2_PRESENT, if it dumps in layout v4 */
};

struct config {
	struct profile gpu;
	uint64_t scale, dump_us;
	int open_errno;
	bool gaps, both, locked, trace;
	uint64_t max_slots, hwver, api, busy_for;
	uint64_t error_at, overflow_at, late_at, hang_at, silent_from;
	uint64_t lost_at, dead_at, reset_at, again_at;
};

enum file_kind {
	FILE_DEVICE,
	FILE_VINSTR,
	FILE_KINSTR
};
enum device_state {
	NEED_VERSION,
	NEED_FLAGS,
	READY
};

struct file {
	enum file_kind kind;
	int refs;
	pid_t owner;
	enum device_state state;

	/* Readers only. The ring keeps returned <= fetched <= written. */
	int memfd;
	uint64_t memfd_inode;
	uint8_t *ring;
	uint32_t slots, slot_size;
	uint64_t written, fetched, returned;
	uint64_t enabled[NR_BLOCK_TYPES][2];
	uint64_t stamp[MAX_SLOTS]; /* vinstr: when each slot was written */
	uint64_t start_ns; /* kinstr: start of the running interval */
	bool late; /* the newest sample is not announced yet */
	bool lost, dead; /* since a reset, its dumps time out, or fail */
	bool active; /* kinstr: between START and STOP */
};

/* config.c */
const struct config *config(void);

static inline const struct profile *gpu(void) {
	return &config()->gpu;
}

static inline bool is_csf(void) {
	return gpu()->arch >= 10;
}

static inline bool is_drm(void) {
	return gpu()->iface >= IF_PANFROST;
}

/* files.c: handlers run under one lock, from file_get() to file_put() */
void sim_lock(void);
void sim_unlock(void);
int file_install(int fd, enum file_kind kind, struct file **out);
struct file *file_get(int fd);
bool file_is_at(const struct file *f, int fd);
void file_put(struct file *f);
void file_forget(int fd);
void file_dup(int oldfd, int newfd);

/* values.c */
uint32_t block_instances(enum block type);
uint32_t block_values(void);
uint64_t counter_value(enum block type, uint32_t instance, uint32_t index);
uint64_t clock_cycles(uint32_t domain);

uint32_t l2_present(void);
uint32_t l2_features(void);
uint32_t mem_features(void);

/* work.c */
void work_take(void);
uint64_t work_taken(void);

/* ring.c */
enum dump_fate {
	DUMP_OK,
	DUMP_ERROR,
	DUMP_OVERFLOW,
	DUMP_LATE,
	DUMP_AFTER_RESET,
	DUMP_DURING_RESET,
	DUMP_SILENT
};

uint64_t now_ns(void);
int ring_open(enum file_kind kind, uint32_t slots, uint32_t slot_size,
	struct file **out);
void ring_free(struct file *f);
uint8_t *ring_slot(const struct file *f, uint64_t seq);
void ring_signal(const struct file *f, int fd);
int ring_mmap(const struct file *f, void **addr, size_t len, int prot,
	int flags, uint64_t offset);
bool dump_is_silent(void);
enum dump_fate dump_begin(struct file *f);
void trace_enabled(const char *reader, const struct file *f);
void block_read(const struct file *f, enum block type, uint32_t instance,
	uint64_t *values);

/* device.c, vinstr.c, kinstr.c, panfrost.c */
int panfrost_ioctl(struct file *f, uint32_t cmd, void *arg);
void write_dump(const struct file *f, bool saturated, uint32_t *out);
int device_ioctl(struct file *f, uint32_t cmd, void *arg);
int vinstr_setup(const struct reader_setup *setup);
int vinstr_ioctl(struct file *f, uint32_t cmd, void *arg);
int kinstr_enum_info(struct enum_info *info);
int kinstr_setup(union prfcnt_setup *setup);
int kinstr_ioctl(struct file *f, uint32_t cmd, void *arg);

#endif
