#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "counters/util/elf_object.h"

#define VERSION_HIDDEN 0x8000

#if __ELF_NATIVE_CLASS == 64
#define RELOCATION_SYMBOL ELF64_R_SYM
#else
#define RELOCATION_SYMBOL ELF32_R_SYM
#endif

/* One with an addend begins the same way. */
typedef ElfW(Rel) elf_relocation;

void gp_elf_object_init(
	struct gp_elf_object *object, const struct dl_phdr_info *info) {
	*object = (struct gp_elf_object){info->dlpi_addr,
		basename(info->dlpi_name), info->dlpi_phdr, info->dlpi_phnum};
}

/* The loader relocates a table's address, except in a read-only section. */
static uintptr_t table_address(
	const struct gp_elf_object *object, uintptr_t value) {
	return value < object->base ? object->base + value : value;
}

void gp_elf_object_read_tables(struct gp_elf_object *object) {
	if (object->strings) {
		return;
	}
	for (size_t i = 0; i < object->segment_count; i++) {
		const gp_elf_segment *segment = &object->segments[i];
		if (segment->p_type == PT_DYNAMIC) {
			object->dynamic =
				(const gp_elf_dynamic *)(object->base +
					segment->p_vaddr);
		}
	}
	for (const gp_elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		uintptr_t table = table_address(object, entry->d_un.d_ptr);
		switch (entry->d_tag) {
		case DT_SYMTAB:
			object->symbols = (const gp_elf_symbol *)table;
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
	const struct gp_elf_object *object, uint32_t index, const char *name) {
	const gp_elf_symbol *symbol = &object->symbols[index];
	unsigned type = ELF32_ST_TYPE(symbol->st_info);
	return symbol->st_shndx != SHN_UNDEF &&
		(type == STT_FUNC || type == STT_NOTYPE ||
			type == STT_OBJECT) &&
		!(object->versions &&
			object->versions[index] & VERSION_HIDDEN) &&
		strcmp(object->strings + symbol->st_name, name) == 0;
}

static uint32_t search_gnu_hash(
	const struct gp_elf_object *object, const char *name) {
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
	const struct gp_elf_object *object, const char *name) {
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

gp_function gp_elf_object_find(
	struct gp_elf_object *object, const char *name, bool variables_too) {
	gp_elf_object_read_tables(object);
	uint32_t symbol = 0;
	if (object->gnu_hash) {
		symbol = search_gnu_hash(object, name);
	} else if (object->sysv_hash) {
		symbol = search_sysv_hash(object, name);
	}
	return symbol != 0 &&
			(variables_too ||
				ELF32_ST_TYPE(
					object->symbols[symbol].st_info) !=
					STT_OBJECT)
		? (gp_function)(object->base + object->symbols[symbol].st_value)
		: NULL;
}

/* Leaves a slot in code or constants alone. */
static void write_slot(const struct gp_elf_object *object, gp_function *slot,
	gp_function value) {
	uintptr_t page_size = (uintptr_t)getpagesize();
	uintptr_t address = (uintptr_t)slot, page = address & -page_size;
	bool writable = false, sealed = false;
	for (size_t i = 0; i < object->segment_count; i++) {
		const gp_elf_segment *segment = &object->segments[i];
		uintptr_t start = object->base + segment->p_vaddr;
		uintptr_t end = start + segment->p_memsz;
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
			writable |= address >= start && address < end;
		} else if (segment->p_type == PT_GNU_RELRO) {
			/* The loader rounds both ends down. */
			sealed = page >= (start & -page_size) &&
				page < (end & -page_size);
		}
	}
	if (!writable ||
		(sealed &&
			mprotect((void *)page, page_size,
				PROT_READ | PROT_WRITE) != 0)) {
		return;
	}
	*slot = value;
	if (sealed) {
		mprotect((void *)page, page_size, PROT_READ);
	}
}

/* 0 if it has no such entry. */
static uintptr_t dynamic_value(const struct gp_elf_object *object, int tag) {
	for (const gp_elf_dynamic *entry = object->dynamic;
		entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == tag) {
			return entry->d_un.d_val;
		}
	}
	return 0;
}

/* The part of a table of relocations that can name symbols. */
struct relocations {
	uintptr_t at, end;
	size_t step;
};

static struct relocations read_relocations(
	const struct gp_elf_object *object, int tag, int size_tag) {
	bool calls = tag == DT_JMPREL;
	bool addends = calls ? dynamic_value(object, DT_PLTREL) == DT_RELA
			     : tag == DT_RELA;
	struct relocations table = {
		.at = table_address(object, dynamic_value(object, tag)),
		.step = addends ? sizeof(ElfW(Rela)) : sizeof(elf_relocation),
	};
	table.end = table.at + dynamic_value(object, size_tag);
	if (!calls) {
		/* Most name no symbol, and those come first. */
		table.at += table.step *
			dynamic_value(
				object, addends ? DT_RELACOUNT : DT_RELCOUNT);
	}
	return table;
}

static const gp_elf_symbol *symbol_of(
	const struct gp_elf_object *object, const elf_relocation *relocation) {
	return &object->symbols[RELOCATION_SYMBOL(relocation->r_info)];
}

static void redirect(const struct gp_elf_object *object,
	const elf_relocation *relocation, bool is_call,
	gp_elf_redirector choose, uintptr_t root) {
	const gp_elf_symbol *symbol = symbol_of(object, relocation);
	if (symbol == object->symbols ||
		relocation->r_offset % sizeof(gp_function) != 0) {
		return;
	}
	gp_function *slot =
		(gp_function *)(object->base + relocation->r_offset);
	struct gp_elf_redirection change =
		choose(object->strings + symbol->st_name, root);
	if (change.from && relocation->r_offset == symbol->st_value) {
		/* The program has a copy of the variable, not its address. */
		memcpy((void *)&change.from, (void *)change.from,
			sizeof(*slot));
		memcpy((void *)&change.to, (void *)change.to, sizeof(*slot));
	}
	/* A call may be unbound yet; data may have been changed since. */
	if (change.from && (is_call || *slot == change.from)) {
		write_slot(object, slot, change.to);
	}
}

static void redirect_imports(const struct gp_elf_object *object, int tag,
	int size_tag, gp_elf_redirector choose, uintptr_t root) {
	struct relocations table = read_relocations(object, tag, size_tag);
	for (; table.at < table.end; table.at += table.step) {
		const elf_relocation *relocation =
			(const elf_relocation *)table.at;
		if (symbol_of(object, relocation)->st_shndx == SHN_UNDEF) {
			redirect(object, relocation, tag == DT_JMPREL, choose,
				root);
		}
	}
}

void gp_elf_object_redirect(struct gp_elf_object *object,
	gp_elf_redirector choose, uintptr_t root) {
	gp_elf_object_read_tables(object);
	redirect_imports(object, DT_JMPREL, DT_PLTRELSZ, choose, root);
	redirect_imports(object, DT_RELA, DT_RELASZ, choose, root);
	redirect_imports(object, DT_REL, DT_RELSZ, choose, root);
}

/* Some slots are in ASan's own tables, which it forbids a program to read. */
__attribute__((no_sanitize_address)) void gp_elf_object_redirect_variables(
	struct gp_elf_object *object, gp_elf_redirector choose,
	struct gp_elf_range bound_to) {
	gp_elf_object_read_tables(object);
	struct relocations table = dynamic_value(object, DT_RELASZ) != 0
		? read_relocations(object, DT_RELA, DT_RELASZ)
		: read_relocations(object, DT_REL, DT_RELSZ);
	/* The program may have a copy, which does not show where it is from. */
	if (object->file_name[0] == '\0') {
		bound_to = (struct gp_elf_range){.size = UINTPTR_MAX};
	}
	/* A driver has tens of thousands, so the slot is looked at first. */
	uintptr_t base = object->base;
	for (; table.at < table.end; table.at += table.step) {
		const elf_relocation *relocation =
			(const elf_relocation *)table.at;
		uintptr_t offset = relocation->r_offset & -sizeof(uintptr_t);
		if (offset != 0 &&
			*(const uintptr_t *)(base + offset) - bound_to.start <=
				bound_to.size &&
			ELF32_ST_TYPE(symbol_of(object, relocation)->st_info) !=
				STT_FUNC) {
			redirect(object, relocation, false, choose,
				(uintptr_t)object->dynamic);
		}
	}
}
