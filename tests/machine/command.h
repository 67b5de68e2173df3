#ifndef TESTS_MACHINE_COMMAND_H
#define TESTS_MACHINE_COMMAND_H

#include "tests/support/outcome.h"

#define NO_DISPLAY "DISPLAY"
#define NO_OPENCL "OCL_ICD_VENDORS=."
#define MALI_STAND_IN BUILD_DIR "/tests/mali/libmalisim.so"

/* Runs a command that must succeed, and parses what it prints. */
struct json_object *run_json(struct launch launch);

/* The element of `array` whose "name" is `name`, or NULL. */
struct json_object *named(struct json_object *array, const char *name);

/* A setting under which these libraries cannot be loaded. */
const char *without_libraries(const char *const *names);

/* A setting under which faulty_driver.c is loaded for that library. */
const char *with_faulty_driver_as(const char *name);

/* The rest of the line after `label` and any spaces. */
char *value_after(const char *text, const char *label);

#endif
