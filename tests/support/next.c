/*
 * RTLD_NEXT without dlsym(). A preload that wraps dlsym() or dlvsym() would
 * answer from its own place in the search order, which leads back to our hooks.
 */
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/next.h"

#define VERSYM_HIDDEN 0x8000

struct search {
	const char *name;
	bool past_self;
	void *found;
};

static const void *dynamic_entry(
	const ElfW(Dyn) * dyn, ElfW(Addr) base, long tag) {
	for (; dyn->d_tag != DT_NULL; dyn++) {
		ElfW(Addr) ptr = dyn->d_un.d_ptr;

		/* Some loaders relocate these entries and some do not. */
		if (dyn->d_tag == tag) {
			return (const void *)(ptr < base ? base + ptr : ptr);
		}
	}
	return NULL;
}

/* Walks one DT_GNU_HASH chain, preferring the default version of the symbol. */
static void *lookup(const ElfW(Dyn) * dyn, ElfW(Addr) base, const char *name) {
	const uint32_t *table = dynamic_entry(dyn, base, DT_GNU_HASH);
	const ElfW(Sym) *syms = dynamic_entry(dyn, base, DT_SYMTAB);
	const char *strings = dynamic_entry(dyn, base, DT_STRTAB);
	const uint16_t *versions = dynamic_entry(dyn, base, DT_VERSYM);
	const uint32_t *buckets, *chain;
	void *found = NULL;
	uint32_t hash = 5381;

	if (!table || !table[0] || !syms || !strings) {
		return NULL;
	}
	buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / 4);
	chain = buckets + table[0];
	for (const char *c = name; *c; c++) {
		hash = hash * 33 + (uint8_t)*c;
	}

	for (uint32_t i = buckets[hash % table[0]]; i; i++) {
		if (syms[i].st_shndx != SHN_UNDEF &&
			!strcmp(strings + syms[i].st_name, name)) {
			found = (void *)(base + syms[i].st_value);
			if (!versions || !(versions[i] & VERSYM_HIDDEN)) {
				break;
			}
		}
		if (chain[i - table[1]] & 1) {
			break;
		}
	}
	return found;
}

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *s = data;

	for (int i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Dyn) *dyn =
			(void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);

		if (info->dlpi_phdr[i].p_type != PT_DYNAMIC) {
			continue;
		}
		if (s->past_self) {
			s->found = lookup(dyn, info->dlpi_addr, s->name);
		} else {
			s->past_self = dyn == _DYNAMIC;
		}
	}
	return s->found != NULL;
}

void *find_next(const char *name) {
	struct search s = {.name = name};

	if (!dl_iterate_phdr(visit, &s)) {
		fprintf(stderr, "cannot find the real %s()\n", name);
		abort();
	}
	return s.found;
}
