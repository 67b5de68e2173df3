#include <criterion/criterion.h>
#include <regex.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/support/run.h"
#include "tests/support/table.h"

/* apitrace records the same run from behind the shim. */

static const struct {
	const char *column;
	const char *calls;
} kinds[] = {
	{"draw_calls", "^[0-9]+ gl(Multi)?Draw(Arrays|Elements|Range)"},
	{"shaders_compiled", "^[0-9]+ glCompileShader"},
	{"program_switches", "^[0-9]+ glUseProgram"},
	{"framebuffer_switches", "^[0-9]+ glBindFramebuffer"},
};

static void compare(const struct table *log, char *dump, size_t kind) {
	regex_t calls;
	cr_assert_eq(
		regcomp(&calls, kinds[kind].calls, REG_EXTENDED | REG_NOSUB),
		0);
	size_t row = 0, count = 0, total = 0;
	for (char *line = strtok(dump, "\n"); line; line = strtok(NULL, "\n")) {
		count += regexec(&calls, line, 0, NULL, 0) == 0;
		if (strstr(line, " glXSwapBuffers(")) {
			double logged =
				table_number(log, row++, kinds[kind].column);
			cr_assert_eq(logged, count,
				"frame %zu: %s is %g, not %zu", row,
				kinds[kind].column, logged, count);
			total += count;
			count = 0;
		}
	}
	cr_expect_eq(row, log->rows);
	cr_expect_gt(total, 0, "no %s at all", kinds[kind].column);
	regfree(&calls);
}

static void trace_and_compare(const char *command) {
	struct run traced = run((struct launch){
		.argv = LIST("apitrace", "trace", "-o", "game.trace", "sh",
			"-c",
			format("LD_PRELOAD=\"$0:$LD_PRELOAD\" exec %s",
				command),
			SHIM, SOURCE_DIR),
		.env = LIST(
			"GPUPROF_COUNTERS=draw_calls,shaders_compiled,*_switches",
			"SDL_AUDIODRIVER=dummy", "ALSOFT_DRIVERS=null",
			format("HOME=%s", scratch())),
	});
	cr_assert_eq(traced.status, 0, "%s", traced.err);
	struct run dump = run((struct launch){
		.argv = LIST(
			"apitrace", "dump", "--multiline=no", "game.trace"),
	});
	struct table log = table_read("log.csv");
	for (size_t kind = 0; kind < GP_LENGTH(kinds); kind++) {
		compare(&log, format("%s", dump.out), kind);
	}
}

/* TSan sees no threads start in a program that was built without it. */
TestSuite(apitrace, .disabled = UNDER_TSAN);

Test(apitrace, agrees_on_glmark2) {
	trace_and_compare("glmark2 -s 64x64 -b build:nframes=10 "
			  "-b desktop:nframes=10 -b ideas:nframes=10");
}

Test(apitrace, agrees_on_an_sdl_game) {
	trace_and_compare("love \"$1/tests/calls/love\"");
}

/* Every function of the registry with the first pattern and not the second. */
static const char *const families[][2] = {
	{"Draw|^glBegin$|CallList|CallCommandList|^glRect|EvalMesh",
		"DrawBuffer|^glList|VkImage|SUN$"},
	{"CompileShader|Specialize|CreateShaderProgram|ProgramString|LoadProgram",
		"^glGet"},
	{"^gl(Dispatch|BindFramebuffer|LinkProgram|ProgramBinary|ShaderBinary|"
	 "Validate|GetShaderiv|GetProgramiv$|GetProgramBinary|Use.*Program|"
	 "BindProgram|GetQueryObject)|InfoLog|GetObjectParameter",
		"PipelineInfoLog|APPLE"},
	{"Tex.*(Image|Storage)[123]D|Generate.*Mipmap", "Multisample|SGIS"},
	{"^gl(Named)?Buffer.*(Data|Storage)|^gl(Map|Unmap|FlushMapped).*Buffer",
		"External|Mem|ATI"},
	{"^glFinish|ClientWaitSync|Readn?Pixels|^glGet.*(Tex.*Image|SubData)",
		"SGIX|SUNX"},
};

Test(registry, whole_families_are_hooked) {
	struct run nm =
		run((struct launch){LIST("nm", "-D", "--defined-only", SHIM)});
	for (size_t i = 0; i < GP_LENGTH(families); i++) {
		struct run names = run((struct launch){LIST("sh", "-c",
			"grep -oP '<proto.*<name>\\K\\w+' \"$0\" | grep -E \"$1\" | grep -vE \"$2\"",
			"/usr/share/khronos-api/gl.xml", families[i][0],
			families[i][1])});
		cr_assert_eq(names.status, 0, "%s", names.err);
		for (char *name = strtok(names.out, "\n"); name;
			name = strtok(NULL, "\n")) {
			cr_expect(strstr(nm.out, format(" T %s\n", name)),
				"%s is not hooked", name);
		}
	}
	cr_expect(strstr(nm.out, " T glDrawMeshTasksEXT\n"));
}
