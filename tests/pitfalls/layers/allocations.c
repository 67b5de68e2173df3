/*
 * Counts the main thread's allocations that the shim makes, itself or through
 * libc. The game finds the count by name.
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

long shim_allocations;

static bool is_in(void *address, const char *library) {
	struct dl_find_object found;
	return _dl_find_object(address, &found) == 0 &&
		strstr(found.dlfo_link_map->l_name, library);
}

/* The driver allocates through libc too, whenever it compiles a shader. */
static void *caller_of_libc(void) {
	void *frames[32];
	int count = backtrace(frames, 32);
	for (int i = 0; i < count; i++) {
		if (!is_in(frames[i], "liballocations") &&
			!is_in(frames[i], "libc.so")) {
			return frames[i];
		}
	}
	return NULL;
}

static bool ready;

/* The first backtrace loads a library, and so allocates. */
__attribute__((constructor)) static void prepare(void) {
	caller_of_libc();
	ready = true;
}

static void note(void *caller) {
	if (ready && gettid() == getpid()) {
		caller = is_in(caller, "libc.so") ? caller_of_libc() : caller;
		shim_allocations += is_in(caller, "libgpuprof");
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
