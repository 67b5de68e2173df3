#ifndef GP_SHIM_RECORD_THREADS_H
#define GP_SHIM_RECORD_THREADS_H

#include "counters/util/control.h"

/* The threads whose stacks 'gpuprof run' is to sample. */

/* The calling thread now presents this surface. */
void gp_threads_note_presenter(uint32_t surface);

/* Where a worker presents, the thread whose work explains the frames. */
void gp_threads_note_game(pid_t thread);

/* Fills in the notice's threads. */
void gp_threads_read(struct gp_thread_notice *notice);

/* In a forked child, where they are the parent's. */
void gp_threads_abandon(void);

#endif
