/* Culprits from captures that are made here, with every time chosen. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/stacks/names.h"
#include "counters/util/array.h"
#include "tests/report/browser.h"

#define FRAMES 100
#define USUAL_MS 20

/* The calls are numbered as `enum call` has them. */
static const char tree[] = "gpuprof-stacks,1\n"
			   "module,game,,game\n"
			   "module,libpng16.so.16,,system\n"
			   "module,radeonsi_dri.so,,system\n"
			   "module,libLLVM-15.so.1,,system\n"
			   "function,1,0x10,main\n"
			   "function,1,0x20,physics\n"
			   "function,1,0x30,_ZN7Terrain4drawEv\n"
			   "function,1,0x40,load_boss\n"
			   "function,2,0x10,png_read_image\n"
			   "function,2,0x20,png_read_row\n"
			   "function,3,0x10,\n"
			   "function,4,0x10,LLVMRunPassManager\n"
			   "function,1,0x50,\"<img src=x onerror=f()>;\"\n"
			   "call,0,1\ncall,1,2\ncall,1,3\ncall,1,4\ncall,4,5\n"
			   "call,5,6\ncall,3,7\ncall,7,8\ncall,1,9\ncall,4,7\n";

enum call {
	MAIN = 1,
	PHYSICS,
	DRAW,
	LOAD,
	PNG_IMAGE,
	PNG_ROW,
	DRIVER,
	COMPILER,
	MARKUP,
	UPLOAD,
};

/* What a frame does, in order, before its usual work. */
struct extra {
	int frame;
	enum call call;
	int ms;
};

/* An ordinary frame has 15 ms of physics, 4 of drawing and 1 in the driver. */
static void make_capture(const struct extra *extras) {
	scratch();
	FILE *log = fopen("x.csv", "w"), *stacks = fopen("x.stacks", "w");
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms\n", log);
	fputs(tree, stacks);
	int time_ms = 0;
	for (int frame = 1; frame <= FRAMES; frame++) {
		int ms = 0;
		fputs("samples", stacks);
		for (; extras->frame == frame; extras++) {
			fprintf(stacks, ",%d %d %d", extras->call,
				extras->ms * 1000, ms * 1000 + 500);
			ms += extras->ms;
		}
		fprintf(stacks, ",%d 15000 %d,%d 4000 %d,%d 1000 %d\n", PHYSICS,
			(ms + 1) * 1000, DRAW, (ms + 16) * 1000, DRIVER,
			(ms + 19) * 1000);
		ms += USUAL_MS;
		time_ms += ms;
		fprintf(stacks, "frames,1,%d,1,%.3f,%d\n", frame, time_ms / 1e3,
			ms);
		fprintf(log, "%d,1,%.3f,%d,%d,0\n", frame, time_ms / 1e3, ms,
			ms);
	}
	fclose(log);
	fclose(stacks);
}

#define CAPTURE(...) make_capture((const struct extra[]){__VA_ARGS__, {0}})
#define JSON_REPORT json_of(COMMAND("report", "--json", "x.csv"))

Test(culprits, the_culprit_is_what_grew_and_not_what_is_largest) {
	CAPTURE({50, LOAD, 14});
	struct json_object *root = JSON_REPORT;
	cr_assert_eq(length_at(root, "/hitches/0/culprits"), 1);
	cr_expect_str_eq(text_at(root, "/hitches/0/culprits/0/text"),
		"in load_boss, from main");
	expect_number(root, "/hitches/0/culprits/0/ms", 14);
}

Test(culprits, usual_work_that_grows_is_blamed_for_its_growth_alone) {
	CAPTURE({50, PHYSICS, 40});
	struct json_object *root = JSON_REPORT;
	cr_expect_str_eq(
		text_at(root, "/hitches/0/culprits/0/function"), "physics");
	expect_number(root, "/hitches/0/culprits/0/ms", 40);
}

Test(culprits, a_library_is_blamed_where_the_game_called_it) {
	CAPTURE({30, PNG_ROW, 70}, {30, PNG_IMAGE, 9}, {60, COMPILER, 200},
		{60, DRIVER, 50});
	struct json_object *root = JSON_REPORT;
	cr_expect_str_eq(text_at(root, "/hitches/0/culprits/0/text"),
		"in png_read_image, from load_boss");
	expect_number(root, "/hitches/0/culprits/0/ms", 79);
	cr_expect_str_eq(text_at(root, "/hitches/1/culprits/0/text"),
		"the driver's compiler, from Terrain::draw");
	expect_number(root, "/hitches/1/culprits/0/ms", 250);
}

Test(culprits, a_slow_call_and_its_stacks_make_one_line) {
	CAPTURE({51, PNG_ROW, 79}, {51, UPLOAD, 118});
	write_file("x.events.csv",
		"frame,surface,call,kind,time_s,ms,object,id,width,height,format\n"
		"51,1,glTexImage2D,upload,1.079,118,texture,7.0,2048,2048,RGB8\n");
	struct json_object *list = json_at(JSON_REPORT, "/hitches/0/culprits");
	cr_assert_eq(json_object_array_length(list), 2);
	EXPECT_IN(text_at(list, "/0/text"), "glTexImage2D 2048x2048 RGB8");
	EXPECT_IN(text_at(list, "/0/text"), ", from load_boss");
	expect_number(list, "/0/ms", 118);
	expect_number(list, "/0/object/id", 7);
	cr_expect_str_eq(
		text_at(list, "/1/text"), "in png_read_image, from load_boss");

	remove("x.stacks");
	list = json_at(JSON_REPORT, "/hitches/0/culprits");
	cr_assert_eq(json_object_array_length(list), 1);
	cr_expect(strstr(text_at(list, "/0/text"), "from") == NULL);
}

Test(culprits, a_call_that_no_sample_met_counts_with_the_same_call) {
	CAPTURE({31, UPLOAD, 40}, {61, UPLOAD, 50});
	write_file("x.events.csv",
		"frame,surface,call,kind,time_s,ms\n"
		"31,1,glTexImage2D,upload,0.6,40\n"
		"61,1,glTexImage2D,upload,1.24,50\n");
	run((struct launch){
		LIST("sed", "-i", "s/,10 40000 500//", "x.stacks")});
	struct json_object *root = JSON_REPORT;
	cr_expect_str_eq(
		text_at(root, "/hitches/0/culprits/0/text"), "glTexImage2D");
	cr_assert_eq(length_at(root, "/culprits"), 1);
	cr_expect_str_eq(text_at(root, "/culprits/0/text"),
		"glTexImage2D, from load_boss");
	expect_number(root, "/culprits/0/lost_ms", 90);
}

Test(culprits, advice_follows_what_the_stacks_show) {
	CAPTURE({30, COMPILER, 200}, {60, LOAD, 90});
	EXPECT_IN(text_at(JSON_REPORT, "/findings"),
		"the driver's compiler, from Terrain::draw. For a smoother game, compile the shaders");
	CAPTURE({30, COMPILER, 90}, {60, LOAD, 200});
	EXPECT_IN(text_at(JSON_REPORT, "/findings"),
		"in load_boss, from main. For a smoother game, spread the game's own work");
}

Test(culprits, they_are_ranked_by_the_time_of_all_their_hitches) {
	CAPTURE({20, LOAD, 40}, {40, COMPILER, 100}, {60, LOAD, 45},
		{80, LOAD, 30});
	struct json_object *root = JSON_REPORT;
	cr_assert_eq(length_at(root, "/culprits"), 2);
	expect_number(root, "/culprits/0/lost_ms", 115);
	expect_number(root, "/culprits/0/hitches", 3);
	expect_number(root, "/culprits/0/worst_frame", 60);
	const char *text = COMMAND("report", "x.csv").out;
	EXPECT_IN(text, "115 ms   3x  cpu     in load_boss, from main");
	text = COMMAND("report", "--markdown", "x.csv").out;
	EXPECT_IN(text, "115 ms lost in 3 hitches");
}

Test(culprits, ordinary_frames_are_shared_out_without_the_hitches) {
	CAPTURE({50, PNG_ROW, 900});
	struct json_object *profile = json_at(JSON_REPORT, "/profile");
	expect_number(profile, "/frames", FRAMES - 1);
	cr_assert_eq(length_at(profile, "/libraries"), 2);
	expect_number(profile, "/libraries/0/percent", 95);
	cr_expect_str_eq(
		text_at(profile, "/libraries/1/name"), "radeonsi_dri.so");
	expect_number(profile, "/functions/0/percent", 75);
	const char *text = COMMAND("report", "x.csv").out;
	EXPECT_IN(text, "75%  physics");
}

Test(culprits, folded_stacks_have_the_microseconds_of_the_chosen_frames) {
	CAPTURE({3, MARKUP, 60});
	cr_expect_str_eq(COMMAND("export", "--to", "folded", "-o", "-",
				 "--until", "0.13", "x.csv")
				 .out,
		"main;physics 45000\nmain;Terrain::draw 12000\n"
		"main;Terrain::draw;radeonsi_dri.so+0x10 3000\n"
		"main;<img src=x onerror=f()>, 60000\n");
	remove("x.stacks");
	expect_refusal(COMMAND("export", "--to", "folded", "-o", "y", "x.csv"),
		"no call stacks");
	cr_expect_not(file_exists("y"));
}

Test(culprits, the_page_opens_a_hitch_into_its_call_tree) {
	CAPTURE({30, PNG_ROW, 200}, {60, MARKUP, 100});
	cr_assert_eq(COMMAND("report", "--html", "x.html", "x.csv").status, 0);
	browser_open("x.html", (struct screen){1200, 900});
	const char *tree_text = "byId('tree').innerText";
	EXPECT_IN(json_object_get_string(browser_eval(tree_text)),
		"png_read_row");
	browser_eval("byId('hitches').rows[1].click()");
	const char *shown = json_object_get_string(browser_eval(tree_text));
	EXPECT_IN(shown, "<img src=x");
	cr_expect(strstr(shown, "png_read_row") == NULL);
	browser_close();
}

Test(culprits, a_damaged_file_is_read_up_to_the_damage) {
	CAPTURE({20, LOAD, 40}, {80, LOAD, 40});
	char *whole = read_file("x.stacks");
	int length = (int)(strstr(whole, "frames,1,50,") - whole);
	write_file("x.stacks", format("%.*sframes,1,5", length, whole));
	struct run torn = COMMAND("report", "--json", "x.csv");
	cr_expect_str_empty(torn.err);
	expect_number(parse(torn.out), "/culprits/0/hitches", 1);
	write_file("x.stacks",
		format("%.*scall,99,1\n%s", length, whole, whole + length));
	struct run damaged = COMMAND("report", "--json", "x.csv");
	EXPECT_IN(damaged.err, "x.stacks, line 124: damaged");
	expect_number(parse(damaged.out), "/culprits/0/hitches", 1);

	unsigned seed = 1;
	for (int round = 0; round < 40; round++) {
		char *copy = format("%s", whole);
		size_t reach = round % 2 ? sizeof(tree) : strlen(copy);
		for (int i = 0; i < 3; i++) {
			copy[(size_t)rand_r(&seed) % reach] =
				"0123456789,\" \n-"[rand_r(&seed) % 15];
		}
		write_file("x.stacks", copy);
		cr_expect_eq(length_at(JSON_REPORT, "/hitches"), 2);
	}
}

Test(culprits, names_are_as_a_programmer_writes_them) {
	static const char *const names[][2] = {
		{"_ZNK7Terrain4drawEPFviE", "Terrain::draw"},
		{"_ZNSt6vectorIiSaIiEE9push_backERKi.cold",
			"std::vector<>::push_back"},
		{"_Z4sortIiEvPT_", "sort<>"},
		{"_ZN12_GLOBAL__N_14loadEv", "(anonymous namespace)::load"},
		{"_ZN4Vec3ltERKS_", "Vec3::operator<"},
		{"inflate_fast.isra.0", "inflate_fast"},
		{"main.loadLevel", "main.loadLevel"},
		{"i", "i"},
	};
	for (size_t i = 0; i < GP_LENGTH(names); i++) {
		cr_expect_str_eq(gp_name_for_people(names[i][0]), names[i][1]);
	}
}
