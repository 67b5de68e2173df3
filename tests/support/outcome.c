#include "tests/support/outcome.h"

static struct json_object *parse_with(const char *text, int flags) {
	struct json_tokener *tokener = json_tokener_new();
	json_tokener_set_flags(tokener, flags);
	return json_tokener_parse_ex(tokener, text, -1);
}

struct json_object *parse(const char *text) {
	/* Strict json-c 0.18 takes any byte above 127 for a control code. */
	char *ascii = strdup(text);
	for (char *byte = ascii; *byte; byte++) {
		*byte = (unsigned char)*byte > 127 ? '?' : *byte;
	}
	cr_assert(
		parse_with(ascii, JSON_TOKENER_STRICT), "not JSON:\n%s", text);
	struct json_object *root = parse_with(text, JSON_TOKENER_VALIDATE_UTF8);
	cr_assert(root, "not UTF-8:\n%s", text);
	return root;
}

struct json_object *json_of(struct run ran) {
	cr_assert_eq(ran.status, 0, "status %d:\n%s%s", ran.status, ran.out,
		ran.err);
	return parse(ran.out);
}

struct json_object *json_at(struct json_object *root, const char *pointer) {
	struct json_object *member = NULL;
	cr_assert_eq(json_pointer_get(root, pointer, &member), 0, "no %s in %s",
		pointer, json_object_to_json_string(root));
	return member;
}

const char *text_at(struct json_object *root, const char *pointer) {
	struct json_object *member = json_at(root, pointer);
	return member ? json_object_get_string(member) : "null";
}

size_t length_at(struct json_object *root, const char *pointer) {
	return json_object_array_length(json_at(root, pointer));
}

double number_at(struct json_object *root, const char *pointer) {
	struct json_object *member = json_at(root, pointer);
	return member ? json_object_get_double(member) : NAN;
}

void expect_number(
	struct json_object *root, const char *pointer, double value) {
	double got = number_at(root, pointer);
	cr_expect(fabs(got - value) <= 1e-9 * fabs(value),
		"%s is %.12g, not %.12g", pointer, got, value);
}

void expect_refusal(struct run ran, const char *cause) {
	cr_expect_eq(ran.status, 2, "status %d for '%s'", ran.status, cause);
	cr_expect_str_empty(ran.out);
	EXPECT_IN(ran.err, cause);
}
