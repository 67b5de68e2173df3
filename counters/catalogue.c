#include <stdlib.h>
#include <string.h>

#include "counters/catalogue.h"
#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/table.h"

#define SUGGESTIONS 3

struct gp_catalogue_entry {
	struct gp_counter counter;
	UT_hash_handle hh;
	char strings[]; /* the folded name, which is the key, then the rest */
};

struct gp_catalogue *gp_catalogue_create(
	const struct gp_source_impl *const *impls, const struct gp_host *host) {
	size_t count = 0;
	while (impls[count]) {
		count++;
	}
	struct gp_catalogue *catalogue = calloc(1, sizeof(*catalogue));
	struct gp_probe *probes = calloc(count + 1, sizeof(*probes));
	if (!catalogue || !probes) {
		free(catalogue);
		free(probes);
		return NULL;
	}
	gp_gpu_find(&catalogue->gpu, host->queue);
	struct gp_host known = *host;
	known.gpu = &catalogue->gpu;
	for (size_t i = 0; i < count; i++) {
		probes[i].impl = impls[i];
		probes[i].source = impls[i]->create(&known, &probes[i].status);
		if (probes[i].source) {
			probes[i].source->impl = impls[i];
		}
	}
	catalogue->probes = probes;
	catalogue->probe_count = count;
	return catalogue;
}

void gp_catalogue_destroy(struct gp_catalogue *catalogue) {
	if (!catalogue) {
		return;
	}
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		struct gp_probe *probe = &catalogue->probes[i];
		if (probe->source && probe->impl->finish) {
			probe->impl->finish(probe->source);
		}
		free(probe->source);
	}
	struct gp_catalogue_entry *entry, *next;
	HASH_ITER (hh, catalogue->entries, entry, next) {
		HASH_DEL(catalogue->entries, entry);
		free(entry);
	}
	free(catalogue->probes);
	free(catalogue);
}

static const struct gp_counter *find_listed(
	const struct gp_catalogue *catalogue, const char *folded) {
	struct gp_catalogue_entry *entry = NULL;
	HASH_FIND_STR(catalogue->entries, folded, entry);
	return entry ? &entry->counter : NULL;
}

void gp_catalogue_add(struct gp_catalogue *catalogue, struct gp_source *source,
	const struct gp_counter *counter) {
	char folded[GP_NAME_MAX + 1];
	if (!gp_name_fold(folded, counter->name) ||
		find_listed(catalogue, folded)) {
		return;
	}
	struct gp_counter copy = *counter;
	const char **texts[] = {
		&copy.name, &copy.unit, &copy.description, &copy.formula};
	size_t size = strlen(folded) + 1;
	for (size_t i = 0; i < GP_LENGTH(texts); i++) {
		size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
	}
	struct gp_catalogue_entry *entry = malloc(sizeof(*entry) + size);
	if (!entry) {
		return;
	}
	char *room = stpcpy(entry->strings, folded) + 1;
	for (size_t i = 0; i < GP_LENGTH(texts); i++) {
		const char *text = *texts[i];
		if (text) {
			*texts[i] = room;
			room = stpcpy(room, text) + 1;
		}
	}
	copy.source = source;
	entry->counter = copy;
	HASH_ADD_STR(catalogue->entries, strings, entry);
}

static void ask_source(struct gp_catalogue *catalogue, struct gp_probe *probe,
	const char *wanted) {
	if (probe->source && !probe->fully_listed) {
		probe->fully_listed =
			probe->impl->list(probe->source, catalogue, wanted);
	}
}

const struct gp_counter *gp_catalogue_find(
	struct gp_catalogue *catalogue, const char *name) {
	char folded[GP_NAME_MAX + 1];
	if (!gp_name_fold(folded, name)) {
		return NULL;
	}
	const struct gp_counter *counter = find_listed(catalogue, folded);
	for (size_t i = 0; !counter && i < catalogue->probe_count; i++) {
		ask_source(catalogue, &catalogue->probes[i], name);
		counter = find_listed(catalogue, folded);
	}
	return counter;
}

const struct gp_counter *gp_catalogue_next(struct gp_catalogue *catalogue,
	const char *glob_or_preset, const struct gp_counter *previous) {
	const struct gp_catalogue_entry *entry = NULL;
	if (previous) {
		entry = ((const struct gp_catalogue_entry *)previous)->hh.next;
	} else {
		for (size_t i = 0; i < catalogue->probe_count; i++) {
			ask_source(catalogue, &catalogue->probes[i],
				glob_or_preset);
		}
		entry = catalogue->entries;
	}
	unsigned preset = gp_preset_by_name(glob_or_preset);
	for (; entry; entry = entry->hh.next) {
		const struct gp_counter *counter = &entry->counter;
		if (counter->unlisted) {
			continue;
		}
		if (preset ? (counter->presets & preset) != 0
			   : gp_name_matches(glob_or_preset, counter->name)) {
			return counter;
		}
	}
	return NULL;
}

struct suggestion {
	const char *name;
	size_t distance;
};

static void consider(struct suggestion best[SUGGESTIONS], const char *typed,
	const char *name) {
	struct suggestion next = {name, gp_name_distance(typed, name)};
	for (size_t i = 0; i < SUGGESTIONS; i++) {
		if (!best[i].name || next.distance < best[i].distance) {
			struct suggestion displaced = best[i];
			best[i] = next;
			next = displaced;
		}
	}
}

/* Adds the nearest names to what `why` says. */
static void suggest(struct gp_catalogue *catalogue, const char *typed,
	struct gp_status *why) {
	struct suggestion best[SUGGESTIONS] = {0};
	for (unsigned preset = 1; gp_preset_name(preset); preset <<= 1) {
		consider(best, typed, gp_preset_name(preset));
	}
	for (const struct gp_catalogue_entry *entry = catalogue->entries; entry;
		entry = entry->hh.next) {
		if (!entry->counter.unlisted) {
			consider(best, typed, entry->counter.name);
		}
	}
	struct gp_status start = *why;
	gp_status_set(why, "%s (nearest: %s, %s, %s; 'gpuprof list' shows all)",
		start.text, best[0].name, best[1].name, best[2].name);
}

struct gp_probe *gp_catalogue_owner(
	const struct gp_catalogue *catalogue, const char *name) {
	struct gp_probe *owner = NULL;
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		struct gp_probe *probe = &catalogue->probes[i];
		if (probe->impl->knows && probe->impl->knows(name) &&
			(!owner || probe->source || probe->status.curable)) {
			owner = probe;
		}
	}
	return owner;
}

void gp_catalogue_explain(struct gp_catalogue *catalogue, const char *name,
	struct gp_status *why) {
	struct gp_probe *owner = gp_catalogue_owner(catalogue, name);
	if (!owner) {
		gp_status_set(why, "unknown counter '%.*s'", GP_NAME_MAX, name);
		suggest(catalogue, name, why);
	} else if (owner->source) {
		gp_status_set(why, "this GPU or driver has no counter '%s': %s",
			name, owner->status.text);
		suggest(catalogue, name, why);
	} else {
		owner->explained = true;
		gp_status_set(why, "counter '%s' is not available: %s", name,
			owner->status.text);
	}
}
