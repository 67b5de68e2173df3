#ifndef GP_CLI_DOCTOR_SCENES_H
#define GP_CLI_DOCTOR_SCENES_H

#include "cli/doctor/schedule.h"
#include "counters/gl/gl.h"
#include "counters/source.h"

/* The GL objects of doctor's scenes. They go with their context. */
struct gp_scenes {
	GLuint plain_program, costly_program;
	GLuint streamed_buffer, streamed_texture;
	GLuint pass_targets[2 * GP_PASSES];
	GLuint load_target;
	GLsizei load_side;
};

/* Needs a current context: GL 2.0 with framebuffer objects, or GLES 2. */
bool gp_scenes_init(struct gp_scenes *scenes, const struct gp_gl *gl,
	struct gp_status *why);

/* Sizes the load to this GPU, which may be a thousandth of another. */
void gp_scenes_calibrate(struct gp_scenes *scenes);

/* All of a frame but its swap. */
void gp_scenes_draw(struct gp_scenes *scenes, const struct gp_work *work);

#endif
