#include <string.h>

#include "counters/system/file.h"
#include "counters/system/usage.h"
#include "counters/util/array.h"

enum quantity {
	PLAIN,
	TIME,
	FREQUENCY,
	SIZE,
};

static const struct unit {
	enum quantity quantity;
	char name[4];
	uint32_t factor;
} units[] = {
	{TIME, "ns", 1},
	{SIZE, "KiB", 1U << 10},
	{SIZE, "MiB", 1U << 20},
	{FREQUENCY, "Hz", 1},
	{FREQUENCY, "KHz", 1000},
	{FREQUENCY, "MHz", 1000000},
};

#define KEY(prefix) prefix, sizeof(prefix) - 1

/* Tiler heaps and queues, which panthor counts under no "drm-" key. */
#define PANTHOR_MEMORY "panthor-resident-memory:"

/* What follows "drm-". A prefix comes before any shorter one that it has. */
static const struct key {
	char prefix[20];
	size_t length;
	enum gp_usage_field field;
	enum quantity quantity;
} keys[] = {
	{KEY("engine-capacity-"), GP_USAGE_CAPACITY, PLAIN},
	{KEY("engine-"), GP_USAGE_BUSY_NS, TIME},
	{KEY("resident-"), GP_USAGE_RESIDENT_BYTES, SIZE},
	{KEY("memory-"), GP_USAGE_RESIDENT_BYTES, SIZE}, /* its older name */
	{KEY("total-cycles-"), GP_USAGE_TOTAL_CYCLES, PLAIN},
	{KEY("total-"), GP_USAGE_TOTAL_BYTES, SIZE},
	{KEY("cycles-"), GP_USAGE_CYCLES, PLAIN},
	{KEY("maxfreq-"), GP_USAGE_MAX_HZ, FREQUENCY},
};

int gp_usage_name_index(
	struct gp_usage_names *names, const char *name, size_t length) {
	for (unsigned i = 0; i < names->count; i++) {
		if (names->lengths[i] == length &&
			names->names[i][0] == name[0] &&
			memcmp(names->names[i], name, length) == 0) {
			return (int)i;
		}
	}
	if (length == 0 || length > GP_USAGE_NAME_MAX ||
		names->count == GP_USAGE_NAMES) {
		return -1;
	}
	memcpy(names->names[names->count], name, length);
	names->lengths[names->count] = (uint8_t)length;
	return (int)names->count++;
}

static bool is_blank(char c) {
	return c == ' ' || c == '\t';
}

static bool parse_value(const char *text, const char *end,
	enum quantity quantity, uint64_t *value) {
	text = gp_kernel_number(text, value);
	if (!text) {
		return false;
	}
	while (is_blank(*text)) {
		text++;
	}
	while (end > text && is_blank(end[-1])) {
		end--;
	}
	size_t length = (size_t)(end - text);
	if (length == 0 || length >= sizeof(units[0].name)) {
		return length == 0;
	}
	for (const struct unit *unit = units; unit < units + GP_LENGTH(units);
		unit++) {
		if (unit->quantity == quantity && unit->name[length] == '\0' &&
			memcmp(unit->name, text, length) == 0) {
			return !__builtin_mul_overflow(
				*value, unit->factor, value);
		}
	}
	return false;
}

static void store_field(struct gp_usage *usage, struct gp_usage_layout *layout,
	const struct key *key, const char *name, size_t length,
	const char *text, const char *end) {
	int index = gp_usage_name_index(
		key->quantity == SIZE ? &layout->regions : &layout->engines,
		name, length);
	if (index < 0) {
		return;
	}
	uint64_t *value = &usage->values[key->field][index];
	if (parse_value(text, end, key->quantity, value)) {
		usage->present[key->field] |= 1U << index;
	} else {
		usage->present[key->field] &= ~(1U << index);
		usage->malformed[key->field] |= 1U << index;
	}
}

static void parse_field(struct gp_usage *usage, struct gp_usage_layout *layout,
	const struct key *key, const char *name, const char *end) {
	const char *colon = memchr(name, ':', (size_t)(end - name));
	if (colon) {
		store_field(usage, layout, key, name, (size_t)(colon - name),
			colon + 1, end);
	}
}

/* Judges by a letter or two, as this runs for every line of every frame. */
static bool may_be_about_engines(const char *text) {
	return text[0] == 'e' || (text[0] == 'c' && text[1] == 'y') ||
		(text[0] == 'm' && text[1] == 'a') ||
		(text[0] == 't' && strncmp(text, "total-c", 7) == 0);
}

static const struct key *find_key(
	const char *text, enum gp_usage_extent extent) {
	if (extent == GP_USAGE_ENGINES_ONLY && !may_be_about_engines(text)) {
		return NULL;
	}
	for (const struct key *key = keys; key < keys + GP_LENGTH(keys);
		key++) {
		if (key->prefix[0] == text[0] &&
			strncmp(key->prefix, text, key->length) == 0) {
			bool wanted = extent == GP_USAGE_EVERYTHING ||
				key->quantity != SIZE;
			return wanted ? key : NULL;
		}
	}
	return NULL;
}

bool gp_usage_parse(struct gp_usage *usage, struct gp_usage_layout *layout,
	const char *text, enum gp_usage_extent extent) {
	memset(usage, 0, offsetof(struct gp_usage, values));
	bool is_client = false;
	/* A last line with no newline was cut short, and so is left out. */
	for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
		if (extent == GP_USAGE_EVERYTHING && text[0] == 'p' &&
			strncmp(text, PANTHOR_MEMORY, strlen(PANTHOR_MEMORY)) ==
				0) {
			store_field(usage, layout,
				find_key("resident-", extent), KEY("internal"),
				text + strlen(PANTHOR_MEMORY), end);
		}
		if (end - text < 4 || memcmp(text, "drm-", 4) != 0) {
			continue;
		}
		text += 4;
		const struct key *key = find_key(text, extent);
		if (key) {
			parse_field(
				usage, layout, key, text + key->length, end);
		} else if (text[0] == 'd') {
			is_client |= strncmp(text, "driver:", 7) == 0;
		} else if (text[0] == 'c' &&
			strncmp(text, "client-id:", 10) == 0) {
			gp_kernel_number(text + 10, &usage->client_id);
		}
	}
	return is_client;
}
