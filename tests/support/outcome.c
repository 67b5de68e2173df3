#include "tests/support/outcome.h"

struct json_object *parse(const char *text) {
	struct json_tokener *tokener = json_tokener_new();
	json_tokener_set_flags(
		tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	struct json_object *root = json_tokener_parse_ex(tokener, text, -1);
	cr_assert(root, "not JSON:\n%s", text);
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
