#ifndef TESTS_DRIVERS_GAME_H
#define TESTS_DRIVERS_GAME_H

#define GAME_WARM_UP_FRAMES 10
#define GAME_PASSES 2
#define GAME_DRAWS_PER_PASS 5

/* So that what gpuprof does a few times a second falls within a short run. */
#define GAME_PAUSE_MS 20

#define GAME_COUNTS_FORMAT \
	"submits %u, passes %u, waits %u, stalls %u, geometry %u"

#endif
