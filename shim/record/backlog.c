#include <stdlib.h>

#include "counters/util/log.h"
#include "shim/record/backlog.h"

#define MOST_MIB 64

void gp_backlog_drop_oldest(struct gp_backlog *backlog) {
	struct gp_kept_frame *frame = backlog->oldest;
	backlog->oldest = frame->next;
	backlog->bytes -= frame->size;
	free(frame);
}

char *gp_backlog_add(struct gp_backlog *backlog,
	const struct gp_frame_lines *lines, int64_t keep_ns) {
	size_t size = sizeof(struct gp_kept_frame);
	for (size_t i = 0; i < GP_FILE_KINDS; i++) {
		size += lines->lengths[i];
	}
	while (backlog->oldest &&
		lines->ns - backlog->oldest->lines.ns > keep_ns) {
		gp_backlog_drop_oldest(backlog);
	}
	while (backlog->oldest &&
		backlog->bytes + size > (size_t)MOST_MIB << 20) {
		if (!backlog->overflowed) {
			gp_log("GPUPROF_KEEP needs more than %d MiB, so fewer seconds are kept "
			       "(choose fewer counters)",
				MOST_MIB);
		}
		backlog->overflowed = true;
		gp_backlog_drop_oldest(backlog);
	}
	struct gp_kept_frame *frame = malloc(size);
	if (!frame) {
		return NULL;
	}
	*frame = (struct gp_kept_frame){.size = size, .lines = *lines};
	*(backlog->oldest ? &backlog->newest->next : &backlog->oldest) = frame;
	backlog->newest = frame;
	backlog->bytes += size;
	return frame->text;
}
