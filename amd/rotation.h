#ifndef GP_AMD_ROTATION_H
#define GP_AMD_ROTATION_H

#include "amd/radeon.h"
#include "counters/source.h"

struct gp_turn_entry {
	struct gp_monitor_counter counter;
	/* NULL for a clock that no column needs. */
	const struct gp_input *input;
	bool is_clock;
	uint64_t safe_cycles; /* after more, it may have wrapped */
};

/* Counters that one monitor measures together. */
struct gp_turn {
	struct gp_turn_entry *entries;
	size_t count;
	bool has_clock; /* which counts whenever the hardware does */
};

/* A new monitor with the turn's counters selected; 0 if there is none. */
GLuint gp_turn_create_monitor(
	const struct gp_turn *turn, const struct gp_monitor_api *api);

/*
 * Sets the frame's cells from a result, as far as it can be understood. False,
 * with none set, if it shows that the hardware did not count.
 */
bool gp_turn_fill(const struct gp_turn *turn, const GLuint *words,
	size_t word_count, struct gp_frame *frame);

/* Sets the frame's cells from those that the turn filled in its passes. */
void gp_turn_sum_passes(const struct gp_turn *turn, struct gp_frame *frame);

/*
 * The turns, one a frame. Each column's inputs are together in at
 * least one turn, and in every other that has room for them.
 */
struct gp_rotation {
	struct gp_turn *turns;
	size_t count;
	/*
	 * Planning may have to read GL errors. This is one that the game had
	 * pending, which its next glGetError must return.
	 */
	GLenum games_error;
};

/*
 * A column that no turn can hold gets a message and is left out. Call it with
 * the context current and no monitor active.
 */
void gp_rotation_init(struct gp_rotation *rotation,
	const struct gp_request *request, const struct gp_groups *groups,
	const struct gp_radeon_chip *chip, const struct gp_monitor_api *api,
	const struct gp_gl *gl);
void gp_rotation_finish(struct gp_rotation *rotation);

#endif
