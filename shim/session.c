#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "counters/selection.h"
#include "shim/drain.h"
#include "shim/log/control.h"
#include "shim/main_thread.h"
#include "shim/panel/panel.h"
#include "shim/process.h"
#include "shim/registry.h"
#include "shim/session.h"
#include "shim/stray.h"
#include "shim/thread.h"
#include "sources/sources.h"
#include "util/log.h"

static struct profiling {
	pthread_mutex_t lock; /* for starting it, and for opening samplers */
	_Atomic(struct gp_session *) session;
	atomic_bool allowed;
	atomic_bool refused;
} profiling = {PTHREAD_MUTEX_INITIALIZER};

bool gp_session_is_wanted(void) {
	if (!profiling.allowed && !profiling.refused) {
		profiling.allowed = gp_settings_allow_program();
		profiling.refused = !profiling.allowed;
	}
	return !profiling.refused;
}

/* Registered after the driver's own exit handlers, so it runs before them. */
static void save_last_frames(void) {
	struct gp_session *session = profiling.session;
	if (!session) {
		return;
	}
	int saved_errno = errno;
	gp_drain_at_exit();
	gp_writer_flush(session->writer);
	errno = saved_errno;
}

/* The game's exit handlers may have swapped since. */
__attribute__((destructor)) static void finish_session(void) {
	struct gp_session *session = profiling.session;
	if (session) {
		gp_writer_finish(session->writer);
	}
}

static void mention_shut_hardware(const struct gp_catalogue *catalogue) {
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		if (probe->status.curable && !probe->explained) {
			gp_log("%s", probe->status.text);
		}
	}
}

static struct gp_plan *make_plan(
	const struct gp_settings *settings, const struct gp_gl *gl) {
	struct gp_host host = {.gl = gl, .sync = settings->sync};
	struct gp_catalogue *catalogue = gp_catalogue_create(gp_sources, &host);
	struct gp_plan *plan = catalogue ? gp_plan_create(catalogue) : NULL;
	if (plan && settings->counters) {
		gp_select(plan, settings->counters);
		mention_shut_hardware(catalogue);
	}
	return plan;
}

/* A failure means that memory or threads ran out; the little made is kept. */
static struct gp_session *start_session(const struct gp_gl *gl) {
	struct gp_session *session = calloc(1, sizeof(*session));
	if (!session) {
		return NULL;
	}
	gp_settings_read(&session->settings);
	session->plan = make_plan(&session->settings, gl);
	if (session->plan && session->settings.overlay) {
		session->panel =
			gp_panel_create(session->plan, &session->settings);
	}
	if (!session->plan || !gp_plan_seal(session->plan)) {
		return NULL;
	}
	if (gl) {
		session->origin = (struct gp_log_origin){
			.api = gl->es ? "gles" : "gl",
			.gpu = strdup(gl->renderer),
			.vendor = strdup(gl->vendor),
			.driver = strdup(gl->version_text),
		};
	}
	session->writer =
		gp_writer_create(session->plan, gp_process()->started_ns);
	session->logger = gp_logger_create(
		session->plan, &session->settings, &session->origin);
	if (!session->writer || !session->logger) {
		return NULL;
	}
	gp_writer_add_sink(session->writer, gp_logger_sink(session->logger));
	gp_writer_add_sink(session->writer,
		gp_control_create(
			session->plan, session->logger, &session->settings));
	if (session->panel) {
		gp_writer_add_sink(session->writer,
			gp_panel_sink(session->panel, session->logger));
	}
	if (!gp_writer_start(session->writer)) {
		return NULL;
	}
	gp_main_thread_watch();
	atexit(save_last_frames);
	return session;
}

static void open_samplers(
	const struct gp_session *session, struct gp_context *context) {
	const char *gpu = session->origin.gpu;
	bool same_gpu = !gpu || strcmp(gpu, context->gl.renderer) == 0;
	if (!same_gpu) {
		gp_log("the log is of %s, so frames on %s have no hardware counters "
		       "(make the game use one GPU)",
			gpu, context->gl.renderer);
	}
	gp_context_open(context, session->plan, same_gpu);
}

struct gp_session *gp_session_join(struct gp_context *context) {
	struct gp_session *session = profiling.session;
	if (session && (!context || context->opened)) {
		return session;
	}
	pthread_mutex_lock(&profiling.lock);
	if (!profiling.session && !profiling.refused) {
		profiling.session =
			start_session(context ? &context->gl : NULL);
	}
	session = profiling.session;
	if (!session) {
		profiling.refused = true;
		gp_log("out of memory or threads, so the game is not profiled (see 'ulimit -a')");
	} else if (context) {
		open_samplers(session, context);
	}
	pthread_mutex_unlock(&profiling.lock);
	return session;
}

void gp_session_abandon(void) {
	struct gp_session *session = profiling.session;
	if (session) {
		gp_writer_abandon(session->writer);
	}
	profiling = (struct profiling){PTHREAD_MUTEX_INITIALIZER};
	gp_registry_abandon();
	gp_stray_abandon();
	gp_this_thread.context = NULL;
	gp_this_thread.plain_draws = NULL;
}
