#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/common/capture/events.h"
#include "cli/common/capture/hitches.h"
#include "cli/common/capture/passes.h"
#include "cli/common/memory.h"
#include "cli/common/progress.h"
#include "cli/export/export.h"
#include "cli/export/protobuf.h"
#include "counters/util/clock.h"
#include "counters/util/log.h"

/* Field numbers and values, from Perfetto's protos/perfetto/trace/. */
enum {
	TRACE_PACKET = 1
};
enum {
	PACKET_SNAPSHOT = 6,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE = 10,
	PACKET_EVENT = 11,
	PACKET_CLOCK = 58,
	PACKET_TRACK = 60,
};
enum {
	SNAPSHOT_CLOCK = 1,
	READING_CLOCK = 1,
	READING_TIMESTAMP = 2
};
enum {
	BUILTIN_REALTIME = 1,
	BUILTIN_MONOTONIC = 3,
	BUILTIN_BOOTTIME = 6
};
enum {
	TRACK_UUID = 1,
	TRACK_NAME = 2,
	TRACK_PROCESS = 3,
	TRACK_PARENT = 5,
	TRACK_COUNTER = 8,
};
enum {
	PROCESS_PID = 1,
	PROCESS_NAME = 6,
	COUNTER_UNIT_NAME = 6
};
enum {
	EVENT_ANNOTATION = 4,
	EVENT_TYPE = 9,
	EVENT_TRACK = 11,
	EVENT_NAME = 23,
	EVENT_REAL_VALUE = 44,
};
enum {
	ANNOTATION_COUNT = 3,
	ANNOTATION_REAL = 5,
	ANNOTATION_TEXT = 6,
	ANNOTATION_NAME = 10
};
enum event_type {
	SLICE_BEGIN = 1,
	SLICE_END = 2,
	INSTANT = 3,
	COUNTER = 4
};

/* Keeps time_s plus a clock's reading within a signed 64-bit timestamp. */
#define TIME_S_MAX 4e9

struct trace {
	const struct gp_capture *capture;
	FILE *out;
	bool has_clocks;
	uint64_t process_track, last_track;
	/* From the outermost to the innermost. */
	struct gp_message file, packet, body, detail;
	struct gp_progress progress;
};

/* When a frame began and ended. */
struct interval {
	uint64_t start_ns, end_ns;
};

static void write_packet(struct trace *trace, unsigned body_field) {
	gp_message_put_count(&trace->packet, PACKET_SEQUENCE, 1);
	gp_message_put_message(&trace->packet, body_field, &trace->body);
	gp_message_put_message(&trace->file, TRACE_PACKET, &trace->packet);
	fwrite_unlocked(trace->file.bytes, 1, trace->file.length, trace->out);
	trace->file.length = 0;
}

static void put_reading(struct trace *trace, uint64_t clock, uint64_t ns) {
	gp_message_put_count(&trace->detail, READING_CLOCK, clock);
	gp_message_put_count(&trace->detail, READING_TIMESTAMP, ns);
	gp_message_put_message(&trace->body, SNAPSHOT_CLOCK, &trace->detail);
}

/* With this, Perfetto moves our times to BOOTTIME, as system traces have. */
static void write_clocks(struct trace *trace) {
	put_reading(trace, BUILTIN_MONOTONIC, trace->capture->monotonic_ns);
	put_reading(trace, BUILTIN_BOOTTIME, trace->capture->boottime_ns);
	if (trace->capture->realtime_ns > 0) {
		put_reading(
			trace, BUILTIN_REALTIME, trace->capture->realtime_ns);
	}
	write_packet(trace, PACKET_SNAPSHOT);
}

static void write_process(struct trace *trace, const char *program) {
	uint64_t pid = trace->capture->pid > 0 ? trace->capture->pid : 1;
	/* Joined traces share their uuids, so keep clear of small ones. */
	trace->process_track = trace->last_track = pid << 32;
	gp_message_put_count(&trace->detail, PROCESS_PID, pid);
	gp_message_put_text(&trace->detail, PROCESS_NAME,
		program ? program : basename(trace->capture->path));
	gp_message_put_count(&trace->body, TRACK_UUID, trace->process_track);
	gp_message_put_message(&trace->body, TRACK_PROCESS, &trace->detail);
	write_packet(trace, PACKET_TRACK);
}

/* A `unit` makes it a counter's track. Returns the track. */
static uint64_t write_track(struct trace *trace, uint64_t parent,
	const char *name, const char *unit) {
	gp_message_put_count(&trace->body, TRACK_UUID, ++trace->last_track);
	gp_message_put_count(&trace->body, TRACK_PARENT, parent);
	gp_message_put_text(&trace->body, TRACK_NAME, name);
	if (unit) {
		gp_message_put_text(&trace->detail, COUNTER_UNIT_NAME, unit);
		gp_message_put_message(
			&trace->body, TRACK_COUNTER, &trace->detail);
	}
	write_packet(trace, PACKET_TRACK);
	return trace->last_track;
}

/* Whatever else the event has is in `body` already. */
static void write_event(struct trace *trace, uint64_t track,
	enum event_type type, uint64_t ns) {
	gp_message_put_count(&trace->body, EVENT_TYPE, type);
	gp_message_put_count(&trace->body, EVENT_TRACK, track);
	gp_message_put_count(&trace->packet, PACKET_TIMESTAMP, ns);
	if (trace->has_clocks) {
		gp_message_put_count(
			&trace->packet, PACKET_CLOCK, BUILTIN_MONOTONIC);
	}
	write_packet(trace, PACKET_EVENT);
}

/* The value is in `detail` already. */
static void annotate(struct trace *trace, const char *name) {
	gp_message_put_text(&trace->detail, ANNOTATION_NAME, name);
	gp_message_put_message(&trace->body, EVENT_ANNOTATION, &trace->detail);
}

static void name_event(struct trace *trace, const char *name, uint64_t frame) {
	gp_message_put_text(&trace->body, EVENT_NAME, name);
	if (frame > 0) {
		gp_message_put_count(&trace->detail, ANNOTATION_COUNT, frame);
		annotate(trace, "frame");
	}
}

static uint64_t timestamp(const struct trace *trace, double time_s) {
	uint64_t zero_ns = trace->has_clocks ? trace->capture->monotonic_ns : 0;
	return zero_ns +
		(uint64_t)llround(fmin(fmax(time_s, 0), TIME_S_MAX) * 1e9);
}

/* Rounding in the log must not make frames overlap, which would nest them. */
static struct interval *place_frames(
	const struct trace *trace, const struct gp_span *span) {
	const double *time_s = gp_span_time_s(span);
	struct interval *frames = gp_alloc(span->count, sizeof(*frames));
	uint64_t free_ns = 0;
	for (size_t row = 0; row < span->count; row++) {
		double length_s = span->capture->sampled
			? 0
			: fmax(gp_capture_elapsed_ms(
				       span->capture, span->first + row),
				  0) /
				1e3;
		uint64_t start_ns = timestamp(trace, time_s[row] - length_s);
		uint64_t end_ns = timestamp(trace, time_s[row]);
		frames[row].start_ns = start_ns > free_ns ? start_ns : free_ns;
		frames[row].end_ns = free_ns =
			end_ns > free_ns ? end_ns : free_ns;
	}
	return frames;
}

static void write_slice(
	struct trace *trace, uint64_t track, struct interval interval) {
	write_event(trace, track, SLICE_BEGIN, interval.start_ns);
	write_event(trace, track, SLICE_END, interval.end_ns);
}

static void write_hitches(struct trace *trace, uint64_t track,
	struct gp_verdicts verdicts, const struct interval *frames) {
	for (size_t i = 0; i < verdicts.hitch_count; i++) {
		const struct gp_hitch *hitch = &verdicts.hitches[i];
		char *name =
			gp_format("Hitch: %s", gp_cause_name(hitch->cause));
		name_event(trace, name, hitch->frame);
		gp_message_put_text(
			&trace->detail, ANNOTATION_TEXT, hitch->evidence);
		annotate(trace, "evidence");
		write_slice(trace, track, frames[hitch->index]);
		free(name);
	}
}

/* Only their lengths are known, so they stand end to end, in a fixed order. */
static void write_parts(struct trace *trace, uint64_t track,
	const struct gp_budget *budget, struct interval frame) {
	double ms = 0;
	struct interval part_time = {.end_ns = frame.start_ns};
	for (enum gp_part part = 0; part < GP_PART_UNKNOWN; part++) {
		ms += budget->ms[part];
		part_time.start_ns = part_time.end_ns;
		part_time.end_ns = frame.start_ns +
			(uint64_t)llround(fmin(ms * 1e6,
				(double)(frame.end_ns - frame.start_ns)));
		if (part_time.end_ns > part_time.start_ns) {
			name_event(trace, gp_part_name(part), 0);
			write_slice(trace, track, part_time);
		}
	}
}

/* A sample holds until the next, so each goes at the start of its frame. */
static void write_frames(struct trace *trace, uint64_t parent,
	const struct gp_span *span, const struct interval *frames,
	struct gp_judge *judge) {
	const struct gp_capture *capture = trace->capture;
	uint64_t track = write_track(trace, parent, "Frames", NULL);
	for (size_t i = GP_COLUMN_FRAME_MS; i < capture->column_count; i++) {
		write_track(trace, parent, capture->columns[i].name,
			capture->columns[i].unit);
	}
	for (size_t row = 0; row < span->count; row++) {
		if (!capture->sampled) {
			name_event(trace, "Frame",
				(uint64_t)gp_span_at(
					span, GP_COLUMN_FRAME, row));
			write_event(trace, track, SLICE_BEGIN,
				frames[row].start_ns);
			write_parts(trace, track, gp_judge_next(judge),
				frames[row]);
			write_event(
				trace, track, SLICE_END, frames[row].end_ns);
		}
		uint64_t counter_track = track;
		for (size_t i = GP_COLUMN_FRAME_MS; i < capture->column_count;
			i++) {
			double value = gp_span_at(span, i, row);
			counter_track++;
			if (!isnan(value)) {
				gp_message_put_real(
					&trace->body, EVENT_REAL_VALUE, value);
				write_event(trace, counter_track, COUNTER,
					frames[row].start_ns);
			}
		}
		gp_progress_update(&trace->progress, span->first + row);
	}
}

static void write_pass(struct trace *trace, uint64_t track,
	const struct gp_passes *passes, size_t row, uint64_t frame,
	struct interval interval) {
	char *name = gp_pass_full_name(
		&passes->items[gp_passes_item_at(passes, row)]);
	name_event(trace, name, frame);
	free(name);
	for (size_t i = GP_PASS_DRAW_CALLS; i < passes->column_count; i++) {
		double value = gp_passes_value_at(passes, i, row);
		if (!isnan(value)) {
			gp_message_put_real(
				&trace->detail, ANNOTATION_REAL, value);
			annotate(trace, passes->columns[i].name);
		}
	}
	write_slice(trace, track, interval);
}

/* Only their lengths are known, so they stand end to end in their frame. */
static void write_passes(struct trace *trace, uint64_t parent,
	const struct gp_span *span, const struct interval *frames) {
	struct gp_passes *passes = gp_passes_read(span);
	if (!passes || passes->cost_column != GP_PASS_GPU_MS) {
		gp_passes_destroy(passes);
		return;
	}
	uint64_t track = write_track(trace, parent, "GPU passes", NULL);
	struct interval last = {0};
	for (struct gp_pass_rows rows = {0};
		gp_passes_next_frame(passes, &rows);) {
		uint64_t frame = (uint64_t)gp_span_at(
			span, GP_COLUMN_FRAME, rows.span_row);
		last.end_ns = MAX(last.end_ns, frames[rows.span_row].start_ns);
		for (size_t row = rows.first; row < rows.end; row++) {
			double ms =
				gp_passes_value_at(passes, GP_PASS_GPU_MS, row);
			if (!isnan(ms)) {
				last.start_ns = last.end_ns;
				last.end_ns += (uint64_t)llround(ms * 1e6);
				write_pass(
					trace, track, passes, row, frame, last);
			}
		}
	}
	gp_passes_destroy(passes);
}

static void name_slow_call(
	struct trace *trace, const struct gp_slow_call *call) {
	char text[GP_CALL_TEXT_SIZE];
	gp_slow_call_text(text, call);
	name_event(trace, text, 0);
	if (call->calls > 1) {
		gp_message_put_real(&trace->detail, ANNOTATION_REAL,
			gp_ns_to_ms(call->event.ns));
		annotate(trace, "ms");
	}
	if (call->event.object.hash != 0) {
		snprintf(text, sizeof(text), "0x%016" PRIx64,
			call->event.object.hash);
		gp_message_put_text(&trace->detail, ANNOTATION_TEXT, text);
		annotate(trace, "hash");
	}
}

static int compare_threads(const void *left, const void *right) {
	const struct gp_slow_call *a = left, *b = right;
	if (a->thread != b->thread) {
		return a->thread < b->thread ? -1 : 1;
	}
	return (a->time_s > b->time_s) - (a->time_s < b->time_s);
}

/* A sum of calls has no one interval, so it is an instant at the first. */
static void write_slow_calls(
	struct trace *trace, uint64_t parent, const struct gp_span *span) {
	struct gp_events events = gp_events_read(span, NULL);
	if (events.count > 0) {
		qsort(events.calls, events.count, sizeof(*events.calls),
			compare_threads);
	}
	uint64_t track = 0, free_ns = 0;
	for (size_t i = 0; i < events.count; i++) {
		const struct gp_slow_call *call = &events.calls[i];
		if (i == 0 || call->thread != events.calls[i - 1].thread) {
			char *name = gp_format(
				"Slow calls, thread %" PRIu32, call->thread);
			track = write_track(trace, parent, name, NULL);
			free(name);
			free_ns = 0;
		}
		name_slow_call(trace, call);
		uint64_t start_ns = timestamp(trace, call->time_s);
		if (call->calls > 1) {
			write_event(trace, track, INSTANT, start_ns);
			continue;
		}
		struct interval interval = {
			.start_ns = MAX(start_ns, free_ns),
			.end_ns = MAX(
				start_ns + (uint64_t)call->event.ns, free_ns),
		};
		write_slice(trace, track, interval);
		free_ns = interval.end_ns;
	}
	gp_events_finish(&events);
}

/* The tables beside the log are read once, for the main span. */
static void write_surface(
	struct trace *trace, const struct gp_span *span, bool is_main) {
	uint64_t parent = trace->process_track;
	if (trace->capture->surface_count >
		trace->capture->timeline_surface_count) {
		const char *label = span->surface->label;
		char *name =
			gp_format("Surface %" PRIu64 "%s%s", span->surface->id,
				label ? ": " : "", label ? label : "");
		parent = write_track(trace, parent, name, NULL);
		free(name);
	}
	struct interval *frames = place_frames(trace, span);
	struct gp_judge *judge = gp_judge_create(span);
	write_frames(trace, parent, span, frames, judge);
	struct gp_verdicts verdicts = gp_judge_end(judge);
	if (is_main) {
		write_passes(trace, parent, span, frames);
		write_slow_calls(trace, parent, span);
	}
	write_hitches(trace, write_track(trace, parent, "Hitches", NULL),
		verdicts, frames);
	free(verdicts.hitches);
	free(frames);
}

static void write_marks(struct trace *trace, const struct gp_span *span) {
	uint64_t track =
		write_track(trace, trace->process_track, "Marks", NULL);
	for (size_t i = 0; i < trace->capture->mark_count; i++) {
		const struct gp_capture_mark *mark = &trace->capture->marks[i];
		if (gp_span_has_mark(span, mark)) {
			name_event(trace, mark->label, mark->frame);
			write_event(trace, track, INSTANT,
				timestamp(trace, mark->time_s));
		}
	}
}

void gp_export_perfetto(const struct gp_export *job) {
	const struct gp_capture *capture = job->span.capture;
	struct trace trace = {
		.capture = capture,
		.out = job->out,
		.has_clocks =
			capture->monotonic_ns > 0 && capture->boottime_ns > 0,
		.progress = gp_progress_start("writing", capture->row_count),
	};
	if (trace.has_clocks) {
		write_clocks(&trace);
	} else {
		gp_log("%s has no sidecar with clocks, so the trace will not line up with a system trace",
			capture->path);
	}
	write_process(&trace, gp_span_program(&job->span));
	write_surface(&trace, &job->span, true);
	struct gp_span_request times = {
		.from_s = job->span.from_s, .until_s = job->span.until_s};
	for (size_t i = 0; i < capture->surface_count; i++) {
		const struct gp_capture_surface *surface =
			&capture->surfaces[i];
		if (!job->request->has_surface && !surface->in_timeline) {
			struct gp_span span =
				gp_span_of_surface(capture, surface, &times);
			write_surface(&trace, &span, false);
		}
	}
	write_marks(&trace, &job->span);
	gp_progress_clear(&trace.progress);
	gp_message_finish(&trace.file);
	gp_message_finish(&trace.packet);
	gp_message_finish(&trace.body);
	gp_message_finish(&trace.detail);
}
