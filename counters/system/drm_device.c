#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/gl/gl.h"
#include "counters/system/drm_device.h"
#include "counters/system/file.h"
#include "counters/system/gpus.h"
#include "counters/util/array.h"

#define RENDERER_DEVICE_ID_MESA 0x8184

/* Bit n stands for gp_gpus.devices[n]. */
typedef uint32_t gpu_set;

static bool read_uuid(const struct gp_gl *gl, uint8_t uuid[GP_UUID_SIZE]) {
	/* Before ES 3.2 Mesa lists the extension, but its functions fail. */
	if (!gp_gl_has_version(gl, 10, 32) ||
		!gp_gl_has_extension(gl, "GL_EXT_memory_object")) {
		return false;
	}
	PFNGLGETUNSIGNEDBYTEI_VEXTPROC get =
		GP_GL_FUNCTION(gl, glGetUnsignedBytei_vEXT);
	GLint count = 0;
	GP_GL_FUNCTION(gl, glGetIntegerv)(GL_NUM_DEVICE_UUIDS_EXT, &count);
	if (!get || count != 1) {
		return false;
	}
	get(GL_DEVICE_UUID_EXT, 0, uuid);
	return true;
}

static bool has_minor(const char *node, unsigned minor_number) {
	const char *digits = strpbrk(node, "0123456789");
	return digits && strtoul(digits, NULL, 10) == minor_number;
}

bool gp_drm_device_owns(const struct gp_drm_device *device, int descriptor) {
	unsigned minor_number;
	return gp_kernel_drm_minor(descriptor, &minor_number) &&
		(has_minor(device->render_node, minor_number) ||
			has_minor(device->card_node, minor_number));
}

static gpu_set named(const struct gp_gpus *gpus, const char *name) {
	gpu_set set = 0;
	for (size_t i = 0; name && i < gpus->count; i++) {
		set |= (gpu_set)gp_gpu_is_named(&gpus->devices[i], name) << i;
	}
	return set;
}

static gpu_set by_family(const struct gp_gpus *gpus, const struct gp_gl *gl) {
	const char *drivers = gl->driver.kernel_drivers;
	gpu_set set = 0;
	for (size_t i = 0; i < gpus->count; i++) {
		char word[sizeof(gpus->devices[i].driver) + 2];
		snprintf(word, sizeof(word), " %s ", gpus->devices[i].driver);
		set |= (gpu_set)(drivers[0] == '\0' || strstr(drivers, word))
			<< i;
	}
	return set;
}

static bool lists(const char *extensions, const char *name) {
	return extensions && strstr(extensions, name);
}

/* These calls reset the EGL error, as the swap that follows them does. */
static gpu_set by_egl_device(
	const struct gp_gpus *gpus, const struct gp_gl *gl) {
	if (gl->egl_display == EGL_NO_DISPLAY) {
		return 0;
	}
	PFNEGLQUERYSTRINGPROC query = GP_GL_FUNCTION(gl, eglQueryString);
	PFNEGLQUERYDISPLAYATTRIBEXTPROC query_display =
		GP_GL_FUNCTION(gl, eglQueryDisplayAttribEXT);
	PFNEGLQUERYDEVICESTRINGEXTPROC query_device =
		GP_GL_FUNCTION(gl, eglQueryDeviceStringEXT);
	union {
		EGLAttrib attribute;
		EGLDeviceEXT handle;
	} device = {0};
	if (!query || !query_display || !query_device ||
		!lists(query(EGL_NO_DISPLAY, EGL_EXTENSIONS),
			"EGL_EXT_device_query") ||
		!query_display(
			gl->egl_display, EGL_DEVICE_EXT, &device.attribute) ||
		!lists(query_device(device.handle, EGL_EXTENSIONS),
			"EGL_EXT_device_drm")) {
		return 0;
	}
	return named(
		gpus, query_device(device.handle, EGL_DRM_DEVICE_FILE_EXT));
}

/* Mesa's UUID for a Radeon is its PCI address, as four words. */
static gpu_set by_uuid(const struct gp_gpus *gpus, const struct gp_gl *gl) {
	uint32_t words[GP_UUID_SIZE / sizeof(uint32_t)] = {0};
	if (!read_uuid(gl, (uint8_t *)words)) {
		return 0;
	}
	char address[40];
	snprintf(address, sizeof(address), "%04x:%02x:%02x.%x", words[0],
		words[1], words[2], words[3]);
	return named(gpus, address);
}

static gpu_set by_glx_renderer(
	const struct gp_gpus *gpus, const struct gp_gl *gl) {
	if (gl->egl_display != EGL_NO_DISPLAY || gl->mesa == 0) {
		return 0;
	}
	int (*query)(int, unsigned *) =
		(int (*)(int, unsigned *))gl->get_proc_address(
			"glXQueryCurrentRendererIntegerMESA");
	unsigned id = 0;
	if (!query || !query(RENDERER_DEVICE_ID_MESA, &id) || id == 0) {
		return 0;
	}
	gpu_set set = 0;
	for (size_t i = 0; i < gpus->count; i++) {
		set |= (gpu_set)(gpus->devices[i].device_id == id) << i;
	}
	return set;
}

static gpu_set by_descriptors(const struct gp_gpus *gpus) {
	int descriptors[64];
	struct gp_kernel_file folder = {0};
	size_t count = gp_kernel_drm_descriptors(
		&folder, descriptors, GP_LENGTH(descriptors));
	gp_fd_close(&folder.fd);
	gpu_set set = 0;
	for (size_t i = 0; i < gpus->count; i++) {
		for (size_t j = 0; j < count; j++) {
			if (gp_drm_device_owns(
				    &gpus->devices[i], descriptors[j])) {
				set |= 1U << i;
			}
		}
	}
	return set;
}

static bool is_several(gpu_set set) {
	return (set & (set - 1)) != 0;
}

/* Evidence that fits none of the candidates says nothing. */
static gpu_set narrow(gpu_set set, gpu_set evidence) {
	return (set & evidence) != 0 ? set & evidence : set;
}

static gpu_set behind_context(
	const struct gp_gpus *gpus, const struct gp_gl *gl) {
	gpu_set set = by_family(gpus, gl);
	if (is_several(set)) {
		set = narrow(set, by_uuid(gpus, gl));
		set = narrow(set, by_egl_device(gpus, gl));
		set = narrow(set, by_glx_renderer(gpus, gl));
	}
	return is_several(set) ? narrow(set, by_descriptors(gpus)) : set;
}

static void offer_choice(struct gp_status *status, const struct gp_gpus *gpus) {
	for (size_t i = 0; i < gpus->count; i++) {
		size_t used = strlen(status->text);
		snprintf(status->text + used, sizeof(status->text) - used,
			"%s %s", i == 0 ? "; set GPUPROF_DEVICE to" : " or",
			gpus->devices[i].render_node);
	}
	status->curable = true;
}

static gpu_set choose(const struct gp_gpus *gpus, const struct gp_gl *gl,
	struct gp_status *status) {
	if (gl && gl->driver.software) {
		gp_status_set(status, "%s renders on the CPU", gl->renderer);
		return 0;
	}
	if (gpus->count == 0) {
		gp_status_set(status, "/sys/class/drm shows no GPU");
		return 0;
	}
	if (!gl) {
		return 1;
	}
	gpu_set set = behind_context(gpus, gl);
	if (set == 0) {
		gp_status_set(status, "%s is not a DRM device", gl->renderer);
	} else if (is_several(set)) {
		gp_status_set(
			status, "cannot tell which GPU is %s", gl->renderer);
		offer_choice(status, gpus);
		return 0;
	}
	return set;
}

const char *gp_drm_device_override(void) {
	const char *name = getenv("GPUPROF_DEVICE");
	return name && name[0] != '\0' ? name : NULL;
}

void gp_gpu_find(struct gp_gpu *gpu, const struct gp_gl *gl) {
	struct gp_gpus gpus;
	gp_gpus_list(&gpus);
	*gpu = (struct gp_gpu){0};
	if (gl) {
		gpu->driver = gl->driver;
		gpu->has_uuid = read_uuid(gl, gpu->uuid);
	}
	const char *wanted = gp_drm_device_override();
	gpu_set set = wanted ? named(&gpus, wanted)
			     : choose(&gpus, gl, &gpu->why_not);
	if (set != 0) {
		gpu->found = true;
		gpu->device = gpus.devices[__builtin_ctz(set)];
	} else if (wanted) {
		gp_status_set(&gpu->why_not,
			"GPUPROF_DEVICE=%.100s names no GPU%s", wanted,
			gpus.count == 0 ? "; unset it" : "");
		offer_choice(&gpu->why_not, &gpus);
	}
}

const struct gp_drm_device *gp_gpu_under(const struct gp_gpu *gpu,
	const char *driver, struct gp_status *status) {
	if (!gpu->found) {
		gp_status_set(status, "%s", gpu->why_not.text);
	} else if (strcmp(gpu->device.driver, driver) != 0) {
		gp_status_set(status, "the GPU is %s", gpu->device.label);
	} else {
		return &gpu->device;
	}
	return NULL;
}
