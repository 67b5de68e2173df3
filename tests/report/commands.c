#include "tests/report/commands.h"

FILE *create_file(const char *path) {
	scratch();
	FILE *file = fopen(path, "we");
	cr_assert(file);
	return file;
}

char *unwrapped(const char *text) {
	char *copy = format("%s", text), *end = copy;
	for (; *text != '\0'; text++) {
		bool is_blank = *text == ' ' || *text == '\n';
		if (!is_blank) {
			*end++ = *text;
		} else if (end > copy && end[-1] != ' ') {
			*end++ = ' ';
		}
	}
	*end = '\0';
	return copy;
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
