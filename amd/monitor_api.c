#include "amd/monitor_api.h"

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
