#include <fcntl.h>
#include <stdio.h>

#include "counters/system/clients.h"
#include "counters/util/array.h"
#include "counters/util/clock.h"

/* A total that has not caught up after this long has wrapped or been reset. */
#define CATCH_UP_NS GP_NS_PER_S

struct found_client {
	uint64_t id;
	struct gp_kernel_file *fdinfo;
};

static bool read_usage(struct gp_clients *clients,
	struct gp_kernel_file *fdinfo, struct gp_usage *usage,
	enum gp_usage_extent extent) {
	char text[8192];
	return gp_kernel_file_read(fdinfo, text, sizeof(text)) &&
		gp_usage_parse(usage, &clients->layout, text, extent);
}

/* Leaves only the game's descriptors on our GPU, and returns their count. */
static size_t keep_games(
	const struct gp_clients *clients, int *descriptors, size_t count) {
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		if (gp_drm_device_owns(&clients->device, descriptors[i]) &&
			(fcntl(descriptors[i], F_GETFL) & O_ACCMODE) !=
				GP_DRM_OBSERVER_ACCESS) {
			descriptors[kept++] = descriptors[i];
		}
	}
	return kept <= GP_CLIENT_DESCRIPTORS_MAX ? kept : 0;
}

/* Takes `descriptor` out of the list, if it is there. */
static bool take_out(int *descriptors, size_t *count, int descriptor) {
	for (size_t i = 0; i < *count; i++) {
		if (descriptors[i] == descriptor) {
			descriptors[i] = descriptors[--*count];
			return true;
		}
	}
	return false;
}

static void update_fdinfos(struct gp_clients *clients) {
	int descriptors[256];
	size_t count = keep_games(clients, descriptors,
		gp_kernel_drm_descriptors(&clients->descriptor_folder,
			descriptors, GP_LENGTH(descriptors)));
	for (size_t i = 0; i < GP_LENGTH(clients->fdinfos); i++) {
		struct gp_fdinfo *fdinfo = &clients->fdinfos[i];
		if (fdinfo->file.fd.open &&
			!take_out(descriptors, &count, fdinfo->descriptor)) {
			gp_fd_close(&fdinfo->file.fd);
		}
	}
	for (size_t i = 0; count > 0 && i < GP_LENGTH(clients->fdinfos); i++) {
		struct gp_fdinfo *fdinfo = &clients->fdinfos[i];
		if (!fdinfo->file.fd.open) {
			char name[16];
			fdinfo->descriptor = descriptors[--count];
			snprintf(name, sizeof(name), "%d", fdinfo->descriptor);
			gp_kernel_file_open(
				&fdinfo->file, "/proc/self/fdinfo", name);
		}
	}
}

static size_t position(
	const struct found_client *found, size_t count, uint64_t id) {
	size_t i = 0;
	while (i < count && found[i].id != id) {
		i++;
	}
	return i;
}

static size_t find_clients(struct gp_clients *clients,
	struct found_client found[GP_CLIENTS_MAX + 1]) {
	size_t count = 0;
	for (size_t i = 0;
		i < GP_LENGTH(clients->fdinfos) && count <= GP_CLIENTS_MAX;
		i++) {
		struct gp_kernel_file *fdinfo = &clients->fdinfos[i].file;
		struct gp_usage usage;
		if (read_usage(
			    clients, fdinfo, &usage, GP_USAGE_ENGINES_ONLY) &&
			position(found, count, usage.client_id) == count) {
			found[count++] =
				(struct found_client){usage.client_id, fdinfo};
		}
	}
	return count <= GP_CLIENTS_MAX ? count : 0;
}

void gp_clients_scan(struct gp_clients *clients) {
	update_fdinfos(clients);
	struct found_client found[GP_CLIENTS_MAX + 1];
	size_t count = find_clients(clients, found);

	bool same = count == clients->count;
	for (size_t i = 0; same && i < count; i++) {
		same = position(found, count, clients->clients[i].id) < count;
	}
	for (size_t i = 0; i < count; i++) {
		struct gp_client *client = &clients->clients[i];
		if (!same) {
			*client = (struct gp_client){.id = found[i].id};
		}
		client->fdinfo =
			found[position(found, count, client->id)].fdinfo;
	}
	clients->count = count;
	clients->generation += !same;
}

void gp_clients_finish(struct gp_clients *clients) {
	for (size_t i = 0; i < GP_LENGTH(clients->fdinfos); i++) {
		gp_fd_close(&clients->fdinfos[i].file.fd);
	}
	gp_fd_close(&clients->descriptor_folder.fd);
}

/* Whether `value` can be trusted. */
static bool follow(
	struct gp_client_total *total, uint64_t value, int64_t now_ns) {
	if (value < total->highest) {
		if (total->fell_ns == 0) {
			total->fell_ns = now_ns;
			return false;
		}
		if (now_ns - total->fell_ns < CATCH_UP_NS) {
			return false;
		}
	}
	*total = (struct gp_client_total){.highest = value};
	return true;
}

static void check_work(const struct gp_clients *clients,
	struct gp_client *client, struct gp_usage *usage, int64_t now_ns) {
	for (unsigned n = 0; n < clients->layout.engines.count; n++) {
		unsigned bit = 1U << n;
		if (clients->omits_zeros &&
			!((usage->present[GP_USAGE_BUSY_NS] |
				  usage->malformed[GP_USAGE_BUSY_NS]) &
				bit) &&
			client->totals[GP_USAGE_BUSY_NS][n].highest == 0) {
			usage->values[GP_USAGE_BUSY_NS][n] = 0;
			usage->present[GP_USAGE_BUSY_NS] |= bit;
			continue;
		}
		for (unsigned field = 0; field < GP_USAGE_WORK_FIELDS;
			field++) {
			if ((usage->present[field] & bit) &&
				!follow(&client->totals[field][n],
					usage->values[field][n], now_ns)) {
				usage->present[field] &= ~bit;
			}
		}
	}
}

static void add_field(struct gp_usage *sum, const struct gp_usage *usage,
	enum gp_usage_field field) {
	sum->present[field] &= usage->present[field];
	sum->malformed[field] |= usage->malformed[field];
	for (unsigned rest = sum->present[field]; rest != 0; rest &= rest - 1) {
		int n = __builtin_ctz(rest);
		sum->values[field][n] += usage->values[field][n];
	}
}

/* A client that has nothing in a region may leave it out. */
static void add_memory(struct gp_usage *sum, const struct gp_usage *usage,
	enum gp_usage_field field) {
	for (unsigned rest = usage->present[field]; rest != 0;
		rest &= rest - 1) {
		unsigned n = (unsigned)__builtin_ctz(rest);
		uint64_t *bytes = &sum->values[field][n];
		*bytes = usage->values[field][n] +
			(gp_usage_has(sum, field, n) ? *bytes : 0);
	}
	sum->present[field] |= usage->present[field];
	sum->malformed[field] |= usage->malformed[field];
}

bool gp_clients_read(struct gp_clients *clients, struct gp_usage *sum,
	enum gp_usage_extent extent, int64_t now_ns) {
	for (size_t i = 0; i < clients->count; i++) {
		struct gp_client *client = &clients->clients[i];
		/* The first also gives what belongs to the GPU: its clocks. */
		struct gp_usage later;
		struct gp_usage *usage = i == 0 ? sum : &later;
		if (!read_usage(clients, client->fdinfo, usage, extent) ||
			usage->client_id != client->id) {
			return false;
		}
		check_work(clients, client, usage, now_ns);
		if (i > 0) {
			add_field(sum, usage, GP_USAGE_BUSY_NS);
			add_field(sum, usage, GP_USAGE_CYCLES);
			add_memory(sum, usage, GP_USAGE_RESIDENT_BYTES);
			add_memory(sum, usage, GP_USAGE_TOTAL_BYTES);
		}
	}
	return clients->count > 0;
}
