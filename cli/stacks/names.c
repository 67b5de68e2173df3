#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/memory.h"
#include "cli/stacks/names.h"

/* libstdc++ declares it for C++ only. */
char *demangle(const char *symbol, char *buffer, size_t *length,
	int *status) __asm__("__cxa_demangle");

static void drop_parameters(char *name) {
	int depth = 0;
	for (char *at = strrchr(name, ')'); at && at > name; at--) {
		depth += (*at == ')') - (*at == '(');
		if (depth == 0) {
			*at = '\0';
			return;
		}
	}
}

/* A template's arguments can run to kilobytes. Its return type goes too. */
static void drop_template_parts(char *name) {
	char *out = name;
	int angles = 0, brackets = 0;
	for (const char *at = name; *at; at++) {
		angles -= *at == '>';
		brackets += (*at == '(') - (*at == ')');
		if (angles == 0 && brackets == 0 && *at == ' ') {
			out = name;
		} else if (angles == 0) {
			*out++ = *at;
		}
		angles += *at == '<';
	}
	*out = '\0';
}

char *gp_name_for_people(const char *symbol) {
	/* A compiler's copies of a function end in .cold, .isra.0 and so on. */
	bool is_mangled = strncmp(symbol, "_Z", 2) == 0;
	const char *copy = strchr(symbol, '.');
	bool is_copy = copy &&
		(is_mangled ||
			fnmatch(".@(cold|isra|part|constprop|lto_priv|llvm)?(.*)",
				copy, FNM_EXTMATCH) == 0);
	char *plain = gp_format("%.*s",
		(int)(is_copy ? (size_t)(copy - symbol) : strlen(symbol)),
		symbol);
	int status;
	char *name = is_mangled ? demangle(plain, NULL, NULL, &status) : NULL;
	if (!name) {
		return plain;
	}
	free(plain);
	drop_parameters(name);
	if (!strstr(name, "operator")) {
		drop_template_parts(name);
	}
	return name;
}

static bool matches(const char *text, const char *const *patterns) {
	while (*patterns && fnmatch(*patterns, text, 0) != 0) {
		patterns++;
	}
	return *patterns;
}

bool gp_is_driver_module(const char *module) {
	static const char *const patterns[] = {"*_dri.so", "libgallium*",
		"libGL.so*", "libGLX[._]*", "libGLES*", "libGLdispatch*",
		"libOpenGL.so*", "libEGL[._]*", "libglapi*", "libvulkan[._]*",
		"libnvidia-*", "lib[Mm]ali*", "amdvlk*", "libgpuprof.so*",
		NULL};
	return matches(module, patterns);
}

bool gp_is_compiler_code(const char *module, const char *function) {
	static const char *const modules[] = {
		"libLLVM*", "libnvidia-gpucomp*", "libnvidia-glvkspirv*", NULL};
	static const char *const functions[] = {"nir_*", "aco::*", "aco_*",
		"_mesa_glsl_*", "st_link_*", "spirv_to_nir", NULL};
	return matches(module, modules) || matches(function, functions);
}

bool gp_is_api_function(const char *function) {
	static const char *const patterns[] = {
		"gl[A-Z]*", "egl[A-Z]*", "vk[A-Z]*", NULL};
	return matches(function, patterns);
}

const char *gp_unhooked_name(const char *module, const char *symbol) {
	const char *last = strrchr(symbol, '_');
	return last && gp_is_api_function(last + 1) &&
			fnmatch("libgpuprof.so*", module, 0) == 0
		? last + 1
		: symbol;
}
