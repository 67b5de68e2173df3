#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/amd/monitor_kit.h"
#include "tests/games/window.h"

void monitor_select(GLuint monitor, const char *counter) {
	size_t length = strcspn(counter, ".");
	GLuint id = strtoul(counter + length + 1, NULL, 10);
	GLint count = 0;
	glGetPerfMonitorGroupsAMD(&count, 0, NULL);
	/* Mesa's ids are the indices. */
	for (GLint group = 0; group < count; group++) {
		char name[64] = "";
		glGetPerfMonitorGroupStringAMD(
			group, sizeof(name) - 1, NULL, name);
		if (strlen(name) == length &&
			strncmp(name, counter, length) == 0) {
			glSelectPerfMonitorCountersAMD(
				monitor, GL_TRUE, group, 1, &id);
			return;
		}
	}
	require(false, "finding a group");
}

bool monitor_is_ready(GLuint monitor) {
	GLuint ready = 0;
	glGetPerfMonitorCounterDataAMD(monitor, GL_PERFMON_RESULT_AVAILABLE_AMD,
		sizeof(ready), &ready, NULL);
	return ready;
}
