/* Another preload that relies on RTLD_NEXT, from its constructor on. */
#include <dlfcn.h>
#include <stdlib.h>

__attribute__((constructor)) static void start(void) {
	if (dlsym(RTLD_NEXT, "puts") != dlsym(RTLD_DEFAULT, "puts")) {
		abort();
	}
}

void *neighbour_finds_next(const char *name) {
	/* Volatile, or a tail call would make our caller the one who asks. */
	void *volatile next = dlsym(RTLD_NEXT, name);
	return next;
}
