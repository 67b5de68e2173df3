#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "counters/selection.h"
#include "counters/times.h"
#include "counters/util/array.h"
#include "counters/util/log.h"
#include "shim/keys/keys.h"
#include "shim/panel/panel.h"
#include "shim/record/control.h"
#include "shim/record/event.h"
#include "shim/record/event_tables.h"
#include "shim/record/pass_table.h"
#include "shim/record/process.h"
#include "shim/session/session.h"
#include "shim/sources.h"

static struct profiling {
	pthread_mutex_t lock; /* for starting it, and for opening samplers */
	_Atomic(struct gp_session *) session;
	atomic_bool allowed;
	atomic_bool refused;
	size_t early_swaps;
	atomic_size_t early_count;
} profiling = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Apart from the rest, which each forked child has to clear. */
static struct gp_frame early_frames[16];

bool gp_session_is_wanted(void) {
	if (!profiling.allowed && !profiling.refused) {
		profiling.allowed = gp_settings_allow_program();
		profiling.refused = !profiling.allowed;
	}
	return !profiling.refused;
}

static void mention_shut_hardware(const struct gp_catalogue *catalogue) {
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		if (probe->status.curable && !probe->explained) {
			gp_log("%s", probe->status.text);
		}
	}
}

static bool asks_for_passes(const struct gp_settings *settings) {
	return settings->passes != 0 && settings->passes != GP_PASSES_UNASKED;
}

static void plan_passes(struct gp_plan *plan) {
	size_t slot = 0;
	gp_plan_add_extra(plan, "gpu_ms", &slot);
	struct gp_status why;
	const struct gp_counter *slowed =
		gp_catalogue_find(plan->catalogue, GP_SLOWED_COLUMN);
	if (slowed && !gp_plan_add(plan, slowed, GP_CHOICE_DEFAULT, &why)) {
		gp_log("slowed frames are not marked: %s", why.text);
	}
}

static bool wants_passes(
	const struct gp_settings *settings, const struct gp_queue *queue) {
	struct gp_driver driver = queue ? queue->impl->describe(queue).driver
					: (struct gp_driver){0};
	return gp_passes_are_on(settings->passes, &driver);
}

static struct gp_plan *make_plan(
	const struct gp_settings *settings, const struct gp_queue *queue) {
	struct gp_host host = {.queue = queue,
		.sync = settings->sync,
		.cuts_counters = asks_for_passes(settings)};
	struct gp_catalogue *catalogue = gp_catalogue_create(gp_sources, &host);
	struct gp_plan *plan = catalogue ? gp_plan_create(catalogue) : NULL;
	if (plan && settings->counters) {
		gp_select(plan, settings->counters);
		mention_shut_hardware(catalogue);
	}
	if (plan && host.cuts_counters) {
		plan_passes(plan);
	}
	return plan;
}

/* Before the sinks that use its rows. NULL if there is no memory. */
static const struct gp_slow_rows *add_slow_calls(struct gp_session *session) {
	struct gp_slow_calls *slow = gp_slow_calls_create();
	if (!slow) {
		return NULL;
	}
	const struct gp_slow_rows *rows = gp_slow_calls_rows(slow);
	gp_writer_add_sink(session->writer, gp_slow_calls_sink(slow));
	gp_logger_add_table(session->logger, gp_event_table_create(rows));
	if (gp_settings_save_shaders()) {
		gp_logger_add_table(
			session->logger, gp_shader_table_create(rows));
	}
	return rows;
}

/* A failure means that memory or threads ran out; the little made is kept. */
static struct gp_session *start_session(const struct gp_queue *queue) {
	struct gp_session *session = calloc(1, sizeof(*session));
	if (!session) {
		return NULL;
	}
	gp_settings_read(&session->settings);
	session->plan = make_plan(&session->settings, queue);
	struct gp_gpu_info info =
		queue ? queue->impl->describe(queue) : (struct gp_gpu_info){0};
	if (session->plan &&
		(session->settings.overlay || session->settings.keys)) {
		session->panel = gp_panel_create(session->plan,
			&session->settings, info.driver.software);
	}
	if (!session->plan || !gp_plan_seal(session->plan)) {
		return NULL;
	}
	if (queue) {
		session->origin = (struct gp_log_origin){
			.api = info.api,
			.gpu = strdup(info.name),
			.vendor = strdup(info.vendor),
			.driver = strdup(info.version),
		};
	}
	session->writer =
		gp_writer_create(session->plan, gp_process()->started_ns);
	session->logger = gp_logger_create(
		session->plan, &session->settings, &session->origin);
	if (!session->writer || !session->logger) {
		return NULL;
	}
	session->has_passes = wants_passes(&session->settings, queue) &&
		gp_writer_allow_passes(session->writer);
	if (session->has_passes) {
		gp_logger_add_table(session->logger,
			gp_pass_table_create(session->plan,
				asks_for_passes(&session->settings)));
	}
	const struct gp_slow_rows *slow_rows = add_slow_calls(session);
	if (!slow_rows) {
		return NULL;
	}
	gp_writer_add_sink(session->writer, gp_logger_sink(session->logger));
	gp_writer_add_sink(session->writer,
		gp_control_create(
			session->plan, session->logger, &session->settings));
	if (session->settings.keys) {
		gp_writer_add_sink(session->writer,
			gp_keys_start(&session->settings, session->logger));
	}
	if (session->panel) {
		gp_writer_add_sink(session->writer,
			gp_panel_sink(
				session->panel, session->logger, slow_rows));
	}
	if (!gp_writer_start(session->writer)) {
		return NULL;
	}
	return session;
}

static void open_samplers(
	const struct gp_session *session, struct gp_stream *stream) {
	const char *gpu = session->origin.gpu;
	const char *name = stream->queue->impl->describe(stream->queue).name;
	bool same_gpu = !gpu || strcmp(gpu, name) == 0;
	if (!same_gpu) {
		gp_log("the log is of %s, so frames on %s have no hardware counters "
		       "(make the game use one GPU)",
			gpu, name);
	}
	gp_stream_open(stream, session->plan, same_gpu);
	if (session->has_passes &&
		wants_passes(&session->settings, stream->queue)) {
		gp_stream_allow_passes(
			stream, session->writer, session->settings.passes);
	}
}

bool gp_session_can_wait(void) {
	if (profiling.session) {
		return false;
	}
	pthread_mutex_lock(&profiling.lock);
	bool has_room = profiling.early_swaps < GP_LENGTH(early_frames);
	profiling.early_swaps += has_room;
	pthread_mutex_unlock(&profiling.lock);
	return has_room;
}

void gp_session_keep_early(const struct gp_frame *frame) {
	pthread_mutex_lock(&profiling.lock);
	early_frames[profiling.early_count++] = *frame;
	pthread_mutex_unlock(&profiling.lock);
}

static void submit_early_frames(struct gp_writer *writer) {
	for (size_t i = 0; i < profiling.early_count; i++) {
		struct gp_frame *frame = gp_writer_claim_frame(writer);
		if (frame) {
			early_frames[i].cells = frame->cells;
			*frame = early_frames[i];
			gp_writer_submit(writer, frame);
		}
	}
	profiling.early_count = 0;
}

struct gp_session *gp_session_get(void) {
	return profiling.session;
}

struct gp_session *gp_session_at_exit(void) {
	return profiling.early_count > 0 ? gp_session_join(NULL)
					 : profiling.session;
}

__attribute__((cold, noinline)) static struct gp_session *start_and_join(
	struct gp_stream *stream) {
	pthread_mutex_lock(&profiling.lock);
	if (!profiling.session && !profiling.refused) {
		profiling.session =
			start_session(stream ? stream->queue : NULL);
	}
	struct gp_session *session = profiling.session;
	if (!session) {
		profiling.refused = true;
		gp_log("out of memory or threads, so the game is not profiled (see 'ulimit -a')");
	} else {
		submit_early_frames(session->writer);
		if (stream && !stream->opened) {
			open_samplers(session, stream);
		}
	}
	pthread_mutex_unlock(&profiling.lock);
	return session;
}

struct gp_session *gp_session_join(struct gp_stream *stream) {
	struct gp_session *session = profiling.session;
	bool is_ready = session && (!stream || stream->opened) &&
		profiling.early_count == 0;
	return is_ready ? session : start_and_join(stream);
}

void gp_session_abandon(void) {
	struct gp_session *session = profiling.session;
	if (session) {
		gp_writer_abandon(session->writer);
	}
	gp_events_abandon();
	profiling = (struct profiling){.lock = PTHREAD_MUTEX_INITIALIZER};
}
