#ifndef GP_COUNTERS_UTIL_TEXT_H
#define GP_COUNTERS_UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Text from a game, a driver or a file is judged here before it is shown. */

#define GP_REPLACEMENT_CHARACTER 0xfffd

struct gp_character {
	uint32_t code; /* the replacement character if it is not valid */
	size_t length; /* in bytes */
	bool is_valid;
	bool is_plain; /* valid, and no control that could steer a terminal */
};

struct gp_character gp_character_at(const char *text);

/*
 * Copies whole characters, and at most `length` bytes unless that is negative.
 * What is not plain becomes the replacement character. NULL is an empty text.
 */
void gp_copy_plain(char *out, size_t size, const char *text, ptrdiff_t length);

#endif
