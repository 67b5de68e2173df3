#include <criterion/criterion.h>
#include <string.h>

#include "tests/machine/command.h"

static struct launch on_mali(const char *const *argv, const char *setting) {
	static const char *env[3] = {"MALISIM=g52-vinstr"};
	env[1] = setting;
	return (struct launch){argv, env, MALI_STAND_IN};
}

Test(list, shows_a_line_for_each_counter) {
	struct run shown = run((struct launch){
		LIST(GPUPROF, "list", "UPLOAD_[mb][sy]*"), LIST(NO_DISPLAY)});
	cr_expect_eq(shown.status, 0);
	cr_expect_str_empty(shown.err);
	cr_expect_eq(occurrences(shown.out, "\n"), 2);
	cr_expect(strstr(shown.out, "upload_ms     ms     Time in"));
	cr_expect(strstr(shown.out, "upload_bytes  bytes  Data"));
}

Test(list, describes_mali_counters_in_json) {
	struct json_object *all =
		run_json(on_mali(LIST(GPUPROF, "list", "--json"), NULL));
	struct json_object *tiles = named(all, "Tiles");
	cr_expect_str_eq(text_at(tiles, "/unit"), "tiles");
	cr_expect_str_not_empty(text_at(tiles, "/description"));
	cr_expect_str_eq(text_at(tiles, "/type"), "count");
	cr_expect_str_eq(text_at(tiles, "/scope"), "gpu");
	cr_expect_str_eq(text_at(tiles, "/source"), "mali");
	cr_expect_str_eq(text_at(tiles, "/presets/0"), "default");
	cr_expect_str_eq(text_at(tiles, "/formula"), "MaliFragTile");
	cr_expect_null(json_at(named(all, "MaliFragTile"), "/formula"));
}

Test(list, takes_a_name_in_any_case) {
	struct json_object *one = run_json(
		on_mali(LIST(GPUPROF, "list", "frag_ptiles", "--json"), NULL));
	cr_expect_eq(json_object_array_length(one), 1);
	cr_expect_str_eq(text_at(one, "/0/name"), "FRAG_PTILES");
}

Test(list, explains_an_empty_list) {
	struct run typo = run(
		(struct launch){LIST(GPUPROF, "list", "--json", "draw_cals")});
	cr_expect_eq(typo.status, 1);
	cr_expect_eq(json_object_array_length(parse(typo.out)), 0);
	cr_expect(strstr(typo.err, "nearest: draw_calls"), "%s", typo.err);

	struct run shut = run(on_mali(
		LIST(GPUPROF, "list", "Mali*"), "MALISIM_FAULT=denied"));
	cr_expect_eq(shut.status, 1);
	cr_expect(strstr(shut.err, "/dev/mali0"), "%s", shut.err);
}

Test(list, shows_what_it_can_with_no_gl) {
	struct run shown = run(on_mali(LIST(GPUPROF, "list"),
		without_libraries(LIST("libEGL.so.1", "libGL.so.1"))));
	cr_expect_eq(shown.status, 0);
	cr_expect(strstr(shown.out, "\nTiles "));
	cr_expect_null(strstr(shown.out, "\nvertices "));
	cr_expect(strstr(shown.err, "no GL context"));
}
