#include "tests/report/commands.h"

struct json_object *json_of(struct run ran) {
	cr_assert_eq(ran.status, 0, "status %d: %s", ran.status, ran.err);
	struct json_tokener *tokener = json_tokener_new();
	json_tokener_set_flags(
		tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
	struct json_object *root = json_tokener_parse_ex(tokener, ran.out, -1);
	cr_assert(root, "not JSON:\n%s", ran.out);
	return root;
}

struct json_object *json_at(struct json_object *root, const char *pointer) {
	struct json_object *member = NULL;
	cr_assert_eq(json_pointer_get(root, pointer, &member), 0, "no %s in %s",
		pointer, json_object_to_json_string(root));
	return member;
}

const char *text_at(struct json_object *root, const char *pointer) {
	return json_object_get_string(json_at(root, pointer));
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

FILE *create_file(const char *path) {
	scratch();
	FILE *file = fopen(path, "we");
	cr_assert(file);
	return file;
}

static void write_game_sidecar(const char *program, const char *label) {
	write_file("game.json",
		format("{\"format_version\": 1, \"program\": %s, \"pid\": 4321,"
		       "\"gpu\": \"Radeon (navi21, LLVM 15)\", \"driver\": \"4.6 Mesa 22\","
		       "\"clocks\": {\"realtime_ns\": 1700000000000000000,"
		       "\"monotonic_ns\": 5000000000, \"boottime_ns\": 7000000000},"
		       "\"columns\": [{\"name\": \"draw_calls\", \"unit\": \"calls\"}],"
		       "\"marks\": [{\"time_s\": 1.195, \"surface\": 1, \"frame\": 21,"
		       "\"label\": %s}], \"dropped_rows\": 0}",
			json_object_to_json_string(
				json_object_new_string(program)),
			json_object_to_json_string(
				json_object_new_string(label))));
}

void write_game(const char *program, const char *label) {
	FILE *log = create_file("game.csv");
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms,shader_ms,upload_ms,"
	      "draw_calls,gpu_temp_c\n1,1,1.000000,,,1.000,0.000,0.000,100,\n",
		log);
	int time_ms = 1000;
	for (int frame = 2; frame <= 200; frame++) {
		int shader = frame == 50 || frame == 100 ? 2 * frame : 0;
		int upload = frame == 150 ? 50 : 0;
		int ms = 10 + shader + upload;
		time_ms += ms;
		fprintf(log,
			"%d,1,%.6f,%d.000,%d.000,1.000,%d.000,%d.000,%d,%s\n",
			frame, time_ms / 1e3, ms, ms - 1, shader, upload,
			ms > 10 ? 900 : 100,
			frame % 10 ? "" : format("%d.000", 50 + frame / 10));
	}
	fclose(log);
	write_game_sidecar(program, label);
}
