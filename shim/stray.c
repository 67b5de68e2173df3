#include <pthread.h>
#include <stdlib.h>

#include "shim/stray.h"
#include "util/array.h"

static struct strays {
	pthread_mutex_t lock;
	atomic_bool closed; /* the session has started */
	atomic_size_t count;
	size_t reserved;
	struct gp_frame frames[16];
} strays;

/* The game never swapped with a context. */
static void submit_at_exit(void) {
	struct gp_session *session =
		strays.count > 0 ? gp_session_join(NULL) : NULL;
	if (session) {
		gp_stray_submit(session);
	}
}

bool gp_stray_reserve(void) {
	if (strays.closed) {
		return false;
	}
	pthread_mutex_lock(&strays.lock);
	bool has_room = strays.reserved < GP_LENGTH(strays.frames);
	if (has_room && strays.reserved++ == 0) {
		atexit(submit_at_exit);
	}
	pthread_mutex_unlock(&strays.lock);
	return has_room;
}

void gp_stray_keep(const struct gp_frame *frame) {
	pthread_mutex_lock(&strays.lock);
	strays.frames[strays.count++] = *frame;
	pthread_mutex_unlock(&strays.lock);
}

void gp_stray_submit(struct gp_session *session) {
	if (strays.closed && strays.count == 0) {
		return;
	}
	pthread_mutex_lock(&strays.lock);
	strays.closed = true;
	for (size_t i = 0; i < strays.count; i++) {
		struct gp_frame *frame = gp_writer_claim_frame(session->writer);
		if (frame) {
			strays.frames[i].cells = frame->cells;
			*frame = strays.frames[i];
			gp_writer_submit(session->writer, frame);
		}
	}
	strays.count = 0;
	pthread_mutex_unlock(&strays.lock);
}

void gp_stray_abandon(void) {
	if (strays.reserved > 0 || strays.closed) {
		strays = (struct strays){PTHREAD_MUTEX_INITIALIZER};
	}
}
