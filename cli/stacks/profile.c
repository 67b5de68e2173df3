#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/stacks/profile.h"

static int compare_shares(const void *left, const void *right) {
	const struct gp_share *a = left, *b = right;
	return a->ms != b->ms ? (a->ms < b->ms) - (a->ms > b->ms)
			      : strcmp(a->name, b->name);
}

/* Returns how many have any time. */
static size_t rank(struct gp_share *shares, size_t count) {
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		if (shares[i].ms > 0) {
			shares[kept++] = shares[i];
		}
	}
	qsort(shares, kept, sizeof(*shares), compare_shares);
	return kept;
}

static void add_batch(struct gp_profile *profile,
	const struct gp_stacks *stacks, const struct gp_stack_batch *batch) {
	profile->frame_count += batch->frame_count;
	profile->frame_ms += batch->frame_ms;
	for (size_t i = 0; i < batch->sample_count; i++) {
		const struct gp_stack_sample *sample =
			&stacks->samples[batch->first_sample + i];
		profile->functions[stacks->calls[sample->call].function].ms +=
			sample->ms;
	}
}

static void add_up_libraries(
	struct gp_profile *profile, const struct gp_stacks *stacks) {
	size_t blocked = stacks->module_count, unseen = blocked + 1;
	struct gp_share *libraries = gp_alloc(unseen + 1, sizeof(*libraries));
	for (size_t i = 1; i < stacks->module_count; i++) {
		libraries[i].name = stacks->modules[i].name;
	}
	libraries[0].name = "[generated code]";
	libraries[blocked].name = "[blocked]";
	libraries[unseen] = (struct gp_share){
		.name = "[not sampled]", .ms = profile->frame_ms};
	for (size_t i = 0; i < stacks->function_count; i++) {
		const struct gp_stack_function *function =
			&stacks->functions[i];
		struct gp_share *share = &profile->functions[i];
		size_t library = function->code == GP_CODE_WAIT ? blocked
			: function->code == GP_CODE_CUT         ? unseen
							: function->module;
		libraries[library].ms += share->ms;
		libraries[unseen].ms -= share->ms;
		share->name = function->name;
		share->module =
			function->module ? libraries[library].name : NULL;
	}
	profile->libraries = libraries;
	profile->library_count = rank(libraries, unseen + 1);
}

struct gp_profile gp_profile_of(const struct gp_stacks *stacks,
	const struct gp_span *span, const struct gp_hitch *hitches,
	size_t hitch_count) {
	bool *is_hitch = gp_alloc(stacks->batch_count, sizeof(*is_hitch));
	for (size_t i = 0; i < hitch_count; i++) {
		const struct gp_stack_batch *batch = gp_stacks_of_frame(
			stacks, hitches[i].frame, hitches[i].time_s);
		if (batch) {
			is_hitch[batch - stacks->batches] = true;
		}
	}
	struct gp_profile profile = {
		.functions = gp_alloc(
			stacks->function_count, sizeof(*profile.functions))};
	for (size_t i = 0; i < stacks->batch_count; i++) {
		if (!is_hitch[i] &&
			gp_stack_batch_is_in(&stacks->batches[i], span)) {
			add_batch(&profile, stacks, &stacks->batches[i]);
		}
	}
	free(is_hitch);
	add_up_libraries(&profile, stacks);
	profile.function_count =
		rank(profile.functions, stacks->function_count);
	return profile;
}

void gp_profile_finish(struct gp_profile *profile) {
	free(profile->libraries);
	free(profile->functions);
}
