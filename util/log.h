#ifndef GP_UTIL_LOG_H
#define GP_UTIL_LOG_H

/*
 * Prints "gpuprof: ...\n" on standard error, unless the same text has been
 * printed before. Control characters become '?'. Keeps errno, takes no lock
 * and raises no SIGPIPE. A message names the cause and the cure.
 */
void gp_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
