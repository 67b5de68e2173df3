/* The monitors of GL_AMD_performance_monitor. */
#include <string.h>

#include "counters/util/array.h"
#include "tests/fakegl/fake.h"

#define MAX_SELECTED 32

static struct monitor {
	const void *context;
	bool exists, begun, active, ended, unread;
	unsigned frame; /* of its End */
	uint64_t draws;
	size_t count;
	struct {
		const struct fake_group *group;
		struct fake_counter counter;
	} selected[MAX_SELECTED];
} monitors[64];

static struct monitor *find_monitor(GLuint name) {
	if (fake_is_lost()) {
		return NULL;
	}
	if (name >= GP_LENGTH(monitors) || !monitors[name].exists ||
		monitors[name].context != fake.context) {
		fake_error(GL_INVALID_VALUE);
		return NULL;
	}
	return &monitors[name];
}

void glGenPerfMonitorsAMD(GLsizei count, GLuint *names) {
	for (GLuint name = 1; count > 0 && !fake_is_lost(); name++) {
		fake_expect(name < GP_LENGTH(monitors), "monitors are leaking");
		if (!monitors[name].exists) {
			monitors[name] =
				(struct monitor){fake.context, .exists = true};
			names[--count] = name;
		}
	}
}

void glDeletePerfMonitorsAMD(GLsizei count, GLuint *names) {
	for (GLsizei i = 0; i < count; i++) {
		struct monitor *monitor = find_monitor(names[i]);
		if (monitor) {
			fake_expect(!monitor->active,
				"an active monitor was deleted");
			*monitor = (struct monitor){0};
		}
	}
}

void fake_delete_monitors_of(const void *context) {
	for (size_t i = 0; i < GP_LENGTH(monitors); i++) {
		if (monitors[i].context == context) {
			/* It makes Mesa use freed memory, without a crash. */
			fake_expect(!monitors[i].active,
				"a context ended with a monitor active");
			monitors[i] = (struct monitor){0};
		}
	}
}

void glSelectPerfMonitorCountersAMD(
	GLuint name, GLboolean enable, GLuint group, GLint count, GLuint *ids) {
	struct monitor *monitor = find_monitor(name);
	struct fake_counter counter;
	for (GLint i = 0;
		monitor && i < count && fake_counter(group, ids[i], &counter);
		i++) {
		fake_expect(enable && monitor->count < MAX_SELECTED,
			"such a selection is not modelled");
		monitor->selected[monitor->count].group = fake_group(group);
		monitor->selected[monitor->count++].counter = counter;
		monitor->ended = false;
	}
}

static bool fits_slots(const struct monitor *monitor) {
	for (size_t i = 0; i < monitor->count; i++) {
		const struct fake_group *group = monitor->selected[i].group;
		unsigned used = 0;
		for (size_t j = 0; j < monitor->count; j++) {
			if (monitor->selected[j].group == group) {
				used += monitor->selected[j].counter.cost ?: 1;
			}
		}
		if (used > (unsigned)group->slots) {
			return false;
		}
	}
	return true;
}

/*
 * Intel's hardware serves one group, until the last result of it is read, and
 * one context, until the monitors that it has begun are deleted.
 */
static bool is_hardware_free(const struct monitor *wanting) {
	for (size_t at = 0; at < GP_LENGTH(monitors); at++) {
		const struct monitor *other = &monitors[at];
		bool holds = other == wanting || other->unread;
		if (other->context != wanting->context) {
			if (other->begun && fake_is_driver("intel")) {
				return false;
			}
			continue;
		}
		if (other->active) {
			return false;
		}
		for (size_t i = 0;
			fake_is_driver("intel") && holds && i < other->count;
			i++) {
			if (other->selected[i].group !=
				wanting->selected[0].group) {
				return false;
			}
		}
	}
	return true;
}

void glBeginPerfMonitorAMD(GLuint name) {
	struct monitor *monitor = find_monitor(name);
	if (!monitor) {
		return;
	}
	if (!fits_slots(monitor) || !is_hardware_free(monitor)) {
		fake_error(GL_INVALID_OPERATION);
		return;
	}
	monitor->begun = monitor->active = true;
	monitor->ended = false;
	monitor->draws = fake.draws;
}

void glEndPerfMonitorAMD(GLuint name) {
	struct monitor *monitor = find_monitor(name);
	if (!monitor) {
		return;
	}
	if (!monitor->active) {
		fake_error(GL_INVALID_OPERATION);
		return;
	}
	monitor->active = false;
	monitor->ended = monitor->unread = fake.end_queued = true;
	monitor->frame = fake.frame;
	monitor->draws = fake.draws - monitor->draws;
}

static bool is_ready(const struct monitor *monitor) {
	bool constant = monitor->count > 0 &&
		strcmp(monitor->selected[0].group->name, "GPIN") == 0;
	return monitor->ended &&
		(constant || monitor->frame <= fake.finished_frame) &&
		monitor->frame != fake_setting("FAKEGL_SILENT_FRAME", 0);
}

/* The records start one further on in each frame. Returns their words. */
static size_t put_result(const struct monitor *monitor, GLuint *out) {
	size_t words = 0;
	for (size_t i = 0; i < monitor->count; i++) {
		size_t at = (i + monitor->frame) % monitor->count;
		const struct fake_counter *counter =
			&monitor->selected[at].counter;
		out[words++] = monitor->selected[at].group->id;
		out[words++] = counter->id;
		words += fake_put_value(&out[words], counter->type,
			counter->first + counter->step * monitor->draws);
	}
	if (monitor->frame == fake_setting("FAKEGL_STRANGE_FRAME", 0)) {
		out[1] = 12345;
	}
	return words -
		(monitor->frame == fake_setting("FAKEGL_SHORT_FRAME", 0));
}

void glGetPerfMonitorCounterDataAMD(
	GLuint name, GLenum what, GLsizei size, GLuint *data, GLint *written) {
	struct monitor *monitor = find_monitor(name);
	if (!monitor) {
		return;
	}
	GLuint result[4 * MAX_SELECTED];
	size_t bytes = sizeof(GLuint);
	if (what == GL_PERFMON_RESULT_AVAILABLE_AMD) {
		*data = is_ready(monitor);
	} else if (what == GL_PERFMON_RESULT_SIZE_AMD) {
		*data = put_result(monitor, result) * sizeof(GLuint);
	} else {
		bytes *= put_result(monitor, result);
		fake_expect(is_ready(monitor), "a monitor was waited for");
		fake_expect(
			bytes <= (size_t)size, "a result overran its buffer");
		memcpy(data, result, bytes);
		monitor->unread = false;
	}
	if (written) {
		*written = (GLint)bytes;
	}
}
