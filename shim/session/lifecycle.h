#ifndef GP_SHIM_SESSION_LIFECYCLE_H
#define GP_SHIM_SESSION_LIFECYCLE_H

/* The start and end of the game's threads and of the process, and fork. */

/* After a call that may have given the thread its first context. */
void gp_lifecycle_watch_thread(void);

/* Before a real swap, for which the session may just have started. */
void gp_lifecycle_watch_process(void);

#endif
