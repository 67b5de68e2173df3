#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/stacks/symbols.h"
#include "counters/util/log.h"

struct gp_symbol {
	uint64_t start, size;
	char *name;
	bool is_local;
};

char *gp_build_id(Elf *elf) {
	const void *bytes = NULL;
	ssize_t length = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;
	char *text = gp_format("%s", "");
	for (ssize_t i = 0; i < length && i < 64; i++) {
		gp_append(&text, "%02x", ((const uint8_t *)bytes)[i]);
	}
	return text;
}

/* Of a function's several names, the one that a programmer writes is first. */
static int compare_symbols(const void *left, const void *right) {
	const struct gp_symbol *a = left, *b = right;
	if (a->start != b->start) {
		return a->start < b->start ? -1 : 1;
	}
	int order = a->is_local - b->is_local;
	order = order ? order
		      : (int)strspn(a->name, "_") - (int)strspn(b->name, "_");
	order = order ? order : (int)strlen(a->name) - (int)strlen(b->name);
	return order ? order : strcmp(a->name, b->name);
}

static void add_functions(struct gp_symbols *symbols, Dwfl_Module *module) {
	int count = dwfl_module_getsymtab(module);
	if (count <= 0) {
		return;
	}
	symbols->list = gp_resize(symbols->list, symbols->count + (size_t)count,
		sizeof(*symbols->list));
	for (int i = 0; i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr address;
		const char *name = dwfl_module_getsym_info(
			module, i, &symbol, &address, NULL, NULL, NULL);
		if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
			symbol.st_shndx != SHN_UNDEF && symbol.st_size > 0) {
			symbols->list[symbols->count++] = (struct gp_symbol){
				.start = address,
				.size = symbol.st_size,
				.name = gp_format(
					"%.*s", (int)strcspn(name, "@"), name),
				.is_local = GELF_ST_BIND(symbol.st_info) ==
					STB_LOCAL,
			};
		}
	}
	qsort(symbols->list, symbols->count, sizeof(*symbols->list),
		compare_symbols);
}

int gp_find_no_debug_file(Dwfl_Module *module, void **data, const char *name,
	Dwarf_Addr base, const char *file, const char *link, GElf_Word checksum,
	char **found) {
	return -1;
}

bool gp_symbols_add(struct gp_symbols *symbols, int fd, const char *build_id) {
	if (fd < 0) {
		return false;
	}
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = gp_find_no_debug_file};
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_elf(dwfl, "", "", fd, 0, true);
	dwfl_report_end(dwfl, NULL, NULL);
	Dwarf_Addr bias;
	char *found =
		gp_build_id(module ? dwfl_module_getelf(module, &bias) : NULL);
	bool matches = module && strcmp(found, build_id) == 0;
	if (matches) {
		add_functions(symbols, module);
	} else if (!module) {
		close(fd);
	}
	free(found);
	dwfl_end(dwfl);
	return matches;
}

/* Frees `path`. */
static void add_path(
	struct gp_symbols *symbols, char *path, const char *build_id) {
	gp_symbols_add(symbols, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
		build_id);
	free(path);
}

void gp_symbols_add_installed(
	struct gp_symbols *symbols, const char *build_id) {
	size_t length = strlen(build_id);
	if (length < 3 || strspn(build_id, "0123456789abcdef") != length) {
		return;
	}
	add_path(symbols,
		gp_format("/usr/lib/debug/.build-id/%.2s/%s.debug", build_id,
			build_id + 2),
		build_id);
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	if (cache || home) {
		add_path(symbols,
			gp_format("%s%s/debuginfod_client/%s/debuginfo",
				cache ? cache : home, cache ? "" : "/.cache",
				build_id),
			build_id);
	}
}

void gp_symbols_add_linked(
	struct gp_symbols *symbols, Elf *elf, const char *path) {
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(elf, &checksum);
	char *build_id = gp_build_id(elf);
	int folder = (int)(basename(path) - path);
	if (link && *build_id) {
		add_path(symbols, gp_format("%.*s%s", folder, path, link),
			build_id);
		add_path(symbols,
			gp_format("%.*s.debug/%s", folder, path, link),
			build_id);
	}
	free(build_id);
}

void gp_symbol_files_find(struct gp_symbol_files *files, const char *path) {
	char *top = gp_format("%s", path);
	FTS *walk = fts_open((char *[]){top, NULL}, FTS_LOGICAL, NULL);
	elf_version(EV_CURRENT);
	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_level == 0 && entry->fts_errno != 0) {
			gp_log("cannot read %s: %s", path,
				strerror(entry->fts_errno));
		}
		int fd = entry->fts_info == FTS_F
			? open(entry->fts_path, O_RDONLY | O_CLOEXEC)
			: -1;
		if (fd < 0) {
			continue;
		}
		Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
		if (elf_kind(elf) == ELF_K_ELF) {
			GP_PUSH(files->list, files->count,
				(struct gp_symbol_file){
					.path = gp_format(
						"%s", entry->fts_path),
					.build_id = gp_build_id(elf),
				});
		}
		elf_end(elf);
		close(fd);
	}
	if (walk) {
		fts_close(walk);
	}
	free(top);
}

void gp_symbol_files_finish(struct gp_symbol_files *files) {
	for (size_t i = 0; i < files->count; i++) {
		free(files->list[i].path);
		free(files->list[i].build_id);
	}
	free(files->list);
}

void gp_symbols_add_from(struct gp_symbols *symbols,
	struct gp_symbol_files *files, const char *build_id) {
	for (size_t i = 0; *build_id && i < files->count; i++) {
		if (strcmp(files->list[i].build_id, build_id) == 0) {
			add_path(symbols, gp_format("%s", files->list[i].path),
				build_id);
			files->was_used = true;
		}
	}
}

void gp_symbols_finish(struct gp_symbols *symbols) {
	for (size_t i = 0; i < symbols->count; i++) {
		free(symbols->list[i].name);
	}
	free(symbols->list);
	*symbols = (struct gp_symbols){0};
}

const char *gp_symbols_find(
	const struct gp_symbols *symbols, uint64_t address) {
	size_t after = GP_BISECT(
		i, 0, symbols->count, symbols->list[i].start <= address);
	if (after == 0) {
		return NULL;
	}
	const struct gp_symbol *symbol = &symbols->list[after - 1];
	while (symbol > symbols->list && symbol[-1].start == symbol->start) {
		symbol--;
	}
	return address - symbol->start < symbol->size ? symbol->name : NULL;
}
