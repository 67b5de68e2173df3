#ifndef GP_SHIM_MAIN_THREAD_H
#define GP_SHIM_MAIN_THREAD_H

/*
 * After pthread_exit on the main thread, a process ends with its last thread.
 * Ours would keep it alive for ever, so we end it when only they are left.
 */

/* On the main thread, as a process or a forked child starts. */
void gp_main_thread_init(void);

/* Once there are threads of ours that never end by themselves. */
void gp_main_thread_watch(void);

#endif
