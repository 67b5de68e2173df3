#ifndef GP_CLI_STACKS_SYMBOLS_H
#define GP_CLI_STACKS_SYMBOLS_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The names of one build's functions, from local files only. Zero is empty. */
struct gp_symbols {
	struct gp_symbol *list;
	size_t count;
};

/* In hexadecimal; "" if it has none. Free it. */
char *gp_build_id(Elf *elf);

/* For Dwfl_Callbacks, whose own search would ask DEBUGINFOD_URLS' servers. */
int gp_find_no_debug_file(Dwfl_Module *module, void **data, const char *name,
	Dwarf_Addr base, const char *file, const char *link, GElf_Word checksum,
	char **found);

/* Adds the file's names, if it is of that build. Closes `fd`. */
bool gp_symbols_add(struct gp_symbols *symbols, int fd, const char *build_id);

/* Adds those of a debug package, or that a debugger has downloaded. */
void gp_symbols_add_installed(struct gp_symbols *symbols, const char *build_id);

/* Adds those of the debug file that the program at `path` names. */
void gp_symbols_add_linked(
	struct gp_symbols *symbols, Elf *elf, const char *path);

/* The files at or under a path that the user gave. All zero is none. */
struct gp_symbol_files {
	struct gp_symbol_file {
		char *path, *build_id;
	} *list;
	size_t count;
	bool was_used;
};

void gp_symbol_files_find(struct gp_symbol_files *files, const char *path);
void gp_symbol_files_finish(struct gp_symbol_files *files);

/* Adds those of each file that is of this build. */
void gp_symbols_add_from(struct gp_symbols *symbols,
	struct gp_symbol_files *files, const char *build_id);

void gp_symbols_finish(struct gp_symbols *symbols);

/* NULL unless the address, as the file counts them, is inside a function. */
const char *gp_symbols_find(const struct gp_symbols *symbols, uint64_t address);

#endif
