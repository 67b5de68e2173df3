#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/memory.h"
#include "cli/common/path.h"
#include "cli/common/process.h"
#include "cli/stacks/maps.h"
#include "counters/util/clock.h"

#define VDSO "[vdso]"
#define DELETED " (deleted)"

static bool begins(const char *text, const char *start) {
	return strncmp(text, start, strlen(start)) == 0;
}

static bool is_system_library(const char *path) {
	const char *name = basename(path);
	return strcmp(path, VDSO) == 0 ||
		((begins(path, "/lib") || strstr(path, "/usr/")) &&
			(begins(name, "lib") || begins(name, "ld-")));
}

/* Frees `path`. */
static int open_code(char *path) {
	int fd = gp_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC)
					  : -1;
	free(path);
	return fd;
}

/* A sandbox has its own files, and an update may have replaced the program. */
static int open_mapped_file(pid_t pid, const char *path) {
	char program[PATH_MAX] = "";
	char *link = gp_format("/proc/%d/exe", (int)pid);
	if (readlink(link, program, sizeof(program) - 1) > 0 &&
		strcmp(program, path) == 0) {
		return open_code(link);
	}
	free(link);
	int fd = open_code(gp_format("/proc/%d/root%s", (int)pid, path));
	return fd >= 0 ? fd : open_code(gp_format("%s", path));
}

/* A game may copy a new build over a library, and load that. */
static int64_t changed_ns(int fd) {
	struct stat file;
	return fstat(fd, &file) == 0
		? file.st_mtim.tv_sec * GP_NS_PER_S + file.st_mtim.tv_nsec
		: 0;
}

static struct gp_tree_module *find_module(pid_t pid, struct gp_tree *tree,
	const struct gp_mapping *mapping, const char *path, uint64_t inode) {
	const char *deleted = strstr(path, DELETED);
	char *name = gp_format("%.*s",
		(int)(deleted ? (size_t)(deleted - path) : strlen(path)), path);
	struct gp_tree_module *module = tree->modules;
	for (; module; module = module->next) {
		if (module->inode == inode && strcmp(module->path, name) == 0 &&
			module->changed_ns == changed_ns(module->fd)) {
			free(name);
			return module;
		}
	}
	module = gp_alloc(1, sizeof(*module));
	*module = (struct gp_tree_module){
		.path = name,
		.inode = inode,
		.is_system = is_system_library(name),
		.fd = -1,
		.next = tree->modules,
	};
	tree->modules = module;
	elf_version(EV_CURRENT);
	if (strcmp(path, VDSO) == 0) {
		size_t size = (size_t)(mapping->end - mapping->start);
		module->image = gp_alloc(size, 1);
		module->image_size = gp_process_copy(
			pid, mapping->start, module->image, size);
		module->elf = elf_memory(module->image, module->image_size);
	} else {
		module->fd = open_mapped_file(pid, path);
		module->changed_ns = changed_ns(module->fd);
		/* A mapping of a file that shrinks would raise SIGBUS. */
		module->elf = elf_begin(module->fd, ELF_C_READ, NULL);
	}
	if (elf_kind(module->elf) != ELF_K_ELF) {
		elf_end(module->elf);
		module->elf = NULL;
	}
	module->build_id = gp_build_id(module->elf);
	return module;
}

static bool is_file(const char *path) {
	return (path[0] == '/' && !begins(path, "/memfd:") &&
		       !begins(path, "/dev/zero")) ||
		strcmp(path, VDSO) == 0;
}

struct gp_maps gp_maps_read(pid_t pid, struct gp_tree *tree) {
	struct gp_maps maps = {0};
	char *line = gp_format("/proc/%d/maps", (int)pid);
	FILE *file = fopen(line, "re");
	size_t line_size = strlen(line);
	uint64_t base = 0, base_inode = 0, base_offset = 0;
	while (file && getline(&line, &line_size, file) > 0) {
		struct gp_mapping mapping = {0};
		uint64_t offset, inode;
		char access[5];
		int path = 0;
		line[strcspn(line, "\n")] = '\0';
		if (sscanf(line,
			    "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64
			    " %*s %" SCNu64 " %n",
			    &mapping.start, &mapping.end, access, &offset,
			    &inode, &path) != 5) {
			continue;
		}
		/* A small file's segments may all begin in its first page. */
		bool goes_on = inode == base_inode &&
			(offset > 0 ||
				(base_offset == 0 &&
					mapping.start - base <= 0x4000));
		if (inode != 0 && !goes_on) {
			base = mapping.start - offset;
			base_inode = inode;
		}
		base_offset = offset;
		if (access[2] != 'x') {
			continue;
		}
		if (is_file(line + path)) {
			mapping.base = inode != 0 ? base : mapping.start;
			mapping.module = find_module(
				pid, tree, &mapping, line + path, inode);
		}
		GP_PUSH(maps.list, maps.count, mapping);
	}
	if (file) {
		fclose(file);
	}
	free(line);
	return maps;
}

static int compare_address(const void *key, const void *item) {
	uint64_t address = *(const uint64_t *)key;
	const struct gp_mapping *mapping = item;
	return address < mapping->start ? -1 : address >= mapping->end;
}

const struct gp_mapping *gp_maps_find(
	const struct gp_maps *maps, uint64_t address) {
	return maps->count > 0 ? bsearch(&address, maps->list, maps->count,
					 sizeof(*maps->list), compare_address)
			       : NULL;
}

static bool has_files_of(const struct gp_maps *a, const struct gp_maps *b) {
	for (size_t i = 0; i < b->count; i++) {
		const struct gp_mapping *wanted = &b->list[i];
		const struct gp_mapping *found = gp_maps_find(a, wanted->start);
		if (wanted->module &&
			(!found || found->module != wanted->module ||
				found->base != wanted->base ||
				found->end != wanted->end)) {
			return false;
		}
	}
	return true;
}

bool gp_maps_have_same_files(const struct gp_maps *a, const struct gp_maps *b) {
	return has_files_of(a, b) && has_files_of(b, a);
}
