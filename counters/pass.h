#ifndef GP_COUNTERS_PASS_H
#define GP_COUNTERS_PASS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "counters/value.h"

#define GP_LABEL_SIZE 64
#define GP_FORMAT_SIZE 12
#define GP_PASS_NAME_SIZE 96

/* The most passes in a frame, with and without GPUPROF_PASSES. */
#define GP_MAX_PASSES 1024
#define GP_MAX_UNASKED_PASSES 256

enum gp_pass_kind {
	GP_PASS_WINDOW,
	GP_PASS_COLOR,
	GP_PASS_DEPTH, /* a target with no colour */
	GP_PASS_COMPUTE,
	GP_PASS_MIPMAP,
	GP_PASS_REST, /* all that a frame has beyond its limit of passes */
};

/* What a pass draws to, in any API. It is all that goes into its name. */
struct gp_pass_shape {
	enum gp_pass_kind kind;
	uint32_t width, height; /* 0 if unknown */
	uint8_t color_count;
	bool has_depth; /* or stencil */
	uint8_t samples;
	char format[GP_FORMAT_SIZE]; /* a lone colour's: "rgba16f", or empty */
};

/* A render pass, as a front end describes it. */
struct gp_pass {
	struct gp_pass_shape shape;
	uint32_t draw_calls;
	char label[GP_LABEL_SIZE]; /* through gp_copy_plain */
};

/* A pass with its results, as the writer hands it to the sinks. */
struct gp_pass_result {
	const struct gp_pass *pass;
	char name[GP_PASS_NAME_SIZE]; /* plain ASCII, unique in its frame */
	struct gp_value gpu_ms;
	const struct gp_frame *row; /* its cells */
	uint32_t shape_length; /* the name's, without the occurrence */
	uint32_t occurrence; /* of its shape in the frame, from 1 */
};

const char *gp_pass_kind_name(enum gp_pass_kind kind);

/* Names one of a frame's passes. Those before it have their names. */
void gp_pass_name(struct gp_pass_result *passes, size_t index);

#endif
