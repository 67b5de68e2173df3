#include <X11/X.h>

#include "counters/util/array.h"
#include "counters/util/elf.h"
#include "shim/gl/native.h"
#include "shim/keys/keys.h"

#define PLATFORM_XCB 0x31DC
#define LEAST_ADDRESS 0x8000
#define MOST_X_ID 0x1fffffff

struct display {
	_Atomic(EGLDisplay) handle;
	EGLenum platform;
	void *native;
};

/* The latest ones. Libraries ask for a few more than they draw to. */
static struct display displays[32];
static atomic_size_t display_count;

void gp_native_egl_display(EGLDisplay display, EGLenum platform, void *native) {
	for (size_t i = 0; i < GP_LENGTH(displays); i++) {
		if (displays[i].handle == display) {
			displays[i].handle = EGL_NO_DISPLAY;
		}
	}
	struct display *entry =
		&displays[display_count++ % GP_LENGTH(displays)];
	entry->platform = platform;
	entry->native = native;
	entry->handle = display;
}

/*
 * As EGL does, by the native display's first word: Wayland and GBM have an
 * address in their library there, and Xlib has not.
 */
static enum gp_window_system guess_system(
	const void *native, uintptr_t window) {
	uintptr_t first = (uintptr_t)native >= LEAST_ADDRESS
		? *(const uintptr_t *)native
		: 0;
	if (first != 0 && gp_elf_place_of(first) != GP_ELF_UNLOADED) {
		uintptr_t wayland = (uintptr_t)gp_elf_find_variable(
			"wl_display_interface", first);
		return first == wayland ? GP_WINDOW_WAYLAND : GP_WINDOW_NONE;
	}
	bool may_be_x = (!native || (uintptr_t)native >= LEAST_ADDRESS) &&
		window != 0 && window <= MOST_X_ID &&
		gp_elf_find("xcb_connect", 0);
	return may_be_x ? GP_WINDOW_XLIB : GP_WINDOW_NONE;
}

static struct gp_native_window describe(
	const struct display *display, uintptr_t native, bool by_address) {
	struct gp_native_window window = {.connection = display->native};
	switch (display->platform) {
	case EGL_PLATFORM_X11_KHR:
		window.system = GP_WINDOW_XLIB;
		native = by_address ? *(const Window *)native : native;
		break;
	case PLATFORM_XCB:
		window.system = GP_WINDOW_XCB;
		native = by_address ? *(const uint32_t *)native : native;
		break;
	case EGL_PLATFORM_WAYLAND_KHR:
		window.system =
			display->native ? GP_WINDOW_WAYLAND : GP_WINDOW_NONE;
		break;
	case 0:
		window.system = guess_system(display->native, native);
		break;
	default:
		break;
	}
	window.id = (uint32_t)native;
	return window;
}

void gp_native_egl_surface(EGLDisplay display, EGLSurface surface,
	uintptr_t native, bool by_address) {
	for (size_t i = 0; surface && i < GP_LENGTH(displays); i++) {
		if (displays[i].handle == display) {
			gp_keys_add_window((uintptr_t)display,
				(uintptr_t)surface,
				describe(&displays[i], native, by_address));
		}
	}
}

void gp_native_glx_drawable(
	uintptr_t display, uintptr_t drawable, uintptr_t window) {
	gp_keys_add_window(display, drawable,
		(struct gp_native_window){.system = GP_WINDOW_XLIB,
			.connection = (void *)display,
			.id = (uint32_t)window});
}
