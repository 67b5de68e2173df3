#ifndef TESTS_DRIVERS_KERNEL_COUNTS_H
#define TESTS_DRIVERS_KERNEL_COUNTS_H

/* What the stand-in kernel offers the game, which finds it with dlsym. */

struct counts {
	unsigned submits;
	unsigned passes;
	unsigned waits; /* of the game's thread, for unfinished work */
	unsigned stalls; /* waits that left the GPU no pass to work on */
	unsigned geometry; /* on lima and vc4; its unit is the driver's */
};

/* Returns the counts since the call before. */
struct counts kernel_end_frame(void);

/* From now on every job is finished at once. */
void kernel_end_game(void);

#endif
