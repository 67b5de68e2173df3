#include <dwarf.h>
#include <string.h>
#include <unistd.h>

#include "cli/common/lookup.h"
#include "cli/common/memory.h"
#include "cli/stacks/maps.h"
#include "cli/stacks/unwind.h"
#include "counters/util/clock.h"

#define DEPTH_MAX 256
#define PLACES_MAX 100000

/* Other threads' libraries are noticed by an unknown address, or in time. */
#define MAPS_LEAST_AGE_NS (50 * GP_NS_PER_MS)
#define MAPS_MOST_AGE_NS (5 * GP_NS_PER_S)

/* What is known of an address in the code. */
struct place {
	uint64_t address;
	struct gp_tree_function *function;
	enum {
		CALLER_UNKNOWN, /* libdw would guess, from a frame pointer */
		CALLER_KNOWN,
		CALLER_NONE, /* this is the outermost function */
	} caller;
	UT_hash_handle hh;
};

struct gp_unwinder {
	pid_t pid;
	struct gp_tree *tree;
	struct gp_maps maps;
	int64_t maps_read_ns;
	Dwfl *dwfl;
	struct place *places;
	size_t word_size;
	int sp_register;

	/* Of the stack in hand. */
	const struct gp_snapshot *snapshot;
	struct gp_tree_function *functions[DEPTH_MAX + 1];
	size_t depth;
	bool is_whole, met_new_code;
};

static int open_module(Dwfl_Module *unused, void **data, const char *name,
	Dwarf_Addr base, char **path, Elf **elf) {
	const struct gp_tree_module *module = *data;
	if (module->image) {
		*elf = elf_memory(module->image, module->image_size);
		return -1;
	}
	return dup(module->fd);
}

static pid_t next_thread(Dwfl *dwfl, void *data, void **thread_data) {
	const struct gp_unwinder *unwinder = data;
	bool is_first = !*thread_data;
	*thread_data = data;
	return is_first ? unwinder->pid : 0;
}

static bool read_word(
	Dwfl *dwfl, Dwarf_Addr address, Dwarf_Word *word, void *data) {
	const struct gp_unwinder *unwinder = data;
	const struct gp_snapshot *snapshot = unwinder->snapshot;
	uint64_t offset = address - snapshot->sp;
	if (offset >= snapshot->stack_size ||
		snapshot->stack_size - offset < unwinder->word_size) {
		return false;
	}
	*word = 0;
	memcpy(word, snapshot->stack + offset, unwinder->word_size);
	return true;
}

static bool set_registers(Dwfl_Thread *thread, void *data) {
	const struct gp_unwinder *unwinder = data;
	const struct gp_snapshot *snapshot = unwinder->snapshot;
	dwfl_thread_state_register_pc(thread, snapshot->pc);
	return snapshot->register_count > 0
		? dwfl_thread_state_registers(thread, 0,
			  snapshot->register_count, snapshot->registers)
		: dwfl_thread_state_registers(
			  thread, unwinder->sp_register, 1, &snapshot->sp);
}

static void note_machine(struct gp_unwinder *unwinder, Elf *elf) {
	GElf_Ehdr header = {0};
	gelf_getehdr(elf, &header);
	unwinder->word_size = header.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
	unwinder->sp_register = header.e_machine == EM_X86_64 ? 7
		: header.e_machine == EM_386                  ? 4
		: header.e_machine == EM_ARM                  ? 13
							      : 31;
}

static void start_libdw(struct gp_unwinder *unwinder) {
	static const Dwfl_Callbacks files = {
		.find_elf = open_module,
		.find_debuginfo = gp_find_no_debug_file,
	};
	static const Dwfl_Thread_Callbacks threads = {
		.next_thread = next_thread,
		.memory_read = read_word,
		.set_initial_registers = set_registers,
	};
	GP_TABLE_FREE(unwinder->places);
	dwfl_end(unwinder->dwfl);
	unwinder->dwfl = dwfl_begin(&files);
	const struct gp_maps *maps = &unwinder->maps;
	Elf *first = NULL;
	for (size_t i = 0; i < maps->count; i++) {
		const struct gp_mapping *mapping = &maps->list[i];
		bool is_last = i + 1 == maps->count ||
			mapping[1].module != mapping->module ||
			mapping[1].base != mapping->base;
		if (!is_last || !mapping->module || !mapping->module->elf) {
			continue;
		}
		void **data = NULL;
		dwfl_module_info(dwfl_report_module(unwinder->dwfl, "",
					 mapping->base, mapping->end),
			&data, NULL, NULL, NULL, NULL, NULL, NULL);
		if (data) {
			*data = mapping->module;
		}
		first = first ? first : mapping->module->elf;
	}
	dwfl_report_end(unwinder->dwfl, NULL, NULL);
	note_machine(unwinder, first);
	dwfl_attach_state(
		unwinder->dwfl, first, unwinder->pid, &threads, unwinder);
}

void gp_unwinder_read_maps(struct gp_unwinder *unwinder) {
	struct gp_maps old = unwinder->maps;
	struct gp_maps maps = gp_maps_read(unwinder->pid, unwinder->tree);
	unwinder->maps_read_ns = gp_now_ns();
	/* The last samples are unwound after the game has ended. */
	if (maps.count == 0) {
		return;
	}
	unwinder->maps = maps;
	if (!gp_maps_have_same_files(&old, &maps)) {
		start_libdw(unwinder);
	}
	free(old.list);
}

struct gp_unwinder *gp_unwinder_create(pid_t pid, struct gp_tree *tree) {
	struct gp_unwinder *unwinder = gp_alloc(1, sizeof(*unwinder));
	unwinder->pid = pid;
	unwinder->tree = tree;
	gp_unwinder_read_maps(unwinder);
	return unwinder;
}

void gp_unwinder_destroy(struct gp_unwinder *unwinder) {
	GP_TABLE_FREE(unwinder->places);
	dwfl_end(unwinder->dwfl);
	free(unwinder->maps.list);
	free(unwinder);
}

bool gp_unwinder_is_32_bit(const struct gp_unwinder *unwinder) {
	return unwinder->word_size == 4;
}

/*
 * Stripped code is grouped by the start of its unwind entry, which libdw does
 * not give. Every linker lists the starts in this one form, in .eh_frame_hdr.
 */
static uint64_t function_start(Elf *elf, uint64_t address) {
	static const uint8_t form[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
		DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4};
	GElf_Phdr segment = {0};
	for (int i = 0; segment.p_type != PT_GNU_EH_FRAME; i++) {
		if (!gelf_getphdr(elf, i, &segment)) {
			return address;
		}
	}
	size_t size = 0;
	const char *file = elf_rawfile(elf, &size);
	if (segment.p_filesz < 20 || segment.p_offset > size ||
		segment.p_filesz > size - segment.p_offset ||
		memcmp(file + segment.p_offset, form, sizeof(form)) != 0) {
		return address;
	}
	uint64_t best = address;
	for (uint64_t low = 0, high = (segment.p_filesz - 12) / 8;
		low < high;) {
		uint64_t middle = low + (high - low) / 2;
		int32_t offset;
		memcpy(&offset, file + segment.p_offset + 12 + middle * 8,
			sizeof(offset));
		uint64_t start = segment.p_vaddr + (uint64_t)(int64_t)offset;
		if (start <= address) {
			best = start;
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return best;
}

static bool read_rule(Dwarf_CFI *table, uint64_t address, struct place *place) {
	Dwarf_Frame *rule;
	if (!table || dwarf_cfi_addrframe(table, address, &rule) != 0) {
		return false;
	}
	Dwarf_Op room[3], *steps = NULL;
	size_t count = 0;
	dwarf_frame_register(rule, dwarf_frame_info(rule, NULL, NULL, NULL),
		room, &steps, &count);
	/* That is how libdw says that the return address is undefined. */
	place->caller = count == 0 && steps ? CALLER_NONE : CALLER_KNOWN;
	free(rule);
	return true;
}

static void describe_place(struct gp_unwinder *unwinder,
	const struct gp_mapping *mapping, struct place *place) {
	Dwfl_Module *code = mapping->module->elf
		? dwfl_addrmodule(unwinder->dwfl, place->address)
		: NULL;
	Dwarf_Addr bias = mapping->base;
	bool is_elf = code && dwfl_module_getelf(code, &bias);
	uint64_t address = place->address - bias;
	if (is_elf &&
		read_rule(dwfl_module_eh_cfi(code, &bias), address, place)) {
		address = function_start(mapping->module->elf, address);
	} else if (is_elf) {
		read_rule(dwfl_module_dwarf_cfi(code, &bias), address, place);
	}
	place->function =
		gp_tree_function(unwinder->tree, mapping->module, address);
}

static struct place find_place(struct gp_unwinder *unwinder, uint64_t address) {
	struct place *place;
	HASH_FIND(hh, unwinder->places, &address, sizeof(address), place);
	if (place) {
		return *place;
	}
	const struct gp_mapping *mapping =
		gp_maps_find(&unwinder->maps, address);
	if (!mapping || !mapping->module) {
		unwinder->met_new_code |= !mapping;
		return (struct place){.function = mapping
				? &unwinder->tree->generated
				: NULL};
	}
	if (HASH_COUNT(unwinder->places) >= PLACES_MAX) {
		GP_TABLE_FREE(unwinder->places);
	}
	place = gp_alloc(1, sizeof(*place));
	place->address = address;
	describe_place(unwinder, mapping, place);
	HASH_ADD(hh, unwinder->places, address, sizeof(address), place);
	return *place;
}

/* Whether to go on to its caller. */
static bool add_place(struct gp_unwinder *unwinder, uint64_t address) {
	struct place place = find_place(unwinder, address);
	if (place.function) {
		unwinder->functions[unwinder->depth++] = place.function;
	}
	unwinder->is_whole = place.caller == CALLER_NONE;
	return place.caller == CALLER_KNOWN && unwinder->depth < DEPTH_MAX;
}

static int take_frame(Dwfl_Frame *frame, void *data) {
	Dwarf_Addr pc;
	bool is_interrupted;
	if (!dwfl_frame_pc(frame, &pc, &is_interrupted)) {
		return DWARF_CB_ABORT;
	}
	/* A call may be its function's last instruction. */
	return add_place(data, is_interrupted ? pc : pc - 1) ? DWARF_CB_OK
							     : DWARF_CB_ABORT;
}

static void walk(struct gp_unwinder *unwinder, size_t depth) {
	unwinder->depth = depth;
	unwinder->is_whole = unwinder->met_new_code = false;
	if (unwinder->dwfl) {
		dwfl_getthread_frames(
			unwinder->dwfl, unwinder->pid, take_frame, unwinder);
	}
}

struct gp_tree_node *gp_unwind(struct gp_unwinder *unwinder,
	const struct gp_snapshot *snapshot, const struct gp_wait *wait) {
	unwinder->snapshot = snapshot;
	if (wait) {
		unwinder->functions[0] = gp_tree_wait(unwinder->tree, wait);
	}
	walk(unwinder, wait != NULL);
	int64_t age_ns = gp_now_ns() - unwinder->maps_read_ns;
	if (age_ns > (unwinder->met_new_code ? MAPS_LEAST_AGE_NS
					     : MAPS_MOST_AGE_NS)) {
		gp_unwinder_read_maps(unwinder);
		walk(unwinder, wait != NULL);
	}
	if (!unwinder->is_whole) {
		unwinder->functions[unwinder->depth++] = &unwinder->tree->cut;
	}
	return gp_tree_add(
		unwinder->tree, unwinder->functions, unwinder->depth);
}
