#include <criterion/criterion.h>
#include <json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/kernel/machine.h"

/* Half of the last of a cell's three decimals. */
#define TOLERANCE 0.00051

void put_bytes(const char *path, const void *bytes, size_t size) {
	scratch();
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		mkdir(format("%.*s", (int)(slash - path), path), 0700);
	}
	FILE *file = fopen(path, "we");
	cr_assert(file, "cannot write %s", path);
	fwrite(bytes, 1, size, file);
	fclose(file);
}

void put(const char *path, const char *text) {
	put_bytes(path, text, strlen(text));
}

void put_all(const char *folder, const char *const *pairs) {
	for (; pairs[0]; pairs += 2) {
		put(format("%s/%s", folder, pairs[0]), pairs[1]);
	}
}

const char *add_gpu(int index, const char *driver, const char *pci_address) {
	const char *device =
		format("sys/class/drm/renderD%d/device", 128 + index);
	put(format("%s/uevent", device),
		format("DRIVER=%s\n%s=%s\n", driver,
			pci_address ? "PCI_SLOT_NAME" : "OF_NAME",
			pci_address ? pci_address : "gpu"));
	put(format("%s/drm/card%d/dev", device, index),
		format("226:%d\n", index));
	return device;
}

void at_frame(int frame, const char *command) {
	scratch();
	FILE *script = fopen("script", "ae");
	cr_assert(script);
	fprintf(script, "%d %s\n", frame, command);
	fclose(script);
}

void put_at_frame(int frame, const char *path, const char *text) {
	static int serial;
	const char *staged = format("staged/%d", serial++);
	put(staged, text);
	at_frame(frame, format("move %s %s", staged, path));
}

static const char *variable(const char *name, const char *value) {
	return value ? format("%s=%s", name, value) : name;
}

struct outcome play(struct play play) {
	struct run game = run_profiled((struct launch){
		.argv = LIST(SCRIPTED, "glx",
			format("%d", play.frames ? play.frames : 1),
			format("%d", play.pause_ms),
			format("%d", play.windows ? play.windows : 1)),
		.env = LIST(variable("force_gl_renderer", play.renderer),
			variable("force_gl_vendor", play.vendor),
			variable("GPUPROF_COUNTERS", play.counters),

			"LD_LIBRARY_PATH=" KERNEL_TESTS, play.variable),
		.preload = STEADY_CLOCK ":" KERNEL_TESTS "/libfakekernel.so",
	});
	const char *messages = strstr(game.err, "gpuprof: ");
	return (struct outcome){table_read("log.csv"), messages ? messages : "",
		atoi(game.out)};
}

const char *source_status(const char *name) {
	json_object *sources = json_object_object_get(
		json_object_from_file("log.json"), "sources");
	cr_assert(sources);
	for (size_t i = 0; i < json_object_array_length(sources); i++) {
		json_object *source = json_object_array_get_idx(sources, i);
		json_object *its_name = json_object_object_get(source, "name");
		if (strcmp(json_object_get_string(its_name), name) == 0) {
			return json_object_get_string(
				json_object_object_get(source, "status"));
		}
	}
	cr_assert_fail("the sidecar has no source %s", name);
	return NULL;
}

void expect_cell(
	const struct table *log, int frame, const char *column, double value) {
	double found = table_number(log, frame - 1, column);
	cr_expect(isnan(value) ? isnan(found) : fabs(found - value) < TOLERANCE,
		"%s of frame %d is %f, not %f", column, frame, found, value);
}

void expect_where_filled(const struct table *log, int first, int last,
	const char *column, double value) {
	int filled = 0;
	for (int frame = first; frame <= last; frame++) {
		if (!isnan(table_number(log, frame - 1, column))) {
			expect_cell(log, frame, column, value);
			filled++;
		}
	}
	cr_expect(filled > 0, "%s is empty from frame %d to %d", column, first,
		last);
}

void expect_text(const char *text, const char *part) {
	cr_expect(strstr(text, part), "'%s' is not in: %s", part, text);
}
