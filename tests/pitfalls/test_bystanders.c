#include <string.h>

#include "tests/pitfalls/checks.h"

/* Any other export would replace a game's own symbol. */
Test(bystanders, only_hooks_are_exported) {
	struct run nm =
		run((struct launch){LIST("nm", "-D", "--defined-only", SHIM)});
	const char *generated = read_file(BUILD_DIR "/shim/hooks.c");
	size_t count = 0;
	for (const char *const *api = LIST("gl", "egl", "vk"); *api; api++) {
		size_t exports = occurrences(nm.out, format(" T %s", *api));
		cr_assert_eq(exports,
			occurrences(generated, format("__asm__(\"%s", *api)));
		count += exports;
	}
	cr_assert_gt(count, 300);
	for (const char *const *name = LIST("dlclose", "dlopen", "dlsym",
		     "XCloseDisplay", "XDestroyWindow", "XLockDisplay",
		     "XUnlockDisplay");
		*name; name++) {
		cr_assert(strstr(nm.out, format(" T %s\n", *name)),
			"%s is not exported", *name);
		count++;
	}
	cr_assert_eq(occurrences(nm.out, "\n"), count, "%s", nm.out);
}

Test(bystanders, libc_is_the_only_dependency) {
	struct run readelf = run(
		(struct launch){LIST("readelf", "-d", SHIM), LIST("LC_ALL=C")});
	size_t allowed = 0;
	/* Before glibc 2.34 it came in parts; a sanitizer brings its own. */
	for (const char *const *part = LIST("[libc.so", "[ld-", "[libdl.so",
		     "[libpthread.so", "san.so");
		*part; part++) {
		allowed += occurrences(readelf.out, *part);
	}
	cr_assert(strstr(readelf.out, "[libc.so.6]"));
	cr_assert_eq(occurrences(readelf.out, "(NEEDED)"), allowed, "%s",
		readelf.out);
}

static void expect_no_files(void) {
	struct run ls = run((struct launch){LIST("ls")});
	cr_assert_str_empty(ls.out, "%s", ls.out);
}

Test(bystanders, program_without_gl_gets_nothing) {
	struct run cat = run_profiled((struct launch){
		LIST("cat", "/proc/self/status", "/proc/self/maps")});
	cr_assert(strstr(cat.out, "libgpuprof.so"));
	cr_assert(strstr(cat.out, "Threads:\t1\n"));
	cr_assert(!strstr(cat.out, "libGL") && !strstr(cat.out, "libEGL"));
	cr_assert_str_empty(cat.err);
	expect_no_files();
}

Test(bystanders, program_that_draws_and_never_swaps_gets_nothing) {
	struct launch launch = {HABIT("no-swap", "glx")};
	cr_assert(strstr(expect_same_output(launch), "threads"));
	cr_assert_str_empty(run_profiled(launch).err);
	expect_no_files();
}
