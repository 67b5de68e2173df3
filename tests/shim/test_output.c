/* Where the log and its sidecar go. */
#include <criterion/criterion.h>
#include <glob.h>
#include <json-c/json.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/outcome.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

static struct run play(const char *frames, const char *setting) {
	return run_profiled(
		(struct launch){.argv = LIST(GAME("triangles"), "glx", frames),
			.env = LIST(setting)});
}

static glob_t files(const char *pattern) {
	glob_t found = {0};
	glob(pattern, 0, NULL, &found);
	return found;
}

Test(output, the_default_name_has_program_date_time_and_pid) {
	struct run game = play("3", "GPUPROF_OUTPUT");
	glob_t logs = files(format(
		"gpuprof-triangles-2*[0-9]-[0-2]*[0-9]-%d.csv", game.pid));
	cr_assert_eq(logs.gl_pathc, 1);
	cr_expect_eq(table_read(logs.gl_pathv[0]).rows, 3);
	cr_expect(strstr(game.err, logs.gl_pathv[0]), "the user is told where");
	/* Also its sidecar, its passes and its events. */
	cr_expect_eq(files("*").gl_pathc, 4);
}

Test(output, a_folder_takes_the_default_name) {
	mkdir(format("%s/logs", scratch()), 0700);
	play("3", "GPUPROF_OUTPUT=logs");
	cr_expect_eq(files("logs/gpuprof-triangles-*[0-9].csv").gl_pathc, 1);
	cr_expect_eq(files("logs/gpuprof-triangles-*.json").gl_pathc, 1);
}

Test(output, none_writes_nothing) {
	cr_expect_str_empty(play("3", "GPUPROF_OUTPUT=none").err);
	cr_expect_eq(files("*").gl_pathc, 0);
}

Test(output, a_pipe_or_descriptor_is_written_as_it_is) {
	mkfifo(format("%s/pipe", scratch()), 0600);
	struct run reader =
		run_start((struct launch){.argv = LIST("cat", "pipe")});
	play("3", "GPUPROF_OUTPUT=pipe");
	run_wait(&reader);
	cr_expect_eq(table_read(reader.out_path).rows, 3);
	cr_expect_eq(
		table_read(play("4", "GPUPROF_OUTPUT=/dev/stdout").out_path)
			.rows,
		4);
	cr_expect_eq(files("*").gl_pathc, 1);
}

Test(output, earlier_files_move_to_numbered_names) {
	write_file("log.1.json", "the user's own");
	play("3", NULL);
	play("4", NULL);
	struct run third = play("5", NULL);
	cr_expect_str_eq(read_file("log.1.json"), "the user's own");
	cr_expect_eq(table_read("log.2.csv").rows, 3);
	cr_expect_eq(table_read("log.3.csv").rows, 4);
	cr_expect(strstr(read_file("log.3.json"), "[\"glx\", \"4\"]"));
	cr_expect_eq(table_read("log.csv").rows, 5);
	cr_expect(strstr(third.err, "log.3.csv"));
}

Test(output, an_unwritable_path_gets_one_message_and_the_default_log) {
	struct run game = play("3", "GPUPROF_OUTPUT=missing/log.csv");
	cr_expect_eq(occurrences(game.err, "gpuprof: "), 1);
	cr_expect(
		strstr(game.err, "missing/log.csv: No such file or directory"));
	glob_t logs = files("gpuprof-triangles-*[0-9].csv");
	cr_assert_eq(logs.gl_pathc, 1);
	cr_expect_eq(table_read(logs.gl_pathv[0]).rows, 3);
}

static struct json_object *member(
	struct json_object *root, const char *pointer) {
	struct json_object *value = NULL;
	cr_assert_eq(json_pointer_get(root, pointer, &value), 0, "%s", pointer);
	return value;
}

static const char *text(struct json_object *root, const char *pointer) {
	return json_object_get_string(member(root, pointer));
}

Test(output, the_sidecar_describes_the_run_and_each_column) {
	time_t before = time(NULL);
	struct run game = run_profiled((struct launch){
		.argv = LIST(GAME("triangles"), "glx", "3", "0", "close",
			"\"a\\b\"\n\xc3\xa9 \xff \xed\xa0\x80"),
		.env = LIST("GPUPROF_COUNTERS=vertices,third=vertices/3"),
	});
	struct json_object *root = parse(read_file("log.json"));

	cr_expect_str_eq(text(root, "/format_version"), "2");
	cr_expect_str_eq(text(root, "/api"), "gl");
	cr_expect_str_eq(text(root, "/counters"), "vertices,third=vertices/3");
	cr_expect_str_eq(text(root, "/overlay"), "false");
	cr_expect_null(member(root, "/duration_s"));
	cr_expect_str_eq(text(root, "/program"), "triangles");
	cr_expect_str_eq(text(root, "/arguments/4"),
		"\"a\\b\"\né \ufffd \ufffd\ufffd\ufffd");
	cr_expect_eq(json_object_get_int(member(root, "/pid")), game.pid);
	cr_expect(strstr(text(root, "/gpu"), "llvmpipe") &&
		strstr(text(root, "/driver"), "Mesa"));
	int64_t started =
		json_object_get_int64(member(root, "/clocks/realtime_ns")) /
		1000000000;
	cr_expect(started >= before && started <= time(NULL) + 1);

	cr_expect_eq(json_object_array_length(member(root, "/columns")), 8);
	cr_expect_str_eq(text(root, "/columns/3/unit"), "ms");
	cr_expect_str_eq(text(root, "/columns/6/name"), "vertices");
	cr_expect_str_eq(text(root, "/columns/6/source"), "gl_statistics");
	cr_expect_str_eq(text(root, "/columns/6/scope"), "context");
	cr_expect_str_eq(text(root, "/columns/7/formula"), "vertices/3");
}
