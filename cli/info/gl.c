#include "cli/common/machine.h"
#include "cli/common/offscreen/offscreen.h"
#include "cli/info/sections.h"

static void add_route(
	struct json_object *out, const struct gp_offscreen_route *route) {
	gp_json_set_text(out, "platform", gp_platform_name(route->platform));
	gp_json_set_text(out, "node", route->node[0] ? route->node : NULL);
}

static void add_gl(struct json_object *root, const struct gp_machine *machine) {
	struct json_object *out = gp_json_add_object(root, "gl");
	if (!machine->context) {
		gp_set_status(out, false, "%s", machine->gl_failure.text);
		return;
	}
	const struct gp_gl *gl = &machine->context->gl;
	gp_set_status(out, true, "%s %d.%d, %s",
		gl->es ? "OpenGL ES" : "OpenGL", gl->version / 10,
		gl->version % 10,
		machine->context->gl.driver.software ? "in software"
						     : "on a GPU");
	add_route(out, &machine->context->route);
	gp_json_set_text(out, "vendor", gl->vendor);
	gp_json_set_text(out, "renderer", gl->renderer);
	gp_json_set_text(out, "version", gl->version_text);
	gp_json_set_text(out, "glsl_version",
		(const char *)glGetString(GL_SHADING_LANGUAGE_VERSION));
	gp_set_words(out, "extensions", gl->extensions);
}

static void add_egl(struct json_object *root, EGLDisplay display) {
	struct json_object *out = gp_json_add_object(root, "egl");
	if (!display) {
		gp_set_status(out, false, "it gave no context to use");
		return;
	}
	gp_set_status(out, true, "it gave the context");
	gp_json_set_text(out, "vendor", eglQueryString(display, EGL_VENDOR));
	gp_json_set_text(out, "version", eglQueryString(display, EGL_VERSION));
	gp_set_words(out, "apis", eglQueryString(display, EGL_CLIENT_APIS));
	gp_set_words(
		out, "extensions", eglQueryString(display, EGL_EXTENSIONS));
}

static void add_sources(
	struct json_object *root, const struct gp_catalogue *catalogue) {
	struct json_object *list = gp_json_add_array(root, "sources");
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		struct json_object *out = gp_json_append_object(list);
		gp_json_set_text(out, "name", probe->impl->name);
		gp_set_status(
			out, probe->source != NULL, "%s", probe->status.text);
	}
}

static void add_counters_and_close(
	struct json_object *root, struct gp_machine *machine) {
	struct gp_host host = gp_machine_host(machine);
	gp_describe_mali(root, &host);
	add_sources(root, machine->catalogue);
	gp_machine_close(machine);
}

void gp_describe_gl(struct json_object *root, const char *node) {
	struct gp_machine machine;
	bool opened = gp_machine_open(&machine, node);
	add_gl(root, &machine);
	add_egl(root,
		machine.context ? machine.context->gl.egl_display
				: EGL_NO_DISPLAY);
	if (opened) {
		add_counters_and_close(root, &machine);
	}
}

void gp_describe_without_gl(struct json_object *root, const char *node) {
	struct gp_machine machine;
	if (gp_machine_open_without_gl(&machine, "")) {
		add_egl(root, EGL_NO_DISPLAY);
		add_counters_and_close(root, &machine);
	}
}

void gp_describe_routes(struct json_object *root, const char *node) {
	struct json_object *list = gp_json_add_array(
		gp_json_add_object(root, "contexts"), "routes");
	struct gp_offscreen_route routes[GP_ROUTES_MAX];
	size_t count = gp_offscreen_routes_find(routes);
	for (size_t i = 0; i < count; i++) {
		struct json_object *out = gp_json_append_object(list);
		add_route(out, &routes[i]);
		struct gp_offscreen context;
		struct gp_status why;
		if (gp_offscreen_open(&context, &routes[i], &why)) {
			gp_set_status(out, true, "%s", context.gl.renderer);
			gp_offscreen_close(&context);
		} else {
			gp_set_status(out, false, "%s", why.text);
		}
	}
}
