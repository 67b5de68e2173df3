#include <dlfcn.h>
#include <errno.h>

#include "shim/hooks/lookup.h"
#include "shim/hooks/thread.h"
#include "shim/session/lifecycle.h"

static struct gp_elf_redirection choose_variable(
	const char *name, uintptr_t user) {
	size_t hook =
		gp_may_be_hooked(name) ? gp_hook_by_name(name) : gp_hook_count;
	gp_function variable =
		hook != gp_hook_count ? gp_elf_find_variable(name, user) : NULL;
	return (struct gp_elf_redirection){
		.from = variable ? gp_hook_entry(hook, 0) : NULL,
		.to = variable};
}

void gp_lookup_restore_variables(void) {
	int saved_errno = errno;
	gp_elf_redirect_variables(choose_variable);
	errno = saved_errno;
}

gp_function gp_lookup_proc_address(
	const char *name, gp_function real, const struct gp_route *getter) {
	gp_lookup_restore_variables();
	size_t hook = real && name ? gp_hook_by_name(name) : gp_hook_count;
	/* Drivers make up stubs outside any library: use the getter's. */
	return hook != gp_hook_count ? gp_route_bind(hook, real, getter->origin)
				     : real;
}

/*
 * The look-up met our own export, which must not make a missing function seem
 * to exist. Leaves dlerror as a look-up with this answer would.
 */
static gp_function find_behind_us(const struct gp_symbol_query *query) {
	gp_function real =
		(gp_function)query->libc_dlsym(RTLD_NEXT, query->name);
	if (!real && query->handle == RTLD_DEFAULT) {
		real = gp_elf_find_in_dependencies(query->name, query->caller);
		if (real) {
			dlerror();
		}
	}
	return real;
}

static gp_function find_first(const struct gp_symbol_query *query) {
	gp_function own = query->deep && query->handle == RTLD_DEFAULT
		? gp_elf_find_in_dependencies(query->name, query->caller)
		: NULL;
	if (own) {
		dlerror();
		return own;
	}
	return (gp_function)query->next_dlsym(query->handle, query->name);
}

bool gp_lookup_symbol(const struct gp_symbol_query *query, void **answer) {
	size_t hook = gp_hook_by_name(query->name);
	if (hook == gp_hook_count) {
		return false;
	}
	if (query->handle == RTLD_NEXT) {
		/*
		 * From behind us it never meets our export; from before, it is
		 * right to meet it if there is a real function to pass on to.
		 */
		*answer = NULL;
		return gp_elf_place_of(query->caller) == GP_ELF_BEFORE_US &&
			!find_behind_us(query);
	}

	gp_function exported = gp_hook_entry(hook, 0);
	gp_function real = find_first(query);
	if (real == exported) {
		real = find_behind_us(query);
		if (real && !gp_routes[hook][0].real) {
			/* So that it equals the linked function's address. */
			gp_route_link(hook, query->caller);
		}
	}
	/* Vulkan's loader looks up its layers by these names, in a hook. */
	bool is_below = query->name[0] == 'v' && gp_this_thread.in_hook;
	if (real && !is_below && !gp_elf_is_variable((uintptr_t)real)) {
		bool made_up =
			gp_elf_place_of((uintptr_t)real) == GP_ELF_UNLOADED;
		real = gp_route_bind(
			hook, real, made_up ? query->caller : (uintptr_t)real);
	}
	*answer = (void *)real;
	return true;
}

void gp_lookup_forget_unloaded(void) {
	int saved_errno = errno;
	gp_routes_forget_unloaded();
	GP_TELL_FRONT_ENDS(forget_unloaded);
	errno = saved_errno;
}
