#include <stdlib.h>

#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/export/export.h"

static void put_name(const char *name, FILE *out) {
	char *copy = gp_format("%s", name);
	for (char *at = copy; *at; at++) {
		*at = *at == ';' ? ',' : *at;
	}
	gp_print_text(out, copy);
	free(copy);
}

static void put_stack(
	const struct gp_stacks *stacks, uint32_t innermost, FILE *out) {
	uint32_t calls[GP_STACK_DEPTH_MAX];
	size_t depth = 0;
	for (uint32_t call = innermost; call != 0;
		call = stacks->calls[call].caller) {
		calls[depth++] = call;
	}
	while (depth > 0) {
		put_name(gp_stacks_function(stacks, calls[--depth])->name, out);
		fputc(depth > 0 ? ';' : ' ', out);
	}
}

void gp_export_folded(const struct gp_export *job) {
	const struct gp_stacks *stacks = job->stacks;
	double *ms = gp_alloc(stacks->call_count, sizeof(*ms));
	for (size_t i = 0; i < stacks->batch_count; i++) {
		const struct gp_stack_batch *batch = &stacks->batches[i];
		size_t count = gp_stack_batch_is_in(batch, &job->span)
			? batch->sample_count
			: 0;
		for (size_t j = 0; j < count; j++) {
			const struct gp_stack_sample *sample =
				&stacks->samples[batch->first_sample + j];
			ms[sample->call] += sample->ms;
		}
	}
	for (uint32_t call = 1; call < stacks->call_count; call++) {
		if (ms[call] > 0) {
			put_stack(stacks, call, job->out);
			fprintf(job->out, "%.0f\n", ms[call] * 1000);
		}
	}
	free(ms);
}
