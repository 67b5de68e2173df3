#ifndef GP_COUNTERS_CATALOGUE_H
#define GP_COUNTERS_CATALOGUE_H

#include "counters/source.h"
#include "counters/system/drm_device.h"

/* One kind of source, as it answered on this machine. */
struct gp_probe {
	const struct gp_source_impl *impl;
	struct gp_source *source; /* NULL if it does not work here */
	struct gp_status status;
	bool fully_listed;
	char missed[256]; /* if it does not work: the names asked of it */
	bool explained; /* its status has been given as a reason */
};

/*
 * Every counter on this machine. Sources are asked for counters only when a
 * look-up needs them, so look up while the host's context is current.
 */
struct gp_catalogue {
	struct gp_gpu gpu;
	struct gp_probe *probes;
	size_t probe_count;
	struct gp_catalogue_entry *entries;
};

/* `impls` ends with NULL. */
struct gp_catalogue *gp_catalogue_create(
	const struct gp_source_impl *const *impls, const struct gp_host *host);
void gp_catalogue_destroy(struct gp_catalogue *catalogue);

/* For a source's `list`. Copies the counter and its strings. */
void gp_catalogue_add(struct gp_catalogue *catalogue, struct gp_source *source,
	const struct gp_counter *counter);

/* By name, in any letter case; NULL if there is none. */
const struct gp_counter *gp_catalogue_find(
	struct gp_catalogue *catalogue, const char *name);

/* Walks the counters of a glob or a preset; `previous` is NULL at first. */
const struct gp_counter *gp_catalogue_next(struct gp_catalogue *catalogue,
	const char *glob_or_preset, const struct gp_counter *previous);

/* Of the sources that know the name, the one whose hardware is here, if any. */
struct gp_probe *gp_catalogue_owner(
	const struct gp_catalogue *catalogue, const char *name);

/* Why `name` was not found: its source's status, or the nearest names. */
void gp_catalogue_explain(struct gp_catalogue *catalogue, const char *name,
	struct gp_status *why);

#endif
