#ifndef GP_CLI_RUN_SILENCE_H
#define GP_CLI_RUN_SILENCE_H

#include "cli/common/process.h"

/* Why no process announced a frame. In rising order of weight. */
enum gp_clue_kind {
	GP_CLUE_NONE,
	GP_CLUE_LEFT_RUNNING,
	GP_CLUE_NO_SWAP,
	GP_CLUE_NO_SHIM,
};

/* The weightiest so far. All zero is none. */
struct gp_clue {
	enum gp_clue_kind kind;
	struct gp_process_info process;
	const char *api; /* that it loaded */
	const char *obstacle; /* in its file, to a preload; or NULL */
};

/* `left_running` if the program that we started has ended. */
void gp_clue_look_at(struct gp_clue *clue,
	const struct gp_process_info *process, bool left_running);

/* Such as "exited with status 3". Free it. */
char *gp_describe_end(int status);

void gp_explain_silence(
	const char *program, int status, const struct gp_clue *clue);

#endif
