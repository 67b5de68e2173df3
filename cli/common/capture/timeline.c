#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/order.h"
#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/array.h"

/* A game may draw to its new window shortly before it closes the old one. */
#define OVERLAP_S 0.1

/* PresentMon logs these beside the game, and they may present more often. */
static bool is_compositor(const struct gp_capture_surface *surface) {
	static const char *const names[] = {"dwm.exe", "csrss.exe",
		"explorer.exe", "vrcompositor.exe", "OVRServer_x64.exe",
		"PresentMon.exe"};
	for (size_t i = 0; surface->label && i < GP_LENGTH(names); i++) {
		if (gp_name_equals(names[i], surface->label)) {
			return true;
		}
	}
	return false;
}

static bool is_busier(const struct gp_capture_surface *a,
	const struct gp_capture_surface *b) {
	return is_compositor(a) == is_compositor(b) ? a->count > b->count
						    : is_compositor(b);
}

const struct gp_capture_surface *gp_capture_busiest_surface(
	const struct gp_capture *capture) {
	const struct gp_capture_surface *busiest = NULL;
	for (size_t i = 0; i < capture->surface_count; i++) {
		if (!busiest || is_busier(&capture->surfaces[i], busiest)) {
			busiest = &capture->surfaces[i];
		}
	}
	return busiest;
}

struct gp_timeline_link gp_timeline_link_of(struct gp_capture_surface *surface,
	double first_s, double first_ms, double last_s) {
	double start_s = first_s - fmax(first_ms, 0) / 1e3;
	double end_s = fmax(last_s, start_s);
	double margin_s = fmin(OVERLAP_S, (end_s - start_s) / 8);
	return (struct gp_timeline_link){
		.surface = surface,
		.start_s = start_s + margin_s,
		.end_s = end_s - margin_s,
	};
}

static int compare_ends(const void *left, const void *right) {
	const struct gp_timeline_link *a = left, *b = right;
	if (a->end_s != b->end_s) {
		return a->end_s < b->end_s ? -1 : 1;
	}
	return (a->surface > b->surface) - (a->surface < b->surface);
}

static size_t count_ended(
	const struct gp_timeline_link *links, size_t count, double by_s) {
	return GP_BISECT(i, 0, count, links[i].end_s < by_s);
}

static size_t best_rows(const struct gp_timeline_link *links, size_t count) {
	return count > 0 ? links[count - 1].chain_rows : 0;
}

/* Weighted interval scheduling. */
void gp_timeline_choose(struct gp_timeline_link *links, size_t count) {
	qsort(links, count, sizeof(*links), compare_ends);
	for (size_t i = 0; i < count; i++) {
		links[i].earlier = count_ended(links, i, links[i].start_s);
		size_t with = links[i].surface->count +
			best_rows(links, links[i].earlier);
		size_t without = best_rows(links, i);
		links[i].chain_rows = with > without ? with : without;
	}
	while (count > 0) {
		struct gp_timeline_link *last = &links[count - 1];
		last->surface->in_timeline =
			last->chain_rows > best_rows(links, count - 1);
		count = last->surface->in_timeline ? last->earlier : count - 1;
	}
}

static size_t *add_rows(
	size_t *next, const struct gp_capture_surface *surface) {
	for (size_t row = 0; row < surface->count; row++) {
		*next++ = surface->first + row;
	}
	return next;
}

static void move_to_front(struct gp_capture *capture,
	const struct gp_timeline_link *links, size_t count) {
	size_t *rows = gp_alloc(capture->row_count, sizeof(*rows));
	size_t *next = rows;
	for (size_t i = 0; i < count; i++) {
		if (links[i].surface->in_timeline) {
			next = add_rows(next, links[i].surface);
		}
	}
	for (size_t i = 0; i < capture->surface_count; i++) {
		if (!capture->surfaces[i].in_timeline) {
			next = add_rows(next, &capture->surfaces[i]);
		}
	}
	gp_capture_keep_rows(capture, rows, capture->row_count);
	free(rows);
}

/* False if the chain's rows are not together and in order. */
static bool describe_timeline(struct gp_capture *capture,
	const struct gp_timeline_link *links, size_t count) {
	struct gp_capture_surface *timeline = &capture->timeline;
	size_t most = 0;
	bool together = true;
	for (size_t i = 0; i < count; i++) {
		const struct gp_capture_surface *surface = links[i].surface;
		if (!surface->in_timeline) {
			continue;
		}
		if (timeline->count == 0) {
			timeline->first = surface->first;
		}
		together &= surface->first == timeline->first + timeline->count;
		timeline->count += surface->count;
		capture->timeline_surface_count++;
		if (surface->count > most) {
			most = surface->count;
			timeline->id = surface->id;
			timeline->label = surface->label;
		}
	}
	return together;
}

void gp_capture_join_timeline(struct gp_capture *capture) {
	const struct gp_capture_surface *busiest =
		gp_capture_busiest_surface(capture);
	struct gp_timeline_link *links =
		gp_alloc(capture->surface_count, sizeof(*links));
	size_t count = 0;
	for (size_t i = 0; i < capture->surface_count; i++) {
		struct gp_capture_surface *surface = &capture->surfaces[i];
		if (!surface->label ||
			strcmp(surface->label, busiest->label) == 0) {
			const double *time_s =
				gp_capture_time_s(capture) + surface->first;
			links[count++] = gp_timeline_link_of(surface, time_s[0],
				gp_capture_frame_ms(capture)[surface->first],
				time_s[surface->count - 1]);
		}
	}
	gp_timeline_choose(links, count);
	if (!describe_timeline(capture, links, count)) {
		move_to_front(capture, links, count);
		capture->timeline.first = 0;
	}
	free(links);
}
