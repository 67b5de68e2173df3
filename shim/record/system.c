#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "counters/util/fd.h"
#include "shim/record/system.h"

/* Each line that is wanted stands near the top of its file. */
#define READ_BYTES 2048

/* Unless `value` is known, takes what follows `key` at the start of a line. */
static void read_value(
	char value[GP_SYSTEM_TEXT_MAX], const char *path, const char *key) {
	struct gp_fd file;
	if (value[0] != '\0' ||
		!gp_fd_adopt(&file, open(path, O_RDONLY | O_CLOEXEC))) {
		return;
	}
	char text[READ_BYTES + 1] = "";
	ssize_t length = read(file.number, text, READ_BYTES);
	gp_fd_close(&file);
	for (char *rest = length > 0 ? text : NULL; rest;) {
		const char *line = strsep(&rest, "\n");
		if (strncmp(line, key, strlen(key)) == 0) {
			line += strlen(key);
			line += strspn(line, " \t:=\"");
			snprintf(value, GP_SYSTEM_TEXT_MAX, "%.*s",
				(int)strcspn(line, "\""), line);
			return;
		}
	}
}

void gp_system_read(struct gp_system *system) {
	*system = (struct gp_system){0};
	read_value(system->cpu, "/proc/cpuinfo", "model name");
	/* A 64-bit Arm kernel names no CPU, but it names the computer. */
	read_value(system->cpu, "/proc/device-tree/model", "");
	/* Steam's container and Flatpak show the real system here. */
	read_value(system->name, "/run/host/os-release", "PRETTY_NAME");
	read_value(system->name, "/etc/os-release", "PRETTY_NAME");
	read_value(system->kernel, "/proc/sys/kernel/osrelease", "");
	char ram_kib[GP_SYSTEM_TEXT_MAX] = "";
	read_value(ram_kib, "/proc/meminfo", "MemTotal");
	system->ram_bytes = strtoull(ram_kib, NULL, 10) * 1024;
}
