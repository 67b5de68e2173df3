#ifndef GP_COUNTERS_UTIL_ELF_H
#define GP_COUNTERS_UTIL_ELF_H

#include "counters/util/elf_object.h"

/*
 * Finds functions by reading the loaded objects' symbol tables. dlsym cannot
 * serve: every call to it wipes the error that the game may be about to read,
 * it does not see private libraries, and others hook it as we do.
 *
 * Objects are named by any address inside them. Our own is never searched.
 */

/* In the objects that the program started with, from ours on. */
gp_function gp_elf_find_in_program(const char *name);

/* In the object at `address`, then in those that it depends on. */
gp_function gp_elf_find_in_dependencies(const char *name, uintptr_t address);

/* As above, then in any object that follows ours. */
gp_function gp_elf_find(const char *name, uintptr_t address);

/* As above, but never in an object that precedes ours. */
gp_function gp_elf_find_after_us(const char *name, uintptr_t address);

/* What the object at `address` would get without us, if that is a variable. */
gp_function gp_elf_find_variable(const char *name, uintptr_t address);
bool gp_elf_is_variable(uintptr_t address);

/* Rebinds imports of the object at `root`, and of those loaded for it. */
void gp_elf_redirect_imports(uintptr_t root, gp_elf_redirector choose);

/* Rebinds what may be variables bound to us, in objects new to this thread. */
void gp_elf_redirect_variables(gp_elf_redirector choose);

/* Changes whenever an object is unloaded. */
uint64_t gp_elf_unload_count(void);

enum gp_elf_place {
	GP_ELF_UNLOADED,
	GP_ELF_BEFORE_US,
	GP_ELF_IN_US,
	GP_ELF_AFTER_US,
};

enum gp_elf_place gp_elf_place_of(uintptr_t address);

#endif
