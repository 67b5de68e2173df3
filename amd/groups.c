#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "amd/groups.h"
#include "counters/name.h"
#include "counters/util/array.h"

#define DIGITS "0123456789"

/*
 * The SQ groups are one block with a mask of shader stages. The mask also
 * gates the blocks in the first row, which would count one stage alone if
 * they shared a monitor with SQ_PS.
 */
static const char stage_modes[][7][6] = {
	{"SQ", "TA", "TD", "TCP", "GL1A", "GL1C", "UTCL1"},
	{"SQ_ES"},
	{"SQ_GS"},
	{"SQ_VS"},
	{"SQ_PS"},
	{"SQ_LS"},
	{"SQ_HS"},
	{"SQ_CS"},
};

struct gp_value gp_monitor_value(GLenum type, const GLuint *words) {
	if (type == GL_UNSIGNED_INT64_AMD) {
		uint64_t count;
		memcpy(&count, words, sizeof(count));
		return gp_value_count(count);
	}
	if (type == GL_UNSIGNED_INT) {
		return gp_value_count(words[0]);
	}
	GLfloat real;
	memcpy(&real, words, sizeof(real));
	return gp_value_real(real);
}

bool gp_monitor_api_init(struct gp_monitor_api *api, const struct gp_gl *gl) {
	if (!gp_gl_has_extension(gl, "GL_AMD_performance_monitor")) {
		return false;
	}
	*api = (struct gp_monitor_api){
		GP_GL_FUNCTION(gl, glGetPerfMonitorGroupsAMD),
		GP_GL_FUNCTION(gl, glGetPerfMonitorCountersAMD),
		GP_GL_FUNCTION(gl, glGetPerfMonitorGroupStringAMD),
		GP_GL_FUNCTION(gl, glGetPerfMonitorCounterStringAMD),
		GP_GL_FUNCTION(gl, glGetPerfMonitorCounterInfoAMD),
		GP_GL_FUNCTION(gl, glGenPerfMonitorsAMD),
		GP_GL_FUNCTION(gl, glDeletePerfMonitorsAMD),
		GP_GL_FUNCTION(gl, glSelectPerfMonitorCountersAMD),
		GP_GL_FUNCTION(gl, glBeginPerfMonitorAMD),
		GP_GL_FUNCTION(gl, glEndPerfMonitorAMD),
		GP_GL_FUNCTION(gl, glGetPerfMonitorCounterDataAMD),
	};
	return api->get_groups && api->get_counters && api->get_group_string &&
		api->get_counter_string && api->get_counter_info && api->gen &&
		api->delete_monitors && api->select && api->begin && api->end &&
		api->get_data;
}

bool gp_monitor_counter_init(struct gp_monitor_counter *counter,
	const struct gp_monitor_api *api, GLuint group_id, GLuint id) {
	GLenum type = GL_NONE;
	api->get_counter_info(group_id, id, GL_COUNTER_TYPE_AMD, &type);
	*counter = (struct gp_monitor_counter){group_id, id, type};
	if (type != GL_UNSIGNED_INT && type != GL_UNSIGNED_INT64_AMD &&
		type != GL_FLOAT && type != GL_PERCENTAGE_AMD) {
		return false;
	}
	_Alignas(uint64_t) GLuint range[4] = {0};
	api->get_counter_info(group_id, id, GL_COUNTER_RANGE_AMD, range);
	struct gp_value least = gp_monitor_value(type, range);
	struct gp_value most =
		gp_monitor_value(type, range + gp_monitor_value_words(type));
	if (gp_value_to_double(least) < gp_value_to_double(most)) {
		counter->least = least;
		counter->most = most;
	}
	return true;
}

bool gp_monitor_has_result(const struct gp_monitor_api *api, GLuint monitor) {
	GLuint available = 0;
	api->get_data(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD,
		sizeof(available), &available, NULL);
	return available != 0;
}

static bool is_digit(char c) {
	return c >= '0' && c <= '9';
}

static bool is_alphanumeric(char c) {
	return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

void gp_safe_name(char *safe, size_t size, const char *name) {
	size_t length = 0;
	bool gap = false;
	for (; *name != '\0' && length + gap + 1 < size; name++) {
		if (!is_alphanumeric(*name)) {
			gap = length > 0;
			continue;
		}
		if (gap) {
			safe[length++] = '_';
		}
		safe[length++] = *name;
		gap = false;
	}
	safe[length] = '\0';
}

bool gp_groups_init(struct gp_groups *groups, const struct gp_gl *gl) {
	*groups = (struct gp_groups){
		.intel = strcmp(gl->driver.name, "iris") == 0,
	};
	return gp_monitor_api_init(&groups->api, gl);
}

void gp_groups_finish(struct gp_groups *groups) {
	for (size_t i = 0; i < groups->count; i++) {
		free(groups->all[i].counter_ids);
	}
	free(groups->all);
}

struct gp_group *gp_groups_find(
	const struct gp_groups *groups, const char *name) {
	for (size_t i = 0; i < groups->count; i++) {
		if (gp_name_equals(groups->all[i].name, name)) {
			return &groups->all[i];
		}
	}
	return NULL;
}

bool gp_group_is_of(const struct gp_group *group, const char *block) {
	size_t length = strlen(block);
	if (strncmp(group->name, block, length) != 0) {
		return false;
	}
	const char *instance = group->name + length;
	return instance[strspn(instance, DIGITS)] == '\0';
}

/* Names the group that will be the next in `groups`. */
static void name_group(const struct gp_groups *groups, struct gp_group *group) {
	/* Mesa does not terminate a name that fills the buffer. */
	char given[GP_DRIVER_NAME_SIZE] = "";
	groups->api.get_group_string(group->id, sizeof(given) - 1, NULL, given);
	char safe[GP_GROUP_NAME_MAX - 12];
	gp_safe_name(safe, sizeof(safe), given);

	const char *stem = safe[0] != '\0' ? safe : "group";
	const char *lead = is_digit(stem[0]) ? "_" : "";
	snprintf(group->name, sizeof(group->name), "%s%s", lead, stem);
	for (unsigned n = 2; gp_groups_find(groups, group->name); n++) {
		snprintf(group->name, sizeof(group->name), "%s%s_%u", lead,
			stem, n);
	}
}

static void add_group(struct gp_groups *groups, GLuint id) {
	GLint count = 0, slots = 0;
	groups->api.get_counters(id, &count, &slots, 0, NULL);
	struct gp_group group = {
		.id = id,
		.slots = slots > 0 ? (size_t)slots : 0,
		.counter_count = count > 0 ? (size_t)count : 0,
	};
	name_group(groups, &group);
	groups->all[groups->count++] = group;
}

static unsigned stage_mode(const struct gp_group *group) {
	for (unsigned row = 0; row < GP_LENGTH(stage_modes); row++) {
		for (size_t i = 0; i < GP_LENGTH(stage_modes[row]); i++) {
			if (gp_group_is_of(group, stage_modes[row][i])) {
				return row + 1;
			}
		}
	}
	return 0;
}

void gp_groups_load(struct gp_groups *groups) {
	if (groups->loaded) {
		return;
	}
	groups->loaded = true;
	GLint count = 0;
	groups->api.get_groups(&count, 0, NULL);
	if (count <= 0) {
		return;
	}
	GLuint *ids = calloc((size_t)count, sizeof(*ids));
	groups->all = calloc((size_t)count, sizeof(*groups->all));
	if (ids && groups->all) {
		groups->api.get_groups(&(GLint){0}, count, ids);
		for (GLint i = 0; i < count; i++) {
			add_group(groups, ids[i]);
		}
	}
	free(ids);

	groups->radeon = gp_groups_find(groups, "GPIN") != NULL;
	for (unsigned i = 0; i < groups->count; i++) {
		if (groups->radeon) {
			groups->all[i].mode = stage_mode(&groups->all[i]);
		} else if (groups->intel) {
			groups->all[i].mode = i + 1;
		}
	}
}

bool gp_group_counter(const struct gp_groups *groups, struct gp_group *group,
	size_t index, struct gp_monitor_counter *counter) {
	if (index >= group->counter_count) {
		return false;
	}
	if (!group->counter_ids) {
		group->counter_ids =
			calloc(group->counter_count, sizeof(GLuint));
		if (!group->counter_ids) {
			return false;
		}
		groups->api.get_counters(group->id, &(GLint){0}, &(GLint){0},
			(GLsizei)group->counter_count, group->counter_ids);
	}
	return gp_monitor_counter_init(
		counter, &groups->api, group->id, group->counter_ids[index]);
}
