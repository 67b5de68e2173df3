/* What is switched on, through which interface, and what users are shown. */
#include <criterion/criterion.h>
#include <json.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/mali/play.h"

#define TRACE "MALISIM_TRACE=1"

Test(selection, default_answers_the_first_questions_on_each_generation) {
	for (const char *const *profile = LIST("t860-legacy", "g31-vinstr",
		     "g52-panfrost", "g77-vinstr", "g610-kinstr", "g1-kinstr");
		*profile; profile++) {
		struct capture capture = play((struct play){
			*profile, .env = LIST("GPUPROF_COUNTERS")});
		for (const char *const *name = LIST("GpuCycles",
			     "VertexComputeCycles", "FragmentCycles",
			     "ShaderCycles", "Tiles", "Pixels",
			     "MaliFragOverdraw", "MaliALUUtil",
			     "VisiblePrimitives", "ExternalMemoryReadBytes",
			     "ExternalMemoryWriteBytes", "mali_sample_ms");
			*name; name++) {
			cr_expect_eq(table_filled(&capture.log, *name), 5,
				"%s, %s", *profile, *name);
		}
		cr_expect_str_empty(capture.run.err);
	}
}

Test(selection, presets_go_deeper) {
	const char *presets[][2] = {{"geometry", "MaliGeomVisibleRate"},
		{"fragment", "MaliFragLZSKillRate"}, {"shader", "MaliLSUtil"},
		{"memory", "MaliExtBusRdStallRate"}};
	for (size_t i = 0; i < GP_LENGTH(presets); i++) {
		for (const char *const *profile =
				LIST("t860-vinstr", "g925-kinstr");
			*profile; profile++) {
			struct capture capture =
				play((struct play){*profile, presets[i][0]});
			cr_expect_eq(
				table_filled(&capture.log, presets[i][1]), 5);
			cr_expect_str_empty(capture.run.err);
		}
	}
}

Test(selection, only_the_needed_counters_are_enabled) {
	/* Tiles is word 18 of a core, which vinstr enables with 16 to 19. */
	cr_expect_str_eq(
		play((struct play){"g52-vinstr", .env = LIST(TRACE)}).run.out,
		"vinstr 0:0 0:0 0:0 0:f0000\n");
	/* The low four bits are the header, which the driver adds. */
	cr_expect_str_eq(
		play((struct play){"g610-kinstr", .env = LIST(TRACE)}).run.out,
		"kinstr 0:f 0:0 0:0 0:4000f\n");
}

Test(selection, light_switches_nothing_on) {
	for (const char *const *profile = LIST("g610-kinstr", "g52-panfrost");
		*profile; profile++) {
		struct capture capture = play(
			(struct play){*profile, "light", .env = LIST(TRACE)});
		cr_expect_str_empty(capture.run.out);
		cr_expect_not(table_has(&capture.log, "Tiles"));
	}
}

Test(selection, the_version_chooses_the_interface) {
	const struct {
		const char *profile, *fault;
		int minor;
		const char *interface;
	} cases[] = {
		{"g57-kinstr", "both", 36, "vinstr"},
		{"g57-kinstr", "both", 37, "kinstr"},
		{"g610-kinstr", "both", 16, "vinstr"},
		{"g610-kinstr", "both", 17, "kinstr"},
		/* vinstr is too narrow for it. */
		{"g715-kinstr", "both", 12, "kinstr"},
		/* The first choice is missing, or fails. */
		{"g610-kinstr", "", 12, "kinstr"},
		{"g610-vinstr", "", 18, "vinstr"},
		{"g610-kinstr", "both,nomem", 18, "vinstr"},
	};
	for (size_t i = 0; i < GP_LENGTH(cases); i++) {
		struct capture capture = play((struct play){cases[i].profile,
			.fault = cases[i].fault,
			.env = LIST(TRACE,
				format("MALISIM_MINOR=%d", cases[i].minor))});
		cr_expect(strstr(capture.run.out, cases[i].interface),
			"case %zu: %s", i, capture.run.out);
		cr_expect_eq(table_filled(&capture.log, "Tiles"), 5);
		cr_expect_str_empty(capture.run.err);
	}
}

static const char *sidecar_text(
	const char *list, const char *name, const char *key) {
	json_object *items =
		json_object_object_get(json_object_from_file("log.json"), list);
	for (size_t i = 0; i < json_object_array_length(items); i++) {
		json_object *item = json_object_array_get_idx(items, i);
		if (strcmp(json_object_get_string(
				   json_object_object_get(item, "name")),
			    name) == 0) {
			return json_object_get_string(
				json_object_object_get(item, key));
		}
	}
	return "";
}

Test(selection, the_sidecar_says_whose_work_is_counted) {
	play((struct play){"g610-kinstr", .free_running = true});
	cr_expect_str_eq(sidecar_text("columns", "Tiles", "unit"), "tiles");
	cr_expect_str_eq(sidecar_text("columns", "Tiles", "scope"), "gpu");
	cr_expect_str_eq(
		sidecar_text("columns", "Tiles", "attribution"), "clock");
	cr_expect_str_eq(sidecar_text("sources", "mali", "status"),
		"Mali-G610, 4 cores, kbase 1.22 through kinstr_prfcnt; counts "
		"the whole GPU, compositor included");

	play((struct play){"g610-kinstr"});
	cr_expect_str_eq(
		sidecar_text("columns", "Tiles", "attribution"), "frame");
}

Test(selection, list_shows_the_counters_without_a_display) {
	struct run listed = run((struct launch){
		.argv = LIST(GPUPROF, "list"),
		.env = LIST("MALISIM=t860-vinstr", "DISPLAY"),
		.preload = MALISIM,
	});
	cr_assert_eq(listed.status, 0, "%s", listed.err);
	for (const char *const *part = LIST("\nTiles ", "\nMaliFragTile ",
		     "\nFRAG_NUM_TILES ", "Physical tiles written");
		*part; part++) {
		cr_expect(strstr(listed.out, *part), "%s", *part);
	}
	cr_expect_null(strstr(listed.out, "FRAG_PTILES"));
}

/* That is how the fdinfo source tells our clients from the game's. */
Test(selection, panfrost_is_opened_write_only) {
	char *out =
		play((struct play){"g52-panfrost", .env = LIST(TRACE)}).run.out;
	cr_expect_gt(occurrences(out, "panfrost ff"), 0, "%s", out);
	cr_expect_eq(occurrences(out, "opened readable"), 0, "%s", out);
}
