#include <fnmatch.h>
#include <string.h>

#include "counters/name.h"

static char fold(char c) {
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool gp_name_fold(char folded[GP_NAME_MAX + 1], const char *name) {
	size_t i = 0;
	for (; i < GP_NAME_MAX && name[i] != '\0'; i++) {
		folded[i] = fold(name[i]);
	}
	folded[i] = '\0';
	return name[i] == '\0';
}

bool gp_name_equals(const char *a, const char *b) {
	while (*a != '\0' && fold(*a) == fold(*b)) {
		a++;
		b++;
	}
	return *a == *b;
}

bool gp_name_is_glob(const char *text) {
	return strpbrk(text, "*?[") != NULL;
}

bool gp_name_matches(const char *glob, const char *name) {
	char folded_glob[GP_NAME_MAX + 1], folded_name[GP_NAME_MAX + 1];
	return gp_name_fold(folded_glob, glob) &&
		gp_name_fold(folded_name, name) &&
		fnmatch(folded_glob, folded_name, 0) == 0;
}

static bool starts_name(char c) {
	return (fold(c) >= 'a' && fold(c) <= 'z') || c == '_';
}

size_t gp_name_span(const char *text) {
	if (!starts_name(text[0])) {
		return 0;
	}
	const char *end = text;
	while (starts_name(*end) || (*end >= '0' && *end <= '9') ||
		*end == '.') {
		end++;
	}
	return (size_t)(end - text);
}

size_t gp_name_distance(const char *a, const char *b) {
	size_t b_length = strnlen(b, GP_NAME_MAX);
	size_t costs[GP_NAME_MAX + 1];
	for (size_t j = 0; j <= b_length; j++) {
		costs[j] = j;
	}
	for (size_t i = 0; i < GP_NAME_MAX && a[i] != '\0'; i++) {
		size_t diagonal = costs[0]++;
		for (size_t j = 1; j <= b_length; j++) {
			size_t swap = diagonal + (fold(a[i]) != fold(b[j - 1]));
			size_t gap = costs[j] < costs[j - 1] ? costs[j]
							     : costs[j - 1];
			diagonal = costs[j];
			costs[j] = swap < gap + 1 ? swap : gap + 1;
		}
	}
	return costs[b_length];
}
