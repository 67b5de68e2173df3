#ifndef GP_SHIM_SESSION_LIFECYCLE_H
#define GP_SHIM_SESSION_LIFECYCLE_H

#include <stdbool.h>

/* The start and end of the game's threads and of the process, and fork. */

/* What each API does at those times, if anything. */
struct gp_front_end {
	/* Waits a second at most for the thread's last results, or for all. */
	void (*drain)(bool of_process);
	void (*end_thread)(void);
	void (*forget_unloaded)(void); /* after dlclose */
	void (*abandon)(void); /* in a forked child: all is the parent's */
};

extern const struct gp_front_end gp_gl_front_end, gp_vulkan_front_end;

/* Ends with NULL. */
extern const struct gp_front_end *const gp_front_ends[];

#define GP_TELL_FRONT_ENDS(event, ...) \
	for (size_t i = 0; gp_front_ends[i]; i++) { \
		if (gp_front_ends[i]->event) { \
			gp_front_ends[i]->event(__VA_ARGS__); \
		} \
	}

/* The thread has a context, perhaps its first. */
void gp_lifecycle_watch_thread(void);

/* Before a real swap, for which the session may just have started. */
void gp_lifecycle_watch_process(void);

#endif
