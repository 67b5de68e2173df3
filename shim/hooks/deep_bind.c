#include <errno.h>
#include <link.h>
#include <string.h>

#include "counters/util/hash.h"
#include "shim/hooks/deep_bind.h"
#include "shim/hooks/routes.h"

/* The loaded objects that have one file name, in whatever folder. */
struct namesakes {
	uint32_t hash;
	uint32_t count;
	uintptr_t latest;
};

_Thread_local bool gp_deep_bind_pending;
static _Thread_local struct namesakes expected;

static int note_namesake(struct dl_phdr_info *info, size_t size, void *data) {
	struct namesakes *namesakes = data;
	if (gp_hash_text(basename(info->dlpi_name)) != namesakes->hash) {
		return 0;
	}
	namesakes->count++;
	for (size_t i = 0; i < info->dlpi_phnum; i++) {
		if (info->dlpi_phdr[i].p_type == PT_DYNAMIC) {
			namesakes->latest =
				info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
		}
	}
	return 0;
}

static struct namesakes find_namesakes(uint32_t hash) {
	struct namesakes namesakes = {hash};
	dl_iterate_phdr(note_namesake, &namesakes);
	return namesakes;
}

void gp_deep_bind_expect(const char *file) {
	expected = find_namesakes(gp_hash_text(basename(file)));
	gp_deep_bind_pending = true;
}

static struct gp_elf_redirection choose(const char *name, uintptr_t root) {
	size_t hook = gp_hook_by_name(name);
	struct gp_elf_redirection change = {
		.to = gp_deep_bind_loader_hook(name)};
	if (change.to || hook != gp_hook_count) {
		/* If it is not there, the import falls to our export anyway. */
		change.from = gp_elf_find_in_dependencies(name, root);
	}
	if (change.from && !change.to) {
		change.to = gp_route_bind(
			hook, change.from, (uintptr_t)change.from);
	}
	return change;
}

void gp_deep_bind_redirect(void) {
	int saved_errno = errno;
	struct namesakes now = find_namesakes(expected.hash);
	if (now.count > expected.count) {
		gp_deep_bind_pending = false;
		gp_elf_redirect_imports(now.latest, choose);
	}
	errno = saved_errno;
}
