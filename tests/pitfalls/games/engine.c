/* A library with a GL loader of its own, as ports from Windows have. */
#include <dlfcn.h>
#include <stdio.h>

void (*glBufferData)(void);
void (*glDrawElements)(void);

static void nothing(void) {
}

void load_gl(void (**seen_outside)(void)) {
	int empty = !glBufferData && !glDrawElements;
	glBufferData = nothing;
	void *gl = dlopen("libGL.so.1", RTLD_LAZY);
	glDrawElements = (void (*)(void))dlsym(gl, "glDrawElements");
	glBufferData();
	printf("started empty %d, loaded %d, found %d\n", empty,
		glDrawElements != NULL, seen_outside == &glDrawElements);
}
