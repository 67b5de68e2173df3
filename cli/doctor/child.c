#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/doctor/child.h"
#include "cli/doctor/tables.h"

#define LOG_FILE "log.csv"
#define SIDECAR_FILE "log.json"
#define OWN_SETTINGS 4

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

/* Only plain files: a link there may lead to the shim. */
static void clear_folder(const struct gp_runner *runner) {
	DIR *folder = opendir(runner->launch->folder);
	if (!folder) {
		return;
	}
	for (struct dirent *entry = readdir(folder); entry;
		entry = readdir(folder)) {
		struct stat about;
		int fd = dirfd(folder);
		if (fstatat(fd, entry->d_name, &about, AT_SYMLINK_NOFOLLOW) ==
				0 &&
			S_ISREG(about.st_mode)) {
			unlinkat(fd, entry->d_name, 0);
		}
	}
	closedir(folder);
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
	const struct gp_runner *runner, const struct gp_job *job) {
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
		if (job->mode != GP_MODE_PLAIN) {
			settings[count] = gp_format("GPUPROF_%s=1",
				job->mode == GP_MODE_SYNCED ? "SYNC"
							    : "PASSES");
		}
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
static bool run_job(struct gp_runner *runner, const char *workload,
	const struct gp_job *job) {
	clear_folder(runner);
	char **argv = gp_alloc(4, sizeof(*argv));
	argv[0] = gp_format("/proc/self/exe");
	argv[1] = gp_format("doctor");
	argv[2] = gp_format("--" GP_WORKLOAD_OPTION "=%s %s %ld %s", workload,
		gp_api_name(job->api), runner->places[job->api],
		runner->launch->folder);
	char **settings = make_settings(runner, job);
	int status = gp_launch_run(runner->launch, argv, settings);
	free_list(settings);
	free_list(argv);
	take_messages(runner);
	if (WIFSIGNALED(status)) {
		report_signal(runner, WTERMSIG(status));
	}
	gp_progress_update(&runner->progress, ++runner->jobs_done);
	return status == 0;
}

/* The file's first line, or an empty one. */
static void read_line(const struct gp_runner *runner, const char *name,
	char *line, int size) {
	FILE *file = open_file(runner, name);
	if (!file || !fgets(line, size, file)) {
		line[0] = '\0';
	}
	if (file) {
		fclose(file);
	}
}

struct gp_trial gp_runner_log(struct gp_runner *runner, struct gp_job job) {
	bool ended_well = run_job(runner, GP_WORKLOAD_SCHEDULE, &job);
	char *log = gp_format("%s/" LOG_FILE, runner->launch->folder);
	char *sidecar = gp_format("%s/" SIDECAR_FILE, runner->launch->folder);
	struct gp_trial trial = {.sidecar = json_object_from_file(sidecar)};
	if (ended_well && access(log, F_OK) == 0) {
		trial.log = gp_capture_open(log);
	}
	if (trial.log) {
		gp_add_table_columns(trial.log, job.api, job.mode);
	}
	read_line(runner, GP_WORKLOAD_ABSENCE, trial.absence.text,
		sizeof(trial.absence.text));
	free(sidecar);
	free(log);
	return trial;
}

void gp_trial_finish(struct gp_trial *trial) {
	gp_capture_destroy(trial->log);
	json_object_put(trial->sidecar);
}

bool gp_runner_race(
	struct gp_runner *runner, struct gp_job job, struct gp_race *race) {
	bool ended_well = run_job(runner, GP_WORKLOAD_RACE, &job);
	char line[64], *rest = NULL;
	read_line(runner, GP_WORKLOAD_RESULT, line, sizeof(line));
	race->frame_ms = strtod(line, &rest);
	race->overlap_percent = strtod(rest, NULL);
	return ended_well && rest != line;
}
