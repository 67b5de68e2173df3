#ifndef GP_COUNTERS_UTIL_ELF_OBJECT_H
#define GP_COUNTERS_UTIL_ELF_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef void (*gp_function)(void);

/* An import is left alone if `from` is NULL. */
struct gp_elf_redirection {
	gp_function from, to;
};

typedef struct gp_elf_redirection (*gp_elf_redirector)(
	const char *name, uintptr_t root);

/* One loaded object's dynamic tables. Use it only inside dl_iterate_phdr. */

typedef ElfW(Dyn) gp_elf_dynamic;
typedef ElfW(Phdr) gp_elf_segment;
typedef ElfW(Sym) gp_elf_symbol;

struct gp_elf_object {
	uintptr_t base;
	const char *file_name;
	const gp_elf_segment *segments;
	size_t segment_count;
	/* Read when first needed. */
	const gp_elf_dynamic *dynamic;
	const gp_elf_symbol *symbols;
	const char *strings;
	const uint16_t *versions;
	const uint32_t *gnu_hash, *sysv_hash;
	bool visited;
};

void gp_elf_object_init(
	struct gp_elf_object *object, const struct dl_phdr_info *info);
void gp_elf_object_read_tables(struct gp_elf_object *object);

/* NULL unless it defines this name. */
gp_function gp_elf_object_find(
	struct gp_elf_object *object, const char *name, bool variables_too);

void gp_elf_object_redirect(
	struct gp_elf_object *object, gp_elf_redirector choose, uintptr_t root);

struct gp_elf_range {
	uintptr_t start, size;
};

/* Looks only at references that the loader has bound into `bound_to`. */
void gp_elf_object_redirect_variables(struct gp_elf_object *object,
	gp_elf_redirector choose, struct gp_elf_range bound_to);

#endif
