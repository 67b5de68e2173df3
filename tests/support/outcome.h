#ifndef TESTS_SUPPORT_OUTCOME_H
#define TESTS_SUPPORT_OUTCOME_H

#include <criterion/criterion.h>
#include <json-c/json.h>
#include <math.h>
#include <string.h>

#include "tests/support/run.h"

/* Running the command and judging what it printed, for its three suites. */

#define COMMAND(...) run((struct launch){.argv = LIST(GPUPROF, __VA_ARGS__)})

#define EXPECT_IN(text, part) \
	cr_expect(strstr(text, part), "no '%s' in:\n%s", part, text)

/* Fails the test unless `text` is strict JSON in UTF-8. */
struct json_object *parse(const char *text);

/* Expects status 0, and parses the output. */
struct json_object *json_of(struct run ran);

/* By JSON pointer. These fail the test if there is no such member. */
struct json_object *json_at(struct json_object *root, const char *pointer);
const char *text_at(struct json_object *root, const char *pointer);
size_t length_at(struct json_object *root, const char *pointer);
double number_at(struct json_object *root, const char *pointer);

/* To nine digits. */
void expect_number(struct json_object *root, const char *pointer, double value);

/* Status 2, no output, and `cause` in the message. */
void expect_refusal(struct run ran, const char *cause);

#endif
