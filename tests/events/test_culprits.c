#include "cli/common/capture/events.h"
#include "tests/support/outcome.h"

#define HEADER \
	"frame,surface,call,kind,time_s,ms,usual_ms,calls,background,thread," \
	"object,id,hash,width,height,depth,format,bytes,label\n"

/* The culprits of frame 2, as lines of "MS TEXT". */
static const char *culprits_in(const char *table) {
	write_file("log.csv",
		"frame,surface,time_s,frame_ms\n1,1,1,\n2,1,2,1000\n3,1,3,1000\n");
	write_file("log.events.csv", table);
	struct gp_capture *capture = gp_capture_open("log.csv");
	struct gp_span span = gp_span_of_surface(capture, &capture->timeline,
		&(struct gp_span_request){
			.from_s = -INFINITY, .until_s = INFINITY});
	struct gp_events events = gp_events_read(&span, NULL);
	size_t count;
	const struct gp_slow_call *calls = gp_events_of_row(&events, 1, &count);
	struct gp_call_culprit culprits[3];
	size_t found = gp_call_culprits(calls, count, culprits, 3);
	const char *lines = "";
	for (size_t i = 0; i < found; i++) {
		lines = format(
			"%s%g %s\n", lines, culprits[i].ms, culprits[i].text);
	}
	gp_events_finish(&events);
	gp_capture_destroy(capture);
	return lines;
}

static void expect_culprits(const char *table, const char *expected) {
	const char *found = culprits_in(table);
	cr_expect_str_eq(found, expected, "%s is not %s", found, expected);
}

Test(culprits, each_kind_has_its_words) {
	static const char *const cases[][2] = {
		{"glDrawElements,first_draw,1,9,0,1,0,5,program,41,0x1,,,,,,water",
			"compile of program 41 \"water\", in glDrawElements"},
		{"glDrawArrays,draw,1,9,0,1,0,5,program,3,,,,,,,",
			"glDrawArrays with program 3"},
		{"glDrawArrays,draw,1,9,0,1,0,5,,,,,,,,,", "glDrawArrays"},
		{"glTexImage2D,upload,1,9,0,1,0,5,texture,7,,2048,2048,1,RGB8,12,",
			"glTexImage2D 2048x2048 RGB8"},
		{"glTexImage3D,upload,1,9,0,1,0,5,texture,,,4,2,8,R8,,\"'=a,\"\"\033\"",
			"glTexImage3D 4x2x8 R8 \"=a,\"\xef\xbf\xbd\""},
		{"glBufferData,upload,1,9,0,1,0,5,buffer,9,,,,,,3145728,hills",
			"glBufferData 3 MiB \"hills\""},
		{"glBufferData,upload,1,9,0,1,0,5,buffer,9,,,,,,1500000,",
			"glBufferData 1465 KiB"},
		{"glClientWaitSync,fence,1,9,0,1,0,5,,,,,,,,,",
			"wait for a fence, in glClientWaitSync"},
		{"glReadPixels,read_back,1,9,0,1,0,5,,,,64,32,1,RGBA,,",
			"read-back of 64x32 RGBA, in glReadPixels"},
		{"vkCreateGraphicsPipelines,compile,1,9,0,1,0,5,pipeline,18446744073709551615,,,,,,,",
			"compile of pipeline 0xffffffffffffffff, in vkCreateGraphicsPipelines"},
		{"glNew,new_kind,1,9,0,1,0,5,new_object,4,,,,,,,", "glNew"},
	};
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		expect_culprits(format(HEADER "2,1,%s\n", cases[i][0]),
			format("9 %s\n", cases[i][1]));
	}
}

Test(culprits, only_what_the_swapping_thread_added_to_that_frame_counts) {
	expect_culprits(HEADER
		"3,1,glLinkProgram,link,2.1,500,0,1,0,5,,,,,,,,,\n"
		"2,1,glFinish,finish,1.1,100,97,1,0,5,,,,,,,,,\n"
		"2,1,glClear,work,1.2,50,50,1,0,5,,,,,,,,,\n"
		"2,1,glLinkProgram,link,1.3,400,0,1,1,6,,,,,,,,,\n"
		"2,1,glCompileShader,compile,1.4,20,0,1,0,5,,,,,,,,,\n",
		"20 compile, in glCompileShader\n"
		"3 wait for the GPU, in glFinish\n");
}

Test(culprits, lesser_calls_of_one_function_are_joined) {
	expect_culprits(HEADER
		"2,1,glTexImage2D,upload,1.1,40,0,1,0,5,texture,,,64,64,1,R8,,\n"
		"2,1,glTexImage2D,upload,1.2,5,0,1,0,5,texture,,,8,8,1,R8,,\n"
		"2,1,glTexImage2D,upload,1.3,6,0,1,0,5,texture,,,9,9,1,R8,,\n"
		"2,1,glTexImage2D,upload,1.4,60,0,30,0,5,,,,,,,,,\n"
		"2,1,glClear,work,1.5,2,0,1,0,5,,,,,,,,,\n"
		"2,1,glBufferData,upload,1.6,8,0,4,0,5,,,,,,,,,\n",
		"71 glTexImage2D 9x9 R8, and 31 more such calls\n"
		"40 glTexImage2D 64x64 R8\n"
		"8 4 calls of glBufferData\n");
}

Test(culprits,
	a_spreadsheets_copy_reads_the_same_and_a_damaged_one_not_at_all) {
	expect_culprits("\xef\xbb\xbfMS;Call;Frame;Time_s;Kind\r\n"
			"2,5;glFinish;2;1,1;finish\r\n",
		"2.5 wait for the GPU, in glFinish\n");
	expect_culprits(HEADER "2,1,glFinish,finish,1,9,0,1,0,5,,,,,,,,,\n"
			       "2,1,glFinish,finish,1,-9,0,1,0,5,,,,,,,,,\n",
		"");
	expect_culprits("call,ms\nglFinish,9\n", "");
}
