#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/doctor/child.h"
#include "cli/doctor/workload.h"
#include "counters/util/array.h"

#define LOG_FILE "log.csv"
#define SIDECAR_FILE "log.json"
#define OWN_SETTINGS 4

struct job {
	const char *workload;
	const char *counters; /* NULL: no shim */
	bool synced;
};

static void add_message(const struct gp_runner *runner, const char *text) {
	struct json_object *message = gp_json_text(text);
	for (size_t i = 0; i < json_object_array_length(runner->messages);
		i++) {
		if (json_object_equal(message,
			    json_object_array_get_idx(runner->messages, i))) {
			json_object_put(message);
			return;
		}
	}
	json_object_array_add(runner->messages, message);
}

static void clear_folder(const struct gp_runner *runner) {
	static const char *const names[] = {LOG_FILE, SIDECAR_FILE,
		GP_WORKLOAD_MESSAGES, GP_WORKLOAD_RESULT};
	for (size_t i = 0; i < GP_LENGTH(names); i++) {
		char *path =
			gp_format("%s/%s", runner->launch->folder, names[i]);
		unlink(path);
		free(path);
	}
}

static FILE *open_file(const struct gp_runner *runner, const char *name) {
	char *path = gp_format("%s/%s", runner->launch->folder, name);
	FILE *file = fopen(path, "re");
	free(path);
	return file;
}

static void take_messages(const struct gp_runner *runner) {
	FILE *file = open_file(runner, GP_WORKLOAD_MESSAGES);
	if (!file) {
		return;
	}
	char line[1024];
	while (fgets(line, sizeof(line), file)) {
		line[strcspn(line, "\n")] = '\0';
		add_message(runner, line);
	}
	fclose(file);
}

/* The user's own are meant for games; only the choice of sensors is kept. */
static char **make_settings(
	const struct gp_runner *runner, const struct job *job) {
	size_t room = OWN_SETTINGS, count = 0;
	for (char **entry = environ; *entry; entry++) {
		room++;
	}
	char **settings = gp_alloc(room, sizeof(*settings));
	for (char **entry = environ; *entry; entry++) {
		if (strstr(*entry, "GPUPROF_") == *entry &&
			strstr(*entry, "GPUPROF_DEVICE=") != *entry) {
			settings[count++] = gp_format(
				"%.*s", (int)strcspn(*entry, "="), *entry);
		}
	}
	if (job->counters) {
		settings[count++] = gp_format(
			"GPUPROF_OUTPUT=%s/" LOG_FILE, runner->launch->folder);
		settings[count++] =
			gp_format("GPUPROF_COUNTERS=%s", job->counters);
		settings[count] = gp_format("GPUPROF_SYNC=%d", job->synced);
	} else {
		const char *others = getenv("LD_PRELOAD");
		settings[count] =
			gp_format("LD_PRELOAD=%s", others ? others : "");
	}
	return settings;
}

static void free_list(char **list) {
	for (size_t i = 0; list[i]; i++) {
		free(list[i]);
	}
	free(list);
}

static void report_signal(const struct gp_runner *runner, int number) {
	if (number == SIGINT || number == SIGTERM || number == SIGHUP ||
		number == SIGQUIT) {
		/* It was meant for us too. */
		gp_launch_finish(runner->launch);
		signal(number, SIG_DFL);
		raise(number);
		_exit(128 + number);
	}
	char *text = gp_format("the workload ended: %s",
		number == SIGALRM ? "it took too long" : strsignal(number));
	add_message(runner, text);
	free(text);
}

/* Whether it ended well. */
static bool run_job(const struct gp_runner *runner, const struct job *job) {
	clear_folder(runner);
	char **argv = gp_alloc(4, sizeof(*argv));
	argv[0] = gp_format("/proc/self/exe");
	argv[1] = gp_format("doctor");
	argv[2] = gp_format("--" GP_WORKLOAD_OPTION "=%s %zu %s", job->workload,
		runner->route, runner->launch->folder);
	char **settings = make_settings(runner, job);
	int status = gp_launch_run(runner->launch, argv, settings);
	free_list(settings);
	free_list(argv);
	take_messages(runner);
	if (WIFSIGNALED(status)) {
		report_signal(runner, WTERMSIG(status));
	}
	return status == 0;
}

static struct gp_capture *log_job(
	const struct gp_runner *runner, struct job job) {
	bool ended_well = run_job(runner, &job);
	FILE *file = open_file(runner, LOG_FILE);
	if (!file) {
		return NULL;
	}
	struct gp_capture *log =
		ended_well ? gp_capture_read(file, "the workload's log") : NULL;
	fclose(file);
	return log;
}

struct gp_capture *gp_runner_log_schedule(
	const struct gp_runner *runner, const char *counters, bool synced) {
	return log_job(runner,
		(struct job){.workload = GP_WORKLOAD_SCHEDULE,
			.counters = counters,
			.synced = synced});
}

struct gp_capture *gp_runner_log_vulkan(
	struct gp_runner runner, const char *node, struct gp_status *absence) {
	struct stat about;
	bool has_node = node && stat(node, &about) == 0;
	runner.route = has_node ? minor(about.st_rdev) + 1 : 0;
	struct gp_capture *log = log_job(&runner,
		(struct job){
			.workload = GP_WORKLOAD_VULKAN, .counters = "light"});
	*absence = (struct gp_status){0};
	FILE *file = open_file(&runner, GP_WORKLOAD_RESULT);
	if (file) {
		size_t length = fread(
			absence->text, 1, sizeof(absence->text) - 1, file);
		absence->text[length] = '\0';
		fclose(file);
	}
	return log;
}

double gp_runner_race(const struct gp_runner *runner, const char *counters) {
	bool ended_well =
		run_job(runner, &(struct job){GP_WORKLOAD_RACE, counters});
	FILE *file = open_file(runner, GP_WORKLOAD_RESULT);
	if (!file) {
		return NAN;
	}
	char line[64];
	bool answered = ended_well && fgets(line, sizeof(line), file);
	fclose(file);
	return answered ? strtod(line, NULL) : NAN;
}
