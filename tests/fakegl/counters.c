/* The groups and counters of GL_AMD_performance_monitor. */
#include <stdio.h>
#include <string.h>

#include "counters/util/array.h"
#include "tests/fakegl/fake.h"

#define UINT32 GL_UNSIGNED_INT
#define UINT64 GL_UNSIGNED_INT64_AMD
#define TEN "long name "
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN

static const struct fake_counter core[] = {
	{900, "ALU instructions", UINT64, (UINT64_C(1) << 63) + 1, 2},
	{30, "% Shaders Busy", GL_PERCENTAGE_AMD, 0, 10},
	{500, "Texels / cycle", GL_FLOAT, 0, 1},
	{7, "cache-misses", UINT32, 4000000000, 3, UINT32_MAX},
	{8, "Overflowing", UINT32, 0, 100, 500},
};

static const struct fake_counter odd[] = {
	{0, "", UINT32, 0, 1},
	{1, "42", UINT32, 0, 2},
	{2, "same name", UINT32, 0, 3},
	{3, "Same-Name", UINT32, 0, 4},
	{4, "temp\xe9rature,\n\"hot\"", UINT32, 0, 5},
	{5, HUNDRED HUNDRED HUNDRED, UINT32, 0, 6},
	{6, "of no known type", GL_HALF_FLOAT, 0, 7},
};

/* As in nouveau, whose counters may each take several slots. */
static const struct fake_counter greedy[] = {
	{0, "a", UINT32, 0, 1, 0, 2},
	{1, "b", UINT32, 0, 2, 0, 2},
	{2, "c", UINT32, 0, 3, 0, 2},
	{3, "too big", UINT32, 0, 4, 0, 5},
};

static const struct fake_counter gpin[] = {
	{0, "GPIN_000", UINT32, 0},
	{1, "GPIN_001", UINT32, 80},
	{2, "GPIN_002", UINT32, 16},
	{3, "GPIN_003", UINT32, 1},
	{4, "GPIN_004", UINT32, 4},
};

static const struct fake_group usual_groups[] = {
	{70, "Shader Core (SP)", 4, GP_LENGTH(core), core},
	{5, "3D pipe, \"raw\"", 8, GP_LENGTH(odd), odd},
	{6, "3d.pipe.raw", 1, 1, greedy + 2},
	{9, "Greedy", 4, GP_LENGTH(greedy), greedy},
	{0},
};

static const struct fake_group radeon_groups[] = {
	{0, "CPF", 2, 40},
	{1, "GL2C", 4, 235},
	{2, "SQ", 16, 509},
	{3, "GPIN", 5, GP_LENGTH(gpin), gpin},
	{0},
};

static const struct fake_group *groups(void) {
	fake_expect(!fake_setting("FAKEGL_NO_ENUMERATION", 0),
		"the counters were enumerated");
	return fake_is_driver("radeon") ? radeon_groups : usual_groups;
}

const struct fake_group *fake_group(GLuint id) {
	for (const struct fake_group *group = groups(); group->name; group++) {
		if (group->id == id) {
			return group;
		}
	}
	fake_error(GL_INVALID_VALUE);
	return NULL;
}

static struct fake_counter counter_at(const struct fake_group *group, int i) {
	if (group->counters) {
		return group->counters[i];
	}
	uint64_t step = (i + UINT64_C(1)) * fake_setting("FAKEGL_SCALE", 1);
	return (struct fake_counter){i, NULL, UINT64, 0, step};
}

bool fake_counter(GLuint group_id, GLuint id, struct fake_counter *counter) {
	const struct fake_group *group = fake_group(group_id);
	for (int i = 0; group && i < group->count; i++) {
		*counter = counter_at(group, i);
		if (counter->id == id) {
			return true;
		}
	}
	fake_error(GL_INVALID_VALUE);
	return false;
}

size_t fake_put_value(GLuint *out, GLenum type, uint64_t value) {
	if (type == UINT64) {
		memcpy(out, &value, sizeof(value));
		return 2;
	}
	if (type == UINT32) {
		*out = value;
	} else {
		memcpy(out, &(GLfloat){(GLfloat)value / 8}, sizeof(GLfloat));
	}
	return 1;
}

void glGetPerfMonitorGroupsAMD(GLint *count, GLsizei size, GLuint *ids) {
	int i = 0;
	for (; groups()[i].name; i++) {
		if (i < size) {
			ids[i] = groups()[i].id;
		}
	}
	*count = i;
}

void glGetPerfMonitorCountersAMD(
	GLuint id, GLint *count, GLint *slots, GLsizei size, GLuint *ids) {
	const struct fake_group *group = fake_group(id);
	if (group) {
		*count = group->count;
		*slots = group->slots;
		for (int i = 0; i < size && i < group->count; i++) {
			ids[i] = counter_at(group, i).id;
		}
	}
}

/* As Mesa does, this leaves a name that fills the buffer unterminated. */
static void put_name(
	const char *name, GLsizei size, GLsizei *length, GLchar *out) {
	if (length) {
		*length = (GLsizei)(size ? strnlen(name, size) : strlen(name));
	}
	if (out) {
		strncpy(out, name, size);
	}
}

void glGetPerfMonitorGroupStringAMD(
	GLuint id, GLsizei size, GLsizei *length, GLchar *out) {
	const struct fake_group *group = fake_group(id);
	if (group) {
		put_name(group->name, size, length, out);
	}
}

void glGetPerfMonitorCounterStringAMD(
	GLuint group, GLuint id, GLsizei size, GLsizei *length, GLchar *out) {
	struct fake_counter counter;
	if (fake_counter(group, id, &counter)) {
		char numbered[64];
		snprintf(numbered, sizeof(numbered), "%s_%04u",
			fake_group(group)->name, id);
		put_name(counter.name ?: numbered, size, length, out);
	}
}

void glGetPerfMonitorCounterInfoAMD(
	GLuint group, GLuint id, GLenum what, void *data) {
	struct fake_counter counter;
	GLuint *out = data;
	if (!fake_counter(group, id, &counter)) {
		return;
	}
	if (what == GL_COUNTER_TYPE_AMD) {
		*out = counter.type;
		return;
	}
	bool percentage = counter.type == GL_PERCENTAGE_AMD;
	out += fake_put_value(out, counter.type, 0);
	fake_put_value(out, counter.type, percentage ? 100 * 8 : counter.most);
}
