#ifndef GP_COUNTERS_SYSTEM_CLIENTS_H
#define GP_COUNTERS_SYSTEM_CLIENTS_H

#include "counters/system/drm_device.h"
#include "counters/system/file.h"
#include "counters/system/usage.h"

#define GP_CLIENTS_MAX 16
#define GP_CLIENT_DESCRIPTORS_MAX 32

/* A client's running total, which the kernel may let fall back for a while. */
struct gp_client_total {
	uint64_t highest;
	int64_t fell_ns; /* 0 unless it is below `highest` */
};

/* It tells of whatever the game has under the number when it is read. */
struct gp_fdinfo {
	int descriptor;
	struct gp_kernel_file file; /* closed while this one is not in use */
};

struct gp_client {
	uint64_t id;
	struct gp_kernel_file *fdinfo;
	struct gp_client_total totals[GP_USAGE_WORK_FIELDS][GP_USAGE_NAMES];
};

/* This process's DRM clients on one GPU, each once. Set `device` first. */
struct gp_clients {
	struct gp_drm_device device;
	bool omits_zeros; /* the driver leaves out an engine never used */
	struct gp_usage_layout layout;
	struct gp_kernel_file descriptor_folder;
	struct gp_fdinfo fdinfos[GP_CLIENT_DESCRIPTORS_MAX];
	struct gp_client clients[GP_CLIENTS_MAX];
	size_t count;
	/* Changes when a client comes or goes. Sums then start afresh. */
	uint32_t generation;
};

/*
 * Looks through the descriptors, and opens a file only for a new one. With too
 * many descriptors or clients, it keeps none.
 */
void gp_clients_scan(struct gp_clients *clients);

void gp_clients_finish(struct gp_clients *clients);

/*
 * Adds up the clients' work and memory. A value is present only if each
 * client's share is sound. False if there are none, or one has gone.
 */
bool gp_clients_read(struct gp_clients *clients, struct gp_usage *sum,
	enum gp_usage_extent extent, int64_t now_ns);

#endif
