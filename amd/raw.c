#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd/raw.h"
#include "counters/name.h"

#define DIGITS "0123456789"
#define PART_SIZE (GP_NAME_MAX - GP_GROUP_NAME_MAX)

struct listing {
	struct gp_groups *groups;
	struct gp_catalogue *catalogue;
	struct gp_source *source;
};

struct raw_counter {
	struct gp_group *group;
	size_t index;
	struct gp_monitor_counter facts;
	char given[GP_DRIVER_NAME_SIZE]; /* the driver's name for it */
	char safe[PART_SIZE];
	char index_text[24];
	bool numbered; /* named as radeonsi does: "SQ_004" */
};

static bool is_index(const char *text) {
	return text[0] != '\0' && text[strspn(text, DIGITS)] == '\0';
}

/* The digits of "SQ_004", which Mesa versions pad differently; else NULL. */
static const char *number_in(const struct gp_group *group, const char *name) {
	const char *gap = strrchr(name, '_');
	if (!gap || !is_index(gap + 1)) {
		return NULL;
	}
	char stem[PART_SIZE];
	snprintf(stem, sizeof(stem), "%.*s", (int)(gap - name), name);
	return gp_name_equals(stem, group->name) ? gap + 1 : NULL;
}

static bool read_counter(const struct listing *listing, struct gp_group *group,
	size_t index, struct raw_counter *raw) {
	*raw = (struct raw_counter){.group = group, .index = index};
	if (!gp_group_counter(listing->groups, group, index, &raw->facts)) {
		return false;
	}
	listing->groups->api.get_counter_string(group->id, raw->facts.id,
		sizeof(raw->given) - 1, NULL, raw->given);
	gp_safe_name(raw->safe, sizeof(raw->safe), raw->given);
	for (char *c = raw->given; *c != '\0'; c++) {
		if ((unsigned char)*c < ' ' || (unsigned char)*c > '~') {
			*c = '?';
		}
	}
	snprintf(raw->index_text, sizeof(raw->index_text), "%zu", index);
	const char *number = number_in(group, raw->safe);
	raw->numbered = number && strtoul(number, NULL, 10) == index;
	return true;
}

static const char *unit_of(GLenum type) {
	if (type == GL_PERCENTAGE_AMD) {
		return "percent";
	}
	return type == GL_FLOAT ? "number" : "count";
}

static void join(char name[GP_NAME_MAX + 1], const struct raw_counter *raw,
	const char *part) {
	snprintf(name, GP_NAME_MAX + 1, "%s.%.*s", raw->group->name,
		PART_SIZE - 1, part);
}

/* Adds it as GROUP.part. Without a `description` it gets the usual one. */
static void add(const struct listing *listing, const struct raw_counter *raw,
	const char *part, const char *description, bool unlisted) {
	const struct gp_group *group = raw->group;
	char name[GP_NAME_MAX + 1], usual[GP_DRIVER_NAME_SIZE + 160];
	join(name, raw, part);
	snprintf(usual, sizeof(usual),
		"The driver's counter '%s' (%s.%zu; the group measures %zu at a time)",
		raw->given, group->name, raw->index, group->slots);
	GLenum type = raw->facts.type;
	bool real = type == GL_FLOAT || type == GL_PERCENTAGE_AMD;
	gp_catalogue_add(listing->catalogue, listing->source,
		&(struct gp_counter){
			.name = name,
			.unit = unit_of(type),
			.description = description ? description : usual,
			.type = real ? GP_TYPE_REAL : GP_TYPE_COUNT,
			.scope = GP_SCOPE_GPU,
			.attribution = GP_ATTRIBUTION_FRAME,
			.key = gp_group_key(
				(size_t)(group - listing->groups->all),
				raw->index),
			.unlisted = unlisted,
		});
}

static bool matches(
	const struct raw_counter *raw, const char *part, const char *glob) {
	char name[GP_NAME_MAX + 1];
	join(name, raw, part);
	return gp_name_matches(glob, name);
}

/* Whether the driver's name tells it from the counters before it. */
static bool has_own_name(
	const struct raw_counter *raw, const char (*earlier)[PART_SIZE]) {
	for (size_t i = 0; !raw->numbered && i < raw->index; i++) {
		if (gp_name_equals(earlier[i], raw->safe)) {
			return false;
		}
	}
	return !raw->numbered && raw->safe[0] != '\0' && !is_index(raw->safe);
}

/* Each counter is listed once: by name if that says anything, else by index. */
static void list_group(const struct listing *listing, struct gp_group *group,
	const char *glob) {
	char(*names)[PART_SIZE] = calloc(group->counter_count, sizeof(*names));
	for (size_t i = 0; names && i < group->counter_count; i++) {
		struct raw_counter raw;
		if (!read_counter(listing, group, i, &raw)) {
			continue;
		}
		memcpy(names[i], raw.safe, sizeof(raw.safe));
		const char *part =
			has_own_name(&raw, (const char(*)[PART_SIZE])names)
			? raw.safe
			: raw.index_text;
		if (matches(&raw, part, glob)) {
			add(listing, &raw, part, NULL, false);
		} else if (raw.numbered && matches(&raw, raw.safe, glob)) {
			add(listing, &raw, raw.safe, NULL, false);
		}
	}
	free(names);
}

/* How many groups, from `first` on, are instances of one block. */
static size_t count_instances(const struct gp_groups *groups, size_t first) {
	char block[GP_GROUP_NAME_MAX + 1];
	char *last = stpcpy(block, groups->all[first].name) - 1;
	size_t count = 1;
	if (*last == '0') {
		*last = '\0';
		while (first + count < groups->count &&
			gp_group_is_of(&groups->all[first + count], block)) {
			count++;
		}
	}
	return count;
}

static void add_block(const struct listing *listing,
	const struct raw_counter *first, size_t instances) {
	const struct gp_group *group = first->group;
	char others[80] = "", description[320];
	if (instances > 1) {
		snprintf(others, sizeof(others), ", and likewise up to %s",
			group[instances - 1].name);
	}
	snprintf(description, sizeof(description),
		"First of the numbered counters %s.0 to %s.%zu (%zu at a time)%s",
		group->name, group->name, group->counter_count - 1,
		group->slots, others);
	add(listing, first, first->index_text, description, false);
}

static void list_overview(const struct listing *listing) {
	struct gp_groups *groups = listing->groups;
	for (size_t i = 0, instances; i < groups->count; i += instances) {
		struct raw_counter first;
		if (read_counter(listing, &groups->all[i], 0, &first) &&
			first.numbered) {
			instances = count_instances(groups, i);
			add_block(listing, &first, instances);
		} else {
			instances = 1;
			list_group(listing, &groups->all[i], "*");
		}
	}
}

/* False if the text before the glob's first wildcard rules the group out. */
static bool may_match(const struct gp_group *group, const char *glob) {
	char start[GP_GROUP_NAME_MAX + 2], prefix[GP_NAME_MAX + 1];
	int length = snprintf(start, sizeof(start), "%s.", group->name);
	int literal = (int)strcspn(glob, "*?[\\");
	snprintf(prefix, sizeof(prefix), "%.*s*",
		literal < length ? literal : length, glob);
	return gp_name_matches(prefix, start);
}

/* GROUP.4 and GROUP.GROUP_004, spelt as they were typed. */
static bool list_by_number(const struct listing *listing,
	struct gp_group *group, const char *part) {
	const char *number = is_index(part) ? part : number_in(group, part);
	struct raw_counter raw;
	if (!number ||
		!read_counter(
			listing, group, strtoul(number, NULL, 10), &raw)) {
		return false;
	}
	if (number == part) {
		bool usual = strcmp(part, raw.index_text) == 0 &&
			(raw.numbered || raw.safe[0] == '\0');
		add(listing, &raw, part, NULL, !usual);
		return true;
	}
	char spelt[PART_SIZE];
	snprintf(spelt, sizeof(spelt), "%s_%s", group->name, number);
	if (raw.numbered) {
		add(listing, &raw, spelt, NULL, true);
	}
	return raw.numbered;
}

static void list_name(const struct listing *listing, const char *name) {
	const char *dot = strchr(name, '.');
	char group_name[GP_NAME_MAX + 1];
	snprintf(group_name, sizeof(group_name), "%.*s", (int)(dot - name),
		name);
	struct gp_group *group = gp_groups_find(listing->groups, group_name);
	/* More than was asked for gives a misspelling its nearest names. */
	if (!group) {
		list_overview(listing);
	} else if (!list_by_number(listing, group, dot + 1)) {
		list_group(listing, group, "*");
	}
}

void gp_raw_list(struct gp_groups *groups, struct gp_catalogue *catalogue,
	struct gp_source *source, const char *wanted) {
	bool glob = gp_name_is_glob(wanted);
	if (!glob && !strchr(wanted, '.')) {
		return;
	}
	gp_groups_load(groups);
	struct listing listing = {groups, catalogue, source};
	if (!glob) {
		list_name(&listing, wanted);
	} else if (strcmp(wanted, "*") == 0) {
		list_overview(&listing);
	} else {
		for (size_t i = 0; i < groups->count; i++) {
			if (may_match(&groups->all[i], wanted)) {
				list_group(&listing, &groups->all[i], wanted);
			}
		}
	}
}
