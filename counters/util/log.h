#ifndef GP_COUNTERS_UTIL_LOG_H
#define GP_COUNTERS_UTIL_LOG_H

/*
 * Prints "gpuprof: ...\n" on standard error, unless the same text has been
 * printed before. Control characters become '?'. Keeps errno, takes no lock
 * and raises no signal. A message names the cause and the cure.
 */
void gp_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * Called as a profiled process starts. From then on a message is dropped if
 * descriptor 2 has become another file, or if writing it would mean waiting.
 */
void gp_log_enter_game(void);

#endif
