/* ported [ENGINE]: links engine.c, or opens it. */
#include <dlfcn.h>

void load_gl(void (**seen_outside)(void));
extern void (*glDrawElements)(void);

int main(int argc, char *argv[]) {
#ifdef LINKS_ENGINE
	load_gl(&glDrawElements);
#else
	void *engine = dlopen(argv[1], RTLD_NOW);
	((__typeof__(&load_gl))dlsym(engine, "load_gl"))(
		dlsym(engine, "glDrawElements"));
#endif
	return 0;
}
