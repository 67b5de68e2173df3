/*
 * Counts the main thread's allocations that the shim makes, itself or through
 * libc. The game finds the count by name.
 */
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

long shim_allocations;

static void note(void *caller) {
	struct dl_find_object found;
	if (gettid() == getpid() && _dl_find_object(caller, &found) == 0) {
		const char *name = found.dlfo_link_map->l_name;
		shim_allocations +=
			strstr(name, "libgpuprof") || strstr(name, "libc.so");
	}
}

void *malloc(size_t size) {
	note(__builtin_return_address(0));
	return __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
	note(__builtin_return_address(0));
	return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
	note(__builtin_return_address(0));
	return __libc_realloc(memory, size);
}
