#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "util/array.h"
#include "util/elf.h"

#define VERSION_HIDDEN 0x8000

typedef ElfW(Dyn) elf_dynamic;
typedef ElfW(Sym) elf_symbol;

struct object {
	uintptr_t base;
	const char *file_name;
	const elf_dynamic *dynamic;
	/* Read from `dynamic` when first needed. */
	const elf_symbol *symbols;
	const char *strings;
	const uint16_t *versions;
	const uint32_t *gnu_hash, *sysv_hash;
	bool visited;
};

/* One look-up, and the loaded objects in load order. */
struct search {
	gp_function (*run)(struct search *search);
	const char *name;
	uintptr_t address;
	gp_function result;

	struct object *objects;
	size_t count;
	size_t ours, at_address; /* SIZE_MAX if there is none */
};

static void read_tables(struct object *object) {
	if (object->strings) {
		return;
	}
	for (const elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		/* The loader relocates these, except in a read-only section. */
		uintptr_t table = entry->d_un.d_ptr;
		table += table < object->base ? object->base : 0;
		switch (entry->d_tag) {
		case DT_SYMTAB:
			object->symbols = (const elf_symbol *)table;
			break;
		case DT_STRTAB:
			object->strings = (const char *)table;
			break;
		case DT_VERSYM:
			object->versions = (const uint16_t *)table;
			break;
		case DT_GNU_HASH:
			object->gnu_hash = (const uint32_t *)table;
			break;
		case DT_HASH:
			object->sysv_hash = (const uint32_t *)table;
			break;
		default:
			break;
		}
	}
}

static bool defines(
	const struct object *object, uint32_t index, const char *name) {
	const elf_symbol *symbol = &object->symbols[index];
	unsigned type = ELF32_ST_TYPE(symbol->st_info);
	return symbol->st_shndx != SHN_UNDEF &&
		(type == STT_FUNC || type == STT_NOTYPE) &&
		!(object->versions &&
			object->versions[index] & VERSION_HIDDEN) &&
		strcmp(object->strings + symbol->st_name, name) == 0;
}

static uint32_t search_gnu_hash(const struct object *object, const char *name) {
	const uint32_t *table = object->gnu_hash;
	uint32_t hash = 5381;
	for (const char *c = name; *c != '\0'; c++) {
		hash = hash * 33 + (unsigned char)*c;
	}
	uint32_t bucket_count = table[0], first_hashed = table[1];
	const uint32_t *buckets =
		table + 4 + table[2] * (sizeof(uintptr_t) / sizeof(uint32_t));
	const uint32_t *chain = buckets + bucket_count;
	uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0;
	for (; index != 0; index++) {
		uint32_t link = chain[index - first_hashed];
		if ((link | 1) == (hash | 1) && defines(object, index, name)) {
			return index;
		}
		if (link & 1) {
			break;
		}
	}
	return 0;
}

static uint32_t search_sysv_hash(
	const struct object *object, const char *name) {
	const uint32_t *table = object->sysv_hash;
	uint32_t hash = 0;
	for (const char *c = name; *c != '\0'; c++) {
		hash = (hash << 4) + (unsigned char)*c;
		hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
	}
	const uint32_t *buckets = table + 2, *chain = buckets + table[0];
	uint32_t index = table[0] ? buckets[hash % table[0]] : 0;
	while (index != 0 && !defines(object, index, name)) {
		index = chain[index];
	}
	return index;
}

static gp_function find_in(struct search *search, size_t index) {
	struct object *object = &search->objects[index];
	read_tables(object);
	uint32_t symbol = 0;
	if (object->gnu_hash) {
		symbol = search_gnu_hash(object, search->name);
	} else if (object->sysv_hash) {
		symbol = search_sysv_hash(object, search->name);
	}
	return symbol != 0 && index != search->ours
		? (gp_function)(object->base + object->symbols[symbol].st_value)
		: NULL;
}

static gp_function find_after_us(struct search *search, size_t end) {
	gp_function found = NULL;
	for (size_t i = search->ours + 1; !found && i < end; i++) {
		found = find_in(search, i);
	}
	return found;
}

/* A library opened as libGL.so also serves those that need libGL.so.1. */
static bool answers_to(struct object *object, const char *needed) {
	if (strcmp(object->file_name, basename(needed)) == 0) {
		return true;
	}
	if (strncmp(object->file_name, needed, strlen("libX")) != 0) {
		return false;
	}
	read_tables(object);
	for (const elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == DT_SONAME) {
			return strcmp(object->strings + entry->d_un.d_val,
				       needed) == 0;
		}
	}
	return false;
}

/* Queues the dependencies of one object, and returns the queue's new length. */
static size_t queue_needed(
	struct search *search, size_t index, size_t *queue, size_t length) {
	struct object *object = &search->objects[index];
	read_tables(object);
	for (const elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		for (size_t i = 0;
			entry->d_tag == DT_NEEDED && i < search->count; i++) {
			struct object *other = &search->objects[i];
			if (!other->visited &&
				answers_to(other,
					object->strings + entry->d_un.d_val)) {
				other->visited = true;
				queue[length++] = i;
				break;
			}
		}
	}
	return length;
}

/* Breadth first, as the loader goes. Unless `find`, it visits them all. */
static gp_function walk_dependencies(
	struct search *search, size_t root, bool find) {
	size_t *queue = root < search->count
		? calloc(search->count, sizeof(*queue))
		: NULL;
	if (!queue) {
		return NULL;
	}
	gp_function found = NULL;
	search->objects[root].visited = true;
	queue[0] = root;
	for (size_t next = 0, length = 1; !found && next < length; next++) {
		found = find ? find_in(search, queue[next]) : NULL;
		if (!found) {
			length = queue_needed(
				search, queue[next], queue, length);
		}
	}
	free(queue);
	return found;
}

static gp_function search_program(struct search *search) {
	/* The first objects stay for good, so their number does too. */
	static _Atomic size_t initial_count;
	if (initial_count == 0) {
		walk_dependencies(search, 0, false);
		size_t count = search->count;
		while (count > 0 && !search->objects[count - 1].visited) {
			count--;
		}
		initial_count = count;
	}
	return find_after_us(search, initial_count);
}

static gp_function search_dependencies(struct search *search) {
	return walk_dependencies(search, search->at_address, true);
}

static gp_function search_anywhere(struct search *search) {
	gp_function found = search_dependencies(search);
	return found ? found : find_after_us(search, search->count);
}

static bool contains(const struct dl_phdr_info *info, uintptr_t address) {
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		if (segment->p_type == PT_LOAD &&
			address - info->dlpi_addr - segment->p_vaddr <
				segment->p_memsz) {
			return true;
		}
	}
	return false;
}

static int note_place(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	if (search->ours == SIZE_MAX && contains(info, (uintptr_t)note_place)) {
		search->ours = search->count;
	}
	if (search->at_address == SIZE_MAX && contains(info, search->address)) {
		search->at_address = search->count;
	}
	search->count++;
	return 0;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	struct object *objects = GP_GROW(search->objects, search->count);
	if (!objects) {
		return -1;
	}
	search->objects = objects;
	struct object *object = &objects[search->count];
	*object = (struct object){info->dlpi_addr, basename(info->dlpi_name)};
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		if (info->dlpi_phdr[i].p_type == PT_DYNAMIC) {
			object->dynamic = (const elf_dynamic *)(object->base +
				info->dlpi_phdr[i].p_vaddr);
		}
	}
	return note_place(info, size, data);
}

/* Runs inside dl_iterate_phdr, whose lock keeps objects from being unloaded. */
static int search_locked(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	if (dl_iterate_phdr(note_object, search) == 0) {
		search->result = search->run(search);
	}
	free(search->objects);
	return 1;
}

static gp_function run_search(gp_function (*run)(struct search *search),
	const char *name, uintptr_t address) {
	struct search search = {
		run, name, address, .ours = SIZE_MAX, .at_address = SIZE_MAX};
	dl_iterate_phdr(search_locked, &search);
	return search.result;
}

gp_function gp_elf_find_in_program(const char *name) {
	return run_search(search_program, name, 0);
}

gp_function gp_elf_find_in_dependencies(const char *name, uintptr_t address) {
	return run_search(search_dependencies, name, address);
}

gp_function gp_elf_find(const char *name, uintptr_t address) {
	return run_search(search_anywhere, name, address);
}

enum gp_elf_place gp_elf_place_of(uintptr_t address) {
	struct search search = {
		.address = address, .ours = SIZE_MAX, .at_address = SIZE_MAX};
	dl_iterate_phdr(note_place, &search);
	if (search.at_address == SIZE_MAX) {
		return GP_ELF_UNLOADED;
	}
	if (search.at_address == search.ours) {
		return GP_ELF_IN_US;
	}
	return search.at_address < search.ours ? GP_ELF_BEFORE_US
					       : GP_ELF_AFTER_US;
}
