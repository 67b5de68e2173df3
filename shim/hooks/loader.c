/*
 * The hooks on the dynamic loader. Allocators and sanitizers call dlsym while
 * they start, so until a name looks like GL's nothing here calls out.
 */
#include <dlfcn.h>
#include <stddef.h>

#include "shim/hooks/lookup.h"

#define EXPORT __attribute__((visibility("default")))

/* The version of dlsym that every glibc for this processor has. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#elif defined(__i386__)
#define DLSYM_VERSION "GLIBC_2.0"
#elif defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#elif defined(__arm__)
#define DLSYM_VERSION "GLIBC_2.4"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif

static _Atomic(gp_dlsym) libc_dlsym, next_dlsym;

static gp_dlsym find_next_dlsym(void) {
	if (!next_dlsym) {
		libc_dlsym =
			(gp_dlsym)dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
		next_dlsym = (gp_dlsym)libc_dlsym(RTLD_NEXT, "dlsym");
	}
	return next_dlsym;
}

static bool may_be_hooked(const char *name) {
	return (name[0] == 'g' && name[1] == 'l') ||
		(name[0] == 'e' && name[1] == 'g') ||
		(name[0] == 'X' && name[1] == 'C');
}

#define PASS_ON UINTPTR_MAX

/* Apart from dlsym, since a local whose address is taken bars a tail call. */
__attribute__((noinline)) static uintptr_t answer_or_pass(
	void *handle, const char *name, uintptr_t caller) {
	struct gp_symbol_query query = {
		handle, name, caller, libc_dlsym, next_dlsym};
	void *symbol = NULL;
	return gp_lookup_symbol(&query, &symbol) ? (uintptr_t)symbol : PASS_ON;
}

EXPORT void *dlsym(void *handle, const char *name) {
	gp_dlsym next = find_next_dlsym();
	if (may_be_hooked(name)) {
		uintptr_t answer = answer_or_pass(
			handle, name, (uintptr_t)__builtin_return_address(0));
		if (answer != PASS_ON) {
			return (void *)answer;
		}
	}
	/* A tail call: RTLD_NEXT and RTLD_DEFAULT go by the return address. */
	return next(handle, name);
}

EXPORT int dlclose(void *handle) {
	find_next_dlsym();
	int (*next)(void *) = (int (*)(void *))libc_dlsym(RTLD_NEXT, "dlclose");
	int result = next(handle);
	gp_lookup_forget_unloaded();
	return result;
}
