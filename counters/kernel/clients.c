#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "counters/kernel/clients.h"
#include "counters/kernel/file.h"
#include "util/array.h"
#include "util/clock.h"

/* A total that has not caught up after this long has wrapped or been reset. */
#define CATCH_UP_NS GP_NS_PER_S

struct sighting {
	uint64_t id;
	char path[sizeof(((struct gp_client *)NULL)->path)];
};

static bool read_usage(struct gp_clients *clients, const char *path,
	struct gp_usage *usage, enum gp_usage_extent extent) {
	char text[8192];
	return gp_kernel_read(path, text, sizeof(text)) &&
		gp_usage_parse(usage, &clients->layout, text, extent);
}

static bool sight(
	struct gp_clients *clients, int descriptor, struct sighting *sighting) {
	if (!gp_drm_device_owns(&clients->device, descriptor) ||
		(fcntl(descriptor, F_GETFL) & O_ACCMODE) ==
			GP_DRM_OBSERVER_ACCESS) {
		return false;
	}
	snprintf(sighting->path, sizeof(sighting->path), "/proc/self/fdinfo/%d",
		descriptor);
	struct gp_usage usage;
	if (!read_usage(
		    clients, sighting->path, &usage, GP_USAGE_ENGINES_ONLY)) {
		return false;
	}
	sighting->id = usage.client_id;
	return true;
}

static size_t position(
	const struct sighting *sightings, size_t count, uint64_t id) {
	size_t i = 0;
	while (i < count && sightings[i].id != id) {
		i++;
	}
	return i;
}

static size_t sight_all(struct gp_clients *clients,
	struct sighting sightings[GP_CLIENTS_MAX + 1]) {
	int descriptors[256];
	size_t descriptor_count =
		gp_kernel_drm_descriptors(descriptors, GP_LENGTH(descriptors));
	size_t count = 0;
	for (size_t i = 0; i < descriptor_count && count <= GP_CLIENTS_MAX;
		i++) {
		if (sight(clients, descriptors[i], &sightings[count]) &&
			position(sightings, count, sightings[count].id) ==
				count) {
			count++;
		}
	}
	return count <= GP_CLIENTS_MAX ? count : 0;
}

void gp_clients_scan(struct gp_clients *clients) {
	struct sighting sightings[GP_CLIENTS_MAX + 1];
	size_t count = sight_all(clients, sightings);

	bool same = count == clients->count;
	for (size_t i = 0; same && i < count; i++) {
		same = position(sightings, count, clients->clients[i].id) <
			count;
	}
	for (size_t i = 0; i < count; i++) {
		struct gp_client *client = &clients->clients[i];
		if (!same) {
			*client = (struct gp_client){.id = sightings[i].id};
		}
		memcpy(client->path,
			sightings[position(sightings, count, client->id)].path,
			sizeof(client->path));
	}
	clients->count = count;
	clients->generation += !same;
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
		if (!read_usage(clients, client->path, usage, extent) ||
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
