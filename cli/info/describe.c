#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/info/describe.h"
#include "cli/info/sections.h"
#include "counters/util/array.h"

#define PATIENCE_S 30

struct section {
	const char *key; /* takes the status if the section fails */
	void (*describe)(struct json_object *root, const char *node);
	const struct section *fallback; /* for what can be had if it fails */
};

static const struct section without_gl = {"mali", gp_describe_without_gl};

static const struct section sections[] = {
	{"system", gp_describe_system},
	{"gl", gp_describe_gl, &without_gl},
	{"contexts", gp_describe_routes},
	{"drm", gp_describe_drm},
	{"opencl", gp_describe_opencl},
};

static _Noreturn void describe_to(
	int out, const struct section *section, const char *node) {
	/* What a driver prints must not end up inside our output. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	alarm(PATIENCE_S);
	struct json_object *part = json_object_new_object();
	section->describe(part, node);
	fflush(stdout);
	_exit(json_object_to_fd(out, part, JSON_C_TO_STRING_PLAIN) != 0);
}

static void explain_failure(struct json_object *object, int status) {
	if (!WIFSIGNALED(status)) {
		gp_set_status(object, false, "a driver exited with status %d",
			WEXITSTATUS(status));
	} else if (WTERMSIG(status) == SIGALRM) {
		gp_set_status(object, false,
			"a driver did not answer in %d seconds", PATIENCE_S);
	} else {
		gp_set_status(object, false, "a driver crashed: %s",
			strsignal(WTERMSIG(status)));
	}
}

/*
 * Each section has a process of its own. People run this when a driver is
 * broken, and GL and OpenCL drivers built on different LLVMs abort when they
 * meet.
 */
static void add_section(struct json_object *root, const struct section *section,
	const char *node) {
	int ends[2];
	pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
	if (child < 0) {
		gp_set_status(gp_json_add_object(root, section->key), false,
			"cannot start a process: %s", strerror(errno));
		return;
	}
	if (child == 0) {
		describe_to(ends[1], section, node);
	}
	close(ends[1]);
	struct json_object *part = json_object_from_fd(ends[0]);
	close(ends[0]);
	int status = 0;
	waitpid(child, &status, 0);
	if (!part) {
		explain_failure(gp_json_add_object(root, section->key), status);
		if (section->fallback) {
			add_section(root, section->fallback, node);
		}
		return;
	}
	json_object_object_foreach (part, key, value) {
		json_object_object_add(root, key, json_object_get(value));
	}
	json_object_put(part);
}

struct json_object *gp_describe_machine(const char *node) {
	fflush(stdout);
	struct json_object *root = json_object_new_object();
	gp_json_set_text(root, "gpuprof_version", GP_VERSION);
	for (size_t i = 0; i < GP_LENGTH(sections); i++) {
		add_section(root, &sections[i], node);
	}
	return root;
}

const char *gp_description_gl_failure(struct json_object *description) {
	struct json_object *gl = json_object_object_get(description, "gl");
	return json_object_get_boolean(json_object_object_get(gl, "available"))
		? NULL
		: json_object_get_string(json_object_object_get(gl, "status"));
}
