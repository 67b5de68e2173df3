#ifndef GP_CLI_STACKS_READ_H
#define GP_CLI_STACKS_READ_H

#include "cli/common/capture/span.h"

/* A capture's call stacks. In each array of the tree, item 0 is "none". */

/* The recorder's own limit is lower. */
#define GP_STACK_DEPTH_MAX 512

enum gp_code {
	GP_CODE_CUT, /* stands for the callers that are lost */
	GP_CODE_WAIT,
	GP_CODE_GENERATED,
	GP_CODE_GAME,
	GP_CODE_SYSTEM,
	GP_CODE_DRIVER,
};

struct gp_stack_module {
	char *name, *build_id;
	enum gp_code code;
};

struct gp_stack_function {
	enum gp_code code;
	uint32_t module;
	char *name; /* "load_boss", "game+0x1a2b", "[read boss.png]" */
	bool has_symbol, is_compiler;
	char *system_call, *file; /* of a wait; "" if it has none */
};

/* A caller comes before those that it calls. */
struct gp_stack_call {
	uint32_t caller, function;
};

struct gp_stack_sample {
	uint32_t call;
	float ms;
	float at_ms; /* since the frame began, if it is the only one */
};

/* One frame that may be a hitch, or a stretch of ordinary ones. */
struct gp_stack_batch {
	uint64_t surface, first_frame, frame_count;
	double time_s, frame_ms; /* the last frame's, and the sum */
	size_t first_sample, sample_count;
};

struct gp_stacks {
	struct gp_stack_module *modules;
	struct gp_stack_function *functions;
	struct gp_stack_call *calls;
	struct gp_stack_sample *samples;
	struct gp_stack_batch *batches; /* by time */
	size_t module_count, function_count, call_count;
	size_t sample_count, batch_count;
};

#define GP_SYMBOLS_HELP \
	"  --symbols PATH        name stripped code from this file, or folder of files\n"

/*
 * NULL if it has none. A damaged file gets a message, and is read up to the
 * damage. `symbols` is NULL, or where to look for the names that it lacks.
 */
struct gp_stacks *gp_stacks_read(
	const struct gp_capture *capture, const char *symbols);
void gp_stacks_destroy(struct gp_stacks *stacks);

/* The batch that holds this frame alone, or NULL. */
const struct gp_stack_batch *gp_stacks_of_frame(
	const struct gp_stacks *stacks, uint64_t frame, double time_s);

/* A stretch that crosses an end of the span counts if its middle is inside. */
bool gp_stack_batch_is_in(
	const struct gp_stack_batch *batch, const struct gp_span *span);

static inline const struct gp_stack_function *gp_stacks_function(
	const struct gp_stacks *stacks, uint32_t call) {
	return &stacks->functions[stacks->calls[call].function];
}

#endif
