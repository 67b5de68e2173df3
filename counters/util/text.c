#include <string.h>

#include "counters/util/text.h"

/* Those above U+2000 break the line, or turn the direction of its rest. */
static bool is_control(uint32_t code) {
	return code < ' ' || (code >= 0x7f && code < 0xa0) ||
		(code >= 0x2028 && code <= 0x202e) ||
		(code >= 0x2066 && code <= 0x2069);
}

struct gp_character gp_character_at(const char *text) {
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const struct gp_character invalid = {
		.code = GP_REPLACEMENT_CHARACTER, .length = 1};
	const unsigned char *bytes = (const unsigned char *)text;
	uint32_t code = bytes[0];
	size_t length = 1;
	if (code >= 0x80) {
		length = (size_t)__builtin_clz(~(code << 24));
		if (length < 2 || length > 4) {
			return invalid;
		}
		code &= 0x7fU >> length;
	}
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80) {
			return invalid;
		}
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	bool is_surrogate = code >= 0xd800 && code < 0xe000;
	if (code < least[length] || code > 0x10ffff || is_surrogate) {
		return invalid;
	}
	return (struct gp_character){
		.code = code,
		.length = length,
		.is_valid = true,
		.is_plain = !is_control(code),
	};
}

void gp_copy_plain(char *out, size_t size, const char *text, ptrdiff_t length) {
	static const char replacement[] = "\xef\xbf\xbd";
	size_t most = length >= 0 && (size_t)length < size + 3 ? (size_t)length
							       : size + 3;
	size_t left = text ? strnlen(text, most) : 0;
	for (const char *last = out + size - 1; left > 0 && out < last;) {
		if (*text >= ' ' && *text <= '~') {
			*out++ = *text++;
			left--;
			continue;
		}
		/* The text need not be terminated. */
		char next[5] = "";
		memcpy(next, text, left < 4 ? left : 4);
		struct gp_character character = gp_character_at(next);
		size_t bytes = character.is_plain ? character.length
						  : sizeof(replacement) - 1;
		if (bytes > (size_t)(last - out)) {
			break;
		}
		out = mempcpy(
			out, character.is_plain ? next : replacement, bytes);
		text += character.length;
		left -= character.length;
	}
	*out = '\0';
}
