#ifndef GP_CLI_COMMON_JSON_H
#define GP_CLI_COMMON_JSON_H

#include <json-c/json.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Bytes that are not UTF-8 become U+FFFD. NULL gives null. */
struct json_object *gp_json_text(const char *text);

/* At most 15 significant digits. NaN and infinities give null. */
struct json_object *gp_json_real(double value);

/* These add a member to `object`. */
void gp_json_set_text(
	struct json_object *object, const char *key, const char *text);
void gp_json_set_real(
	struct json_object *object, const char *key, double value);
void gp_json_set_count(
	struct json_object *object, const char *key, uint64_t count);
void gp_json_set_flag(struct json_object *object, const char *key, bool flag);

/* These add an empty member, or element, and return it. */
struct json_object *gp_json_add_object(
	struct json_object *object, const char *key);
struct json_object *gp_json_add_array(
	struct json_object *object, const char *key);
struct json_object *gp_json_append_object(struct json_object *array);

/* Prints `root`, indented, and frees it. */
void gp_json_print(FILE *out, struct json_object *root);

#endif
