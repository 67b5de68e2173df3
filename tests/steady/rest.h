#ifndef TESTS_STEADY_REST_H
#define TESTS_STEADY_REST_H

/*
 * Returns once every other thread of the process is asleep. By then each has
 * done all that it was woken for, however long the machine kept it waiting.
 */
void await_other_threads(void);

#endif
