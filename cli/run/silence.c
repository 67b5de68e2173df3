#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/run/silence.h"
#include "counters/util/log.h"

static bool has_loader(int fd, const ElfW(Ehdr) * header) {
	ElfW(Phdr) segment;
	for (size_t i = 0; i < header->e_phnum; i++) {
		off_t offset = (off_t)(header->e_phoff + i * sizeof(segment));
		if (pread(fd, &segment, sizeof(segment), offset) !=
				sizeof(segment) ||
			segment.p_type == PT_INTERP) {
			return true;
		}
	}
	return false;
}

/* What about this program's file keeps the shim out, or NULL. */
static const char *obstacle_in(const char *path) {
	struct stat status;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
		return NULL;
	}
	if ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
		(status.st_mode & S_ISGID && status.st_gid != getgid())) {
		return "is setuid or setgid, so the loader takes no preload";
	}
	const char *obstacle = NULL;
	ElfW(Ehdr) header;
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (pread(fd, &header, sizeof(header), 0) == sizeof(header) &&
		memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
		if (header.e_ident[EI_CLASS] == ELFCLASS32 &&
			sizeof(void *) > 4) {
			obstacle =
				"is a 32-bit program, and needs a 32-bit libgpuprof.so";
		} else if (!has_loader(fd, &header)) {
			obstacle =
				"is linked statically, so it takes no preload";
		}
	}
	close(fd);
	return obstacle;
}

static const char *obstacle_in_command(const char *program) {
	if (strchr(program, '/') || !getenv("PATH")) {
		return obstacle_in(program);
	}
	char *folders = gp_format("%s", getenv("PATH"));
	const char *obstacle = NULL;
	for (char *rest = folders; rest;) {
		char *path = gp_format("%s/%s", strsep(&rest, ":"), program);
		if (access(path, X_OK) == 0) {
			obstacle = obstacle_in(path);
			rest = NULL;
		}
		free(path);
	}
	free(folders);
	return obstacle;
}

void gp_clue_look_at(struct gp_clue *clue,
	const struct gp_process_info *process, bool left_running) {
	struct gp_libraries loaded = gp_process_libraries(process->pid);
	enum gp_clue_kind kind =
		left_running ? GP_CLUE_LEFT_RUNNING : GP_CLUE_NONE;
	if (loaded.gl || loaded.vulkan) {
		kind = loaded.shim ? GP_CLUE_NO_SWAP : GP_CLUE_NO_SHIM;
	}
	if (kind > clue->kind) {
		char *path = gp_format("/proc/%d/exe", (int)process->pid);
		*clue = (struct gp_clue){.kind = kind,
			.process = *process,
			/* Mesa's GL may load Vulkan too. */
			.api = loaded.gl ? "OpenGL" : "Vulkan",
			.obstacle = obstacle_in(path)};
		free(path);
	}
}

char *gp_describe_end(int status) {
	return WIFSIGNALED(status)
		? gp_format("was ended by signal %d (%s)", WTERMSIG(status),
			  strsignal(WTERMSIG(status)))
		: gp_format("exited with status %d", WEXITSTATUS(status));
}

/* NULL if nothing was seen. */
static char *describe_clue(const char *program, const struct gp_clue *clue) {
	const char *glob = getenv("GPUPROF_PROGRAM"),
		   *name = clue->process.name;
	const char *obstacle = obstacle_in_command(program);
	if (clue->kind == GP_CLUE_NO_SHIM) {
		return clue->obstacle
			? gp_format("%s %s", name, clue->obstacle)
			: gp_format(
				  "%s loaded %s without libgpuprof.so; a start script that replaces LD_PRELOAD, "
				  "or a sandbox that hides the library, does that",
				  name, clue->api);
	}
	if (glob && glob[0] != '\0') {
		return gp_format(
			"no program that draws matched GPUPROF_PROGRAM=%s",
			glob);
	}
	if (clue->kind == GP_CLUE_NO_SWAP) {
		return gp_format(
			"%s loaded %s, but was not seen to swap a frame", name,
			clue->api);
	}
	if (clue->kind == GP_CLUE_LEFT_RUNNING) {
		return gp_format(
			"it left %s (pid %d) in the background, and nothing there began to draw; "
			"a game that starts later is still logged, with no summary",
			name, (int)clue->process.pid);
	}
	return obstacle ? gp_format("it %s", obstacle) : NULL;
}

void gp_explain_silence(
	const char *program, int status, const struct gp_clue *clue) {
	char *seen = describe_clue(program, clue);
	if (status != 0) {
		char *end = gp_describe_end(status);
		gp_log("%s logged no frames: it %s", program, end);
		free(end);
		/* A game that failed early has not swapped either. */
		if (clue->kind > GP_CLUE_NO_SWAP) {
			gp_log("also, %s", seen);
		}
	} else {
		gp_log("%s logged no frames: %s", program,
			seen ? seen
			     : "nothing that it started was seen to load OpenGL or Vulkan. If the game did open, "
			       "a launcher dropped LD_PRELOAD, or handed over to a program that was already running");
	}
	free(seen);
}
