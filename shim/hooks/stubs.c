/* Makes each row of table.h into its entry points. */
#include <epoxy/glx.h>

#include "shim/hooks/handlers.h"
#include "shim/hooks/routes.h"

/* clang-format off */

/* (GLenum, GLint) becomes "GLenum a1, GLint a2" or "a1, a2". */
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name
#define EACH_0(f, ...)
#define EACH_1(f, t1) f(t1, a1)
#define EACH_2(f, t1, t2) EACH_1(f, t1), f(t2, a2)
#define EACH_3(f, t1, t2, t3) EACH_2(f, t1, t2), f(t3, a3)
#define EACH_4(f, t1, t2, t3, t4) EACH_3(f, t1, t2, t3), f(t4, a4)
#define EACH_5(f, t1, t2, t3, t4, t5) EACH_4(f, t1, t2, t3, t4), f(t5, a5)
#define EACH_6(f, t1, t2, t3, t4, t5, t6) EACH_5(f, t1, t2, t3, t4, t5), f(t6, a6)
#define EACH_7(f, t1, t2, t3, t4, t5, t6, t7) EACH_6(f, t1, t2, t3, t4, t5, t6), f(t7, a7)
#define EACH_8(f, t1, t2, t3, t4, t5, t6, t7, t8) EACH_7(f, t1, t2, t3, t4, t5, t6, t7), f(t8, a8)
#define EACH_9(f, t1, t2, t3, t4, t5, t6, t7, t8, t9) EACH_8(f, t1, t2, t3, t4, t5, t6, t7, t8), f(t9, a9)
#define EACH_10(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10) EACH_9(f, t1, t2, t3, t4, t5, t6, t7, t8, t9), f(t10, a10)
#define EACH_11(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11) EACH_10(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10), f(t11, a11)
#define EACH_12(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12) EACH_11(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11), f(t12, a12)
#define EACH_13(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12, t13) EACH_12(f, t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12), f(t13, a13)
#define PICK(t1, t2, t3, t4, t5, t6, t7, t8, t9, t10, t11, t12, t13, each, ...) each
#define EACH(f, ...) PICK(__VA_ARGS__ __VA_OPT__(,) EACH_13, EACH_12, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, EACH_0, )(f, __VA_ARGS__)
#define VOID_IF_EMPTY(...) PICK(__VA_ARGS__ __VA_OPT__(,) , , , , , , , , , , , , , void, )
#define PARAMETERS(...) EACH(PARAMETER, __VA_ARGS__) VOID_IF_EMPTY(__VA_ARGS__)
#define ARGUMENTS(...) EACH(ARGUMENT, __VA_ARGS__)
#define LEADING_PARAMETERS(...) EACH(PARAMETER, __VA_ARGS__) __VA_OPT__(,)
#define LEADING_ARGUMENTS(...) EACH(ARGUMENT, __VA_ARGS__) __VA_OPT__(,)

/*
 * `id` is the function's name behind an underscore, which keeps it from
 * libepoxy's macros. `give` is "return", or nothing for a void function.
 * `shortcut` may deal with the call before its handler sees it.
 */
#define ENTRY(type, id, types, give, shortcut, index) \
	static type entry##index##id(PARAMETERS types) { \
		shortcut(CALL(type, types, REAL_OF(&gp_routes[GP_HOOK##id][index]))) \
		give handle##id(LEADING_ARGUMENTS types &gp_routes[GP_HOOK##id][index]); \
	}

#define ENTRIES(type, id, symbol, types, give, nothing, shortcut) \
	ENTRY(type, id, types, give, shortcut, 1) \
	ENTRY(type, id, types, give, shortcut, 2) \
	ENTRY(type, id, types, give, shortcut, 3) \
	ENTRY(type, id, types, give, shortcut, 4) \
	ENTRY(type, id, types, give, shortcut, 5) \
	__attribute__((cold, noinline)) \
	static type link##id(LEADING_PARAMETERS types uintptr_t caller) { \
		if (!gp_route_link(GP_HOOK##id, caller)) { \
			return nothing; \
		} \
		give handle##id(LEADING_ARGUMENTS types &gp_routes[GP_HOOK##id][0]); \
	} \
	static type entry0##id(PARAMETERS types) { \
		gp_function real = atomic_load_explicit(&gp_routes[GP_HOOK##id][0].real, memory_order_acquire); \
		if (!real) { \
			give link##id(LEADING_ARGUMENTS types (uintptr_t)__builtin_return_address(0)); \
		} else { \
			shortcut(CALL(type, types, real)) \
			give handle##id(LEADING_ARGUMENTS types &gp_routes[GP_HOOK##id][0]); \
		} \
	} \
	__attribute__((visibility("default"), alias("entry0" #id))) \
	type export##id(PARAMETERS types) __asm__(symbol);

#define REAL_OF(route) atomic_load_explicit(&(route)->real, memory_order_relaxed)
#define CALL(type, types, function) ((type (*)(PARAMETERS types))(function))(ARGUMENTS types)
#define REAL(type, types) CALL(type, types, REAL_OF(route))

/* A handler has a shortcut if it defines HANDLER_SHORTCUT as ", MACRO". */
#define NO_SHORTCUT(call)
#define SECOND(first, second, ...) second
#define SHORTCUT_OF(...) SECOND(__VA_ARGS__, NO_SHORTCUT, )

#define GP_PROC(name, types, handler, ...) \
	__attribute__((noinline)) static void handle_##name(LEADING_PARAMETERS types const struct gp_route *route) { \
		handler(REAL(void, types), __VA_ARGS__) \
	} \
	ENTRIES(void, _##name, #name, types, , , SHORTCUT_OF(handler##_SHORTCUT))

#define GP_FUNC(type, name, types, handler, ...) \
	__attribute__((noinline)) static type handle_##name(LEADING_PARAMETERS types const struct gp_route *route) { \
		type result; \
		handler(result = REAL(type, types), __VA_ARGS__) \
		return result; \
	} \
	ENTRIES(type, _##name, #name, types, return, 0, NO_SHORTCUT)

#include "shim/hooks/table.h"
#undef GP_PROC
#undef GP_FUNC

/* Code, because a table of addresses would be relocated in every process. */
#define ENTRY_CASE(id) \
	case GP_HOOK##id: \
		return pick(route, (gp_function)entry0##id, (gp_function)entry1##id, \
			(gp_function)entry2##id, (gp_function)entry3##id, \
			(gp_function)entry4##id, (gp_function)entry5##id);
#define GP_PROC(name, ...) ENTRY_CASE(_##name)
#define GP_FUNC(type, name, ...) ENTRY_CASE(_##name)

/* clang-format on */

__attribute__((noinline)) static gp_function pick(unsigned route,
	gp_function e0, gp_function e1, gp_function e2, gp_function e3,
	gp_function e4, gp_function e5) {
	const gp_function entries[GP_ROUTE_COUNT] = {e0, e1, e2, e3, e4, e5};
	return entries[route];
}

gp_function gp_hook_entry(enum gp_hook hook, unsigned route) {
	switch (hook) {
#include "shim/hooks/table.h"
	default:
		return NULL;
	}
}
