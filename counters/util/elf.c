#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/elf.h"

/* One look-up, and the loaded objects in load order. */
struct search {
	gp_function (*run)(struct search *search);
	const char *name;
	uintptr_t address;
	bool only_after_us;
	bool variables_too;
	gp_elf_redirector choose;
	gp_function result;

	struct gp_elf_object *objects;
	size_t count;
	size_t ours, at_address; /* SIZE_MAX if there is none */
};

static gp_function find_in(struct search *search, size_t index) {
	bool passed_over = index == search->ours ||
		(search->only_after_us && index < search->ours);
	return passed_over ? NULL
			   : gp_elf_object_find(&search->objects[index],
				     search->name, search->variables_too);
}

static gp_function find_after_us(struct search *search, size_t end) {
	gp_function found = NULL;
	for (size_t i = search->ours + 1; !found && i < end; i++) {
		found = find_in(search, i);
	}
	return found;
}

/* A library opened as libGL.so also serves those that need libGL.so.1. */
static bool answers_to(struct gp_elf_object *object, const char *needed) {
	if (strcmp(object->file_name, basename(needed)) == 0) {
		return true;
	}
	if (strncmp(object->file_name, needed, strlen("libX")) != 0) {
		return false;
	}
	gp_elf_object_read_tables(object);
	for (const gp_elf_dynamic *entry = object->dynamic;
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
	struct gp_elf_object *object = &search->objects[index];
	gp_elf_object_read_tables(object);
	for (const gp_elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		for (size_t i = 0;
			entry->d_tag == DT_NEEDED && i < search->count; i++) {
			struct gp_elf_object *other = &search->objects[i];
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

/* The first objects stay for good, so their number does too. */
static _Atomic size_t initial_count;

static gp_function search_program(struct search *search) {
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

static gp_function search_after_us(struct search *search) {
	search->only_after_us = true;
	return search_anywhere(search);
}

static gp_function search_as_the_loader(struct search *search) {
	search->variables_too = true;
	gp_function found = search_program(search);
	for (size_t i = 0; i < search->count; i++) {
		search->objects[i].visited = false;
	}
	return found ? found : search_anywhere(search);
}

static gp_function redirect_imports(struct search *search) {
	walk_dependencies(search, search->at_address, false);
	for (size_t i = search->at_address; i < search->count; i++) {
		if (search->objects[i].visited) {
			gp_elf_object_redirect(&search->objects[i],
				search->choose, search->address);
		}
	}
	return NULL;
}

/* NULL if the address is not in this object. */
static const gp_elf_segment *segment_at(
	const struct dl_phdr_info *info, uintptr_t address) {
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		if (segment->p_type == PT_LOAD &&
			address - info->dlpi_addr - segment->p_vaddr <
				segment->p_memsz) {
			return segment;
		}
	}
	return NULL;
}

static int note_place(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	if (search->ours == SIZE_MAX &&
		segment_at(info, (uintptr_t)note_place)) {
		search->ours = search->count;
	}
	if (search->at_address == SIZE_MAX &&
		segment_at(info, search->address)) {
		search->at_address = search->count;
	}
	search->count++;
	return 0;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	struct gp_elf_object *objects = GP_GROW(search->objects, search->count);
	if (!objects) {
		return -1;
	}
	search->objects = objects;
	gp_elf_object_init(&objects[search->count], info);
	note_place(info, size, data);
	return search->run == search_program && search->count == initial_count;
}

/* Runs inside dl_iterate_phdr, whose lock keeps objects from being unloaded. */
static int search_locked(struct dl_phdr_info *info, size_t size, void *data) {
	struct search *search = data;
	if (dl_iterate_phdr(note_object, search) >= 0) {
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

gp_function gp_elf_find_after_us(const char *name, uintptr_t address) {
	return run_search(search_after_us, name, address);
}

gp_function gp_elf_find_variable(const char *name, uintptr_t address) {
	gp_function found = run_search(search_as_the_loader, name, address);
	return gp_elf_is_variable((uintptr_t)found) ? found : NULL;
}

static int has_data_at(struct dl_phdr_info *info, size_t size, void *data) {
	const gp_elf_segment *segment = segment_at(info, (uintptr_t)data);
	return segment && !(segment->p_flags & PF_X);
}

bool gp_elf_is_variable(uintptr_t address) {
	return dl_iterate_phdr(has_data_at, (void *)address) != 0;
}

/* The program, the vDSO, ours, libc and the loader: none needs looking at. */
#define LEAST_OBJECTS 5

struct new_objects {
	gp_elf_redirector choose;
	size_t left; /* of all objects; the new ones come last */
	size_t count;
	struct gp_elf_range our_code;
};

static int count_object(struct dl_phdr_info *info, size_t size, void *data) {
	struct new_objects *news = data;
	const gp_elf_segment *code = news->our_code.size == 0
		? segment_at(info, (uintptr_t)count_object)
		: NULL;
	if (code) {
		news->our_code = (struct gp_elf_range){
			.start = info->dlpi_addr + code->p_vaddr,
			.size = code->p_memsz};
	}
	news->left++;
	return 0;
}

static int redirect_if_new(struct dl_phdr_info *info, size_t size, void *data) {
	struct new_objects *news = data;
	news->left--;
	if (news->left < news->count) {
		struct gp_elf_object object;
		gp_elf_object_init(&object, info);
		gp_elf_object_redirect_variables(
			&object, news->choose, news->our_code);
	}
	return 0;
}

static int redirect_locked(struct dl_phdr_info *info, size_t size, void *data) {
	/* For each thread: another's library may be listed but unbound. */
	static _Thread_local size_t seen;
	struct new_objects *news = data;
	news->count = (size_t)info->dlpi_adds - seen;
	seen = (size_t)info->dlpi_adds;
	if (news->count > 0 && info->dlpi_adds > LEAST_OBJECTS) {
		dl_iterate_phdr(count_object, news);
		dl_iterate_phdr(redirect_if_new, news);
	}
	return 1;
}

void gp_elf_redirect_variables(gp_elf_redirector choose) {
	dl_iterate_phdr(
		redirect_locked, &(struct new_objects){.choose = choose});
}

void gp_elf_redirect_imports(uintptr_t root, gp_elf_redirector choose) {
	struct search search = {redirect_imports, .address = root,
		.choose = choose, .ours = SIZE_MAX, .at_address = SIZE_MAX};
	dl_iterate_phdr(search_locked, &search);
}

static int read_unloads(struct dl_phdr_info *info, size_t size, void *data) {
	*(uint64_t *)data = info->dlpi_subs;
	return 1;
}

uint64_t gp_elf_unload_count(void) {
	uint64_t count = 0;
	dl_iterate_phdr(read_unloads, &count);
	return count;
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
