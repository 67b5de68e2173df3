#ifndef TESTS_REPORT_COMMANDS_H
#define TESTS_REPORT_COMMANDS_H

#include <criterion/criterion.h>
#include <json-c/json.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/run.h"

#define COMMAND(...) run((struct launch){.argv = LIST(GPUPROF, __VA_ARGS__)})
#define REPORT(...) json_of(COMMAND("report", "--json", __VA_ARGS__))

#define EXPECT_IN(text, part) \
	cr_expect(strstr(text, part), "no '%s' in:\n%s", part, text)

/* Expects status 0 and strict JSON in UTF-8. */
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

/* A file in the scratch folder, to be closed by the test. */
FILE *create_file(const char *path);

/*
 * Writes game.csv and game.json: 200 frames from 1 s on, 10 ms long and limited
 * by the CPU. The first has no times. Frames 50 and 100 compile shaders and
 * last 110 and 210 ms; frame 150 uploads and lasts 60 ms. These three have 900
 * draw calls, the others 100. Every tenth frame has a temperature, 50 + n / 10.
 * One mark, `label`, stands at 1.195 s.
 */
void write_game(const char *program, const char *label);

#endif
