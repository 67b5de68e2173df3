#ifndef TESTS_CALLS_SCRIPT_H
#define TESTS_CALLS_SCRIPT_H

#include "tests/games/window.h"

/*
 * The game `script` says on its standard output what each row of its log must
 * hold, as lines of "FRAME COLUMN LEAST MOST". A call column that it does not
 * name must be 0.
 */

extern struct window game_window;

void expect_between(const char *column, double least, double most);
void expect(const char *column, double value);
void expect_some(const char *column);
void expect_empty(const char *column);

/* Checks that there is no GL error, and swaps. */
void next_frame(void);
void swap_only(void);

/* A frame of which nothing is said. */
void skip_frame(void);

/* A new program of the simplest kind. */
GLuint plain_program(void);

void play_draws(void);
void play_routes(void);
void play_programs(void);
void play_pipelines(void);
void play_old_programs(void);
void play_textures(void);
void play_buffers(void);
void play_waits(void);
void play_es2(void);
void play_loader(void);
void play_splash(void);
void play_contexts(void);
void play_short_threads(void);
void play_fork(void);
void play_scheduling(void);
void play_jumps(void);
void play_sandbox(void);

#endif
