/*
 * The hooks on the dynamic loader. Allocators and sanitizers call dlsym while
 * they start, so until a name looks like a hook's, nothing here calls out.
 */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#include "shim/hooks/deep_bind.h"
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

static atomic_bool started;

__attribute__((constructor)) static void start(void) {
	started = true;
	gp_lookup_restore_variables();
}

#define PASS_ON UINTPTR_MAX

/* Apart from dlsym, since a local whose address is taken bars a tail call. */
__attribute__((noinline)) static uintptr_t answer_or_pass(
	void *handle, const char *name, uintptr_t caller, bool deep) {
	if (gp_deep_bind_pending) {
		gp_deep_bind_redirect();
	}
	if (started || gp_may_be_hooked(name)) {
		gp_lookup_restore_variables();
	}
	struct gp_symbol_query query = {handle, name, caller, deep, libc_dlsym,
		deep ? libc_dlsym : next_dlsym};
	void *symbol = NULL;
	return gp_may_be_hooked(name) && gp_lookup_symbol(&query, &symbol)
		? (uintptr_t)symbol
		: PASS_ON;
}

EXPORT void *dlsym(void *handle, const char *name) {
	gp_dlsym next = find_next_dlsym();
	uintptr_t answer = answer_or_pass(
		handle, name, (uintptr_t)__builtin_return_address(0), false);
	/* A tail call: RTLD_NEXT and RTLD_DEFAULT go by the return address. */
	return answer != PASS_ON ? (void *)answer : next(handle, name);
}

/* For RTLD_DEEPBIND libraries, whose look-ups no other tool sees. */
static void *deep_dlsym(void *handle, const char *name) {
	gp_dlsym next = libc_dlsym;
	uintptr_t answer = answer_or_pass(
		handle, name, (uintptr_t)__builtin_return_address(0), true);
	return answer != PASS_ON ? (void *)answer : next(handle, name);
}

static void *find_next(const char *name) {
	find_next_dlsym();
	return libc_dlsym(RTLD_NEXT, name);
}

/* Once the latest dlopen is sure to have loaded all that it will. */
static void settle_deep_bind(void) {
	if (gp_deep_bind_pending) {
		gp_deep_bind_redirect();
		gp_deep_bind_pending = false;
	}
}

EXPORT void *dlopen(const char *file, int mode) {
	void *(*next)(const char *, int) =
		(void *(*)(const char *, int))find_next("dlopen");
	settle_deep_bind();
	gp_lookup_restore_variables();
	if (file && mode & RTLD_DEEPBIND) {
		gp_deep_bind_expect(file);
		/* A plain path means the same whoever asks for it. */
		if (strchr(file, '/') && !strchr(file, '$')) {
			void *handle = next(file, mode);
			settle_deep_bind();
			return handle;
		}
	}
	/* A tail call: $ORIGIN and RUNPATH go by the return address. */
	return next(file, mode);
}

EXPORT int dlclose(void *handle) {
	int (*next)(void *) = (int (*)(void *))find_next("dlclose");
	uint64_t unloads = gp_elf_unload_count();
	int result = next(handle);
	if (gp_elf_unload_count() != unloads) {
		gp_lookup_forget_unloaded();
	}
	return result;
}

gp_function gp_deep_bind_loader_hook(const char *name) {
	if (strcmp(name, "dlsym") == 0) {
		return (gp_function)deep_dlsym;
	}
	if (strcmp(name, "dlopen") == 0) {
		return (gp_function)dlopen;
	}
	return strcmp(name, "dlclose") == 0 ? (gp_function)dlclose : NULL;
}
