/* Prints what the loader answers. It expects layers/neighbour.c preloaded. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static void ask(const char *where, void *handle, const char *name) {
	errno = EDOM;
	void *symbol = dlsym(handle, name);
	int error_number = errno;
	const char *error = dlerror();
	printf("%s %s: %s, %s, errno %d\n", where, name,
		symbol ? "found" : "missing",
		error ? strstr(error, "undefined symbol") : "no error",
		error_number);
}

static void ask_each(const char *where, void *handle) {
	static const char *const names[] = {"glXSwapBuffers", "glBeginQuery",
		"eglSwapBuffers", "eglSwapBuffersWithDamageKHR",
		"glNoSuchThing", "puts"};
	for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
		ask(where, handle, names[i]);
	}
}

static void ask_everywhere(const char *when) {
	puts(when);
	ask_each("default", RTLD_DEFAULT);
	ask_each("next", RTLD_NEXT);
	ask_each("program", dlopen(NULL, RTLD_LAZY));
}

/* The stub is libGLdispatch's, which libEGL keeps loaded. */
static void call_after_closing(void) {
	dlopen("libEGL.so.1", RTLD_LAZY);
	void *gl = dlopen("libGL.so.1", RTLD_LAZY);
	PFNGLXGETPROCADDRESSPROC get = dlsym(gl, "glXGetProcAddressARB");
	PFNGLENDQUERYPROC end_query =
		(PFNGLENDQUERYPROC)get((const GLubyte *)"glEndQuery");
	printf("glXNoSuchThing: %s\n",
		get((const GLubyte *)"glXNoSuchThing") ? "found" : "missing");
	dlclose(gl);
	end_query(GL_SAMPLES_PASSED);
}

int main(void) {
	ask_everywhere("with no GL");
	call_after_closing();
	ask_each("libGL", dlopen("libGL.so.1", RTLD_LAZY));
	ask_everywhere("with a private GL");
	dlopen("libGL.so.1", RTLD_LAZY | RTLD_GLOBAL);
	ask_everywhere("with a global GL");

	void *(*next_after_layer)(const char *) =
		dlsym(RTLD_DEFAULT, "neighbour_finds_next");
	printf("next after the neighbour: %s\n",
		next_after_layer("neighbour_finds_next") ? "itself"
							 : "nothing");
	printf("by RUNPATH: %s\n",
		dlopen("libplugin.so", RTLD_LAZY) ? "found" : dlerror());
	printf("by $ORIGIN: %s\n",
		dlopen("$ORIGIN/libplugin-now.so", RTLD_LAZY) ? "found"
							      : dlerror());
	dlopen("/no/such/library.so", RTLD_LAZY);
	puts(dlerror());
	return 0;
}
