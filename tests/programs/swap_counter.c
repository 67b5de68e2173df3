/*
 * A libglvnd vendor library that passes everything on to Mesa's, and adds a
 * byte to the file SWAP_COUNT_FILE for each swap. It sits under every route to
 * the swap, so its count owes nothing to the way in which the shim hooks.
 *
 * Unless SWAP_LIMIT is empty, it ends an endless program in the swap after that
 * many, and makes the file SWAP_LIMIT_FILE. A signal would lose the rows in
 * flight.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <glvnd/libeglabi.h>
#include <glvnd/libglxabi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void *(*mesa_glx)(const GLubyte *name);
static void *(*mesa_egl)(const char *name);

#define MESA_GLX(name) ((__typeof__(&name))mesa_glx((const GLubyte *)#name))

static void stop_at_limit(void) {
	int limit = atoi(getenv("SWAP_LIMIT"));
	struct stat count;
	if (limit && stat(getenv("SWAP_COUNT_FILE"), &count) == 0 &&
		count.st_size >= limit) {
		close(creat(getenv("SWAP_LIMIT_FILE"), 0600));
		exit(0);
	}
}

static EGLBoolean count(EGLBoolean swapped) {
	int file = open(
		getenv("SWAP_COUNT_FILE"), O_WRONLY | O_APPEND | O_CLOEXEC);
	if (swapped && write(file, ".", 1) != 1) {
		abort();
	}
	close(file);
	return swapped;
}

static void glx_swap(Display *display, GLXDrawable drawable) {
	stop_at_limit();
	MESA_GLX(glXSwapBuffers)(display, drawable);
	count(EGL_TRUE);
}

static EGLBoolean egl_swap(EGLDisplay display, EGLSurface surface) {
	stop_at_limit();
	PFNEGLSWAPBUFFERSPROC swap = mesa_egl("eglSwapBuffers");
	return count(swap(display, surface));
}

static EGLBoolean egl_swap_with_damage(EGLDisplay display, EGLSurface surface,
	const EGLint *boxes, EGLint box_count) {
	stop_at_limit();
	PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap =
		mesa_egl("eglSwapBuffersWithDamageKHR");
	return count(swap(display, surface, boxes, box_count));
}

static void *find_glx(const GLubyte *name) {
	return strcmp((const char *)name, "glXSwapBuffers") == 0
		? (void *)glx_swap
		: mesa_glx(name);
}

static void *find_egl(const char *name) {
	if (strstr(name, "eglSwapBuffersWithDamage") == name) {
		return egl_swap_with_damage;
	}
	return strcmp(name, "eglSwapBuffers") == 0 ? (void *)egl_swap
						   : mesa_egl(name);
}

Bool __glx_Main(uint32_t version, const __GLXapiExports *exports,
	__GLXvendorInfo *vendor, __GLXapiImports *imports) {
	__PFNGLXMAINPROC start =
		dlsym(dlopen("libGLX_mesa.so.0", RTLD_LAZY), "__glx_Main");
	Bool started = start(version, exports, vendor, imports);
	mesa_glx = imports->getProcAddress;
	imports->getProcAddress = find_glx;
	return started;
}

EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports,
	__EGLvendorInfo *vendor, __EGLapiImports *imports) {
	__PFNEGLMAINPROC start =
		dlsym(dlopen("libEGL_mesa.so.0", RTLD_LAZY), "__egl_Main");
	EGLBoolean started = start(version, exports, vendor, imports);
	mesa_egl = imports->getProcAddress;
	imports->getProcAddress = find_egl;
	return started;
}
