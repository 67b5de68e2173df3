#ifndef TESTS_REPORT_COMMANDS_H
#define TESTS_REPORT_COMMANDS_H

#include <stdio.h>

#include "tests/support/outcome.h"

#define REPORT(...) json_of(COMMAND("report", "--json", __VA_ARGS__))

/* With one space for each run of spaces and line ends. */
char *unwrapped(const char *text);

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
