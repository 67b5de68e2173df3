#ifndef TESTS_MACHINE_COMMAND_H
#define TESTS_MACHINE_COMMAND_H

#include <json-c/json.h>

#include "tests/support/run.h"

#define NO_DISPLAY "DISPLAY"
#define NO_OPENCL "OCL_ICD_VENDORS=."
#define MALI_STAND_IN BUILD_DIR "/tests/mali/libmalisim.so"

/* Fails the test unless `text` is JSON. */
struct json_object *parse(const char *text);

/* Runs a command that must succeed, and parses what it prints. */
struct json_object *run_json(struct launch launch);

/* By a JSON pointer such as "/gl/renderer"; fails the test if it is missing. */
struct json_object *member(struct json_object *root, const char *pointer);
const char *text_at(struct json_object *root, const char *pointer);
double number_at(struct json_object *root, const char *pointer);

/* The element of `array` whose "name" is `name`, or NULL. */
struct json_object *named(struct json_object *array, const char *name);

/* A setting under which these libraries cannot be loaded. */
const char *without_libraries(const char *const *names);

/* A setting under which faulty_driver.c is loaded for that library. */
const char *with_faulty_driver_as(const char *name);

/* The rest of the line after `label` and any spaces. */
char *value_after(const char *text, const char *label);

#endif
