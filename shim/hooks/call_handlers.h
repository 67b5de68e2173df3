#ifndef GP_SHIM_HOOKS_CALL_HANDLERS_H
#define GP_SHIM_HOOKS_CALL_HANDLERS_H

/* The handlers of call_table.h, which work as those of handlers.h do. */

#include "counters/calls/tally.h"
#include "shim/calls/programs.h"
#include "shim/calls/uploads.h"
#include "shim/context.h"
#include "shim/thread.h"
#include "shim/watch.h"
#include "util/ticks.h"

#define TIMED(call, total) \
	gp_tally_start(total); \
	call; \
	gp_tally_stop(total)

#define TIME(call, total) OUTERMOST(call, TIMED(call, GP_TOTAL_##total))

#define IF_MEASURED(action) \
	if (gp_this_thread.context && gp_this_thread.context->measuring) { \
		action; \
	}

#define FLUSHING(...) \
	IF_MEASURED(gp_watch_flush()); \
	__VA_ARGS__

#define FLUSH(call, ...) OUTERMOST(call, FLUSHING(call))

#define WAITING(call) FLUSHING(TIMED(call, GP_TOTAL_SYNC_TIME))

#define WAIT(call, ...) OUTERMOST(call, WAITING(call))

#define WORKING(call) \
	IF_MEASURED(gp_watch_work()); \
	uint64_t started = gp_ticks(); \
	call; \
	gp_tally_add_work(gp_ticks() - started)

#define WORK(call, ...) OUTERMOST(call, WORKING(call))

#define MIPMAP(call, ...) \
	OUTERMOST(call, WORKING(TIMED(call, GP_TOTAL_UPLOAD_TIME)))

#define MAPPING(call, reads) \
	if (reads) { \
		WAITING(call); \
	} else { \
		TIMED(call, GP_TOTAL_UPLOAD_TIME); \
	}

#define FRAMEBUFFER(call, ...) \
	AMEND(call, gp_tally_add(GP_TOTAL_FRAMEBUFFER_SWITCHES, 1); if (a1 != \
		GL_READ_FRAMEBUFFER){IF_MEASURED(gp_watch_target())})

#define USE_PROGRAMS(call, use) \
	OUTERMOST(call, gp_programs_use(use); WORKING(call); \
		  gp_tally_stop(GP_TOTAL_FIRST_DRAW_TIME))

/* Part of each entry point of a draw, so that nothing moves its arguments. */
#define PLAIN_DRAW(call) \
	struct gp_tally *tally = gp_this_thread.plain_draws; \
	if (__builtin_expect((uintptr_t)tally > gp_this_thread.in_hook, 1)) { \
		gp_this_thread.in_hook = UINTPTR_MAX; \
		gp_tally_draw(tally); \
		uint64_t started = gp_ticks(); \
		call; \
		tally->work_ticks += gp_ticks() - started; \
		gp_hook_leave(); \
		return; \
	}

#define DRAW(call, ...) USE_PROGRAMS(call, GP_USE_DRAW)
#define DRAW_SHORTCUT , PLAIN_DRAW
#define IMMEDIATE_DRAW(call, ...) USE_PROGRAMS(call, GP_USE_IMMEDIATE_DRAW)
#define IMMEDIATE_DRAW_SHORTCUT , PLAIN_DRAW
#define DISPATCH(call, ...) USE_PROGRAMS(call, GP_USE_DISPATCH)

#define COMPILE(call, action) \
	OUTERMOST(call, TIMED(call, GP_TOTAL_SHADER_TIME); \
		  gp_tally_add(GP_TOTAL_SHADERS_COMPILED, 1); action)

#define LINK(call, ...) \
	OUTERMOST(call, TIMED(call, GP_TOTAL_SHADER_TIME); \
		  gp_program_linked(a1))

/* Games make these calls for every draw, but only a new program can wait. */
#define TIMED_IF_NEW(call, program) \
	if (gp_program_is_new(program)) { \
		TIMED(call, GP_TOTAL_SHADER_TIME); \
	} else { \
		call; \
	}

#define INSPECT_PROGRAM(call, ...) OUTERMOST(call, TIMED_IF_NEW(call, a1))

#define USE_PROGRAM(call, program) \
	OUTERMOST(call, gp_program_bound(program); TIMED_IF_NEW(call, program))

#define CREATE_CONTEXT(call, window_system, share) \
	AMEND(call, \
		gp_programs_join_group((uintptr_t)result, (uintptr_t)(share), \
			window_system, route->origin, (uintptr_t)a1))

#define UPLOAD(call, bytes) \
	OUTERMOST(call, TIMED(call, GP_TOTAL_UPLOAD_TIME); gp_uploaded(bytes))

#define IMAGE(call, width, height, depth, format, type, pixels) \
	UPLOAD(call, \
		gp_has_pixels(pixels) \
			? gp_image_bytes(width, height, depth, format, type) \
			: 0)

#define SUB_IMAGE(call, ...) UPLOAD(call, gp_image_bytes(__VA_ARGS__))

#define COMPRESSED_IMAGE(call, size, pixels) \
	UPLOAD(call, gp_has_pixels(pixels) ? (size) : 0)

#define BUFFER_DATA(call, size, data) UPLOAD(call, (data) ? (size) : 0)

#define MAP(call, naming) \
	OUTERMOST(call, MAPPING(call, a2 != GL_WRITE_ONLY); gp_uploaded( \
		result && a2 != GL_READ_ONLY ? gp_buffer_bytes(naming, a1) \
					     : 0))

#define MAP_RANGE(call, ...) \
	OUTERMOST(call, MAPPING(call, a4 &GL_MAP_READ_BIT); \
		  gp_uploaded(result && gp_map_writes_all(a4) ? a3 : 0))

#endif
