#ifndef TESTS_CALLS_HITCHES_H
#define TESTS_CALLS_HITCHES_H

/* What the game `hitches` does, and in which frame, counted from 1. */
enum {
	CPU_FRAME = 20, /* runs for HITCH_MS */
	GPU_FRAME = 40, /* issues about HITCH_MS of drawing */
	COMPILE_FRAME = 60, /* compiles and links for HITCH_MS */
	UPLOAD_FRAME = 80, /* uploads UPLOAD_COUNT textures */
	SYNC_FRAME = 100, /* as GPU_FRAME, then waits in glFinish */
	SLEEP_FRAME = 120, /* sleeps for HITCH_MS */
	FIRST_DRAW_FRAME = 140, /* links a large program and draws with it */
	HITCHES_FRAMES = 160,

	HITCH_MS = 300,
	UPLOAD_COUNT = 4,
	UPLOAD_SIDE = 4096,
	UPLOAD_BYTES = UPLOAD_SIDE * UPLOAD_SIDE * 4, /* of each texture */
	FIRST_DRAW_STEPS = 60,
};

#endif
