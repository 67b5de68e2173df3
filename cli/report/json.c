#include <json-c/printbuf.h>
#include <stdlib.h>

#include "cli/common/json.h"
#include "cli/report/culprit_forms.h"
#include "cli/report/episodes.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"

static void set_if_known(
	struct json_object *object, const char *key, uint64_t number) {
	json_object_object_add(object, key,
		number > 0 ? json_object_new_uint64(number) : NULL);
}

static void add_capture(struct json_object *root, const struct gp_span *span) {
	const struct gp_capture *capture = span->capture;
	gp_json_set_text(root, "log", capture->path);
	gp_json_set_text(root, "format", capture->format);
	gp_json_set_text(root, "program", gp_span_program(span));
	gp_json_set_text(root, "gpu", capture->gpu);
	gp_json_set_text(root, "driver", capture->driver);
	gp_json_set_text(root, "cpu", capture->cpu);
	gp_json_set_text(root, "system", capture->system);
	gp_json_set_text(root, "kernel", capture->kernel);
	set_if_known(root, "width", capture->width);
	set_if_known(root, "height", capture->height);
	gp_json_set_text(root, "start_time", capture->start_time);
	gp_json_set_count(root, "dropped_rows", capture->dropped_rows);
	gp_json_set_text(root, "cut_short", capture->cut_short);
	gp_json_set_flag(root, "monitors", capture->monitors);
	gp_json_set_flag(root, "sampled", capture->sampled);
	struct json_object *surfaces = gp_json_add_array(root, "surfaces");
	for (size_t i = 0; i < capture->surface_count; i++) {
		struct json_object *entry = gp_json_append_object(surfaces);
		gp_json_set_count(entry, "surface", capture->surfaces[i].id);
		gp_json_set_count(entry, "frames", capture->surfaces[i].count);
		gp_json_set_text(entry, "label", capture->surfaces[i].label);
		gp_json_set_flag(
			entry, "in_timeline", capture->surfaces[i].in_timeline);
	}
	gp_json_set_count(root, "surface", span->surface->id);
}

static void add_figures(
	struct json_object *root, const struct gp_report *report) {
	gp_json_set_count(root, "frames", report->span.count);
	gp_json_set_real(root, "from_s", report->from_s);
	gp_json_set_real(root, "until_s", report->until_s);
	gp_json_set_real(root, "duration_s", report->duration_s);

	gp_frame_times_to_json(root, &report->times);

	struct json_object *limits =
		gp_json_add_object(root, "limited_by_percent");
	for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
		gp_json_set_real(limits, gp_limit_name(limit),
			100 * (double)report->account.all_limited[limit] /
				(double)report->account.frames);
	}
}

static void add_parts(struct json_object *object, const char *key,
	const double ms[GP_PART_COUNT], size_t frames) {
	struct json_object *parts = gp_json_add_object(object, key);
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		gp_json_set_real(
			parts, gp_part_name(part), ms[part] / (double)frames);
	}
}

static void add_play(struct json_object *root, const struct gp_report *report) {
	const struct gp_account *account = &report->account;
	struct json_object *play = gp_json_add_object(root, "play");
	gp_json_set_count(play, "frames", account->play.frames);
	gp_json_set_count(play, "hitch_count", account->hitch_count);
	gp_frame_times_to_json(play, &report->play_times);
	struct json_object *limits =
		gp_json_add_object(play, "limited_by_percent");
	for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
		gp_json_set_real(limits, gp_limit_name(limit),
			gp_account_limit_percent(account, limit));
	}
	add_parts(play, "budget_ms", account->play.ms, account->play.frames);
	gp_json_set_real(play, "cap_fps", gp_account_cap_fps(account));
	gp_json_set_real(play, "cap_headroom_percent",
		gp_account_headroom_percent(account));
}

static struct json_object *episode_to_json(const struct gp_episode *episode) {
	struct json_object *entry = json_object_new_object();
	gp_json_set_text(entry, "kind", gp_episode_kind_name(episode->kind));
	gp_json_set_count(entry, "from_frame", episode->from_frame);
	gp_json_set_count(entry, "until_frame", episode->until_frame);
	gp_json_set_real(entry, "from_s", episode->from_s);
	gp_json_set_real(entry, "duration_s", episode->duration_s);
	if (episode->kind == GP_EPISODE_FREEZE) {
		gp_json_set_flag(entry, "ended", !episode->never_ended);
	} else if (episode->kind == GP_EPISODE_PERIODIC) {
		gp_json_set_count(entry, "repeats", episode->repeats);
		gp_json_set_real(entry, "period_s", episode->period_s);
		gp_json_set_real(
			entry, "period_frames", episode->period_frames);
	}
	char *text = gp_episode_describe(episode);
	gp_json_set_text(entry, "text", text);
	free(text);
	return entry;
}

static void add_episodes(
	struct json_object *root, const struct gp_episodes *episodes) {
	struct json_object *array = gp_json_add_array(root, "episodes");
	struct gp_episode_list all = gp_episodes_in_order(episodes);
	for (size_t i = 0; i < all.count; i++) {
		json_object_array_add(array, episode_to_json(&all.items[i]));
	}
	free(all.items);
}

struct json_object *gp_report_hitch_to_json(
	const struct gp_report *report, const struct gp_hitch *hitch) {
	struct json_object *entry = json_object_new_object();
	gp_json_set_count(entry, "frame", hitch->frame);
	gp_json_set_count(entry, "surface",
		(uint64_t)gp_span_at(
			&report->span, GP_COLUMN_SURFACE, hitch->index));
	gp_json_set_real(entry, "time_s", hitch->time_s);
	gp_json_set_real(entry, "frame_ms", hitch->frame_ms);
	gp_json_set_real(entry, "usual_ms", hitch->usual_ms);
	gp_json_set_text(entry, "cause", gp_cause_name(hitch->cause));
	gp_json_set_text(entry, "evidence", hitch->evidence);
	gp_report_add_hitch_culprits_json(entry, report, hitch);
	struct json_object *excess = gp_json_add_object(entry, "excess_ms");
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		double ms = round(hitch->excess_ms[part] * 1e3) / 1e3;
		if (ms != 0) {
			gp_json_set_real(excess, gp_part_name(part), ms);
		}
	}
	gp_json_set_flag(entry, "loading",
		gp_episodes_loading_at(
			&report->account.episodes, hitch->index));
	return entry;
}

/* A json-c object takes over a kilobyte, so each hitch's is made in turn. */
static int serialise_hitches(
	struct json_object *array, struct printbuf *out, int level, int flags) {
	const struct gp_report *report = json_object_get_userdata(array);
	size_t count = report->verdicts.hitch_count;
	sprintbuf(out, "[");
	for (size_t i = 0; i < count; i++) {
		struct json_object *entry = gp_report_hitch_to_json(
			report, &report->verdicts.hitches[i]);
		sprintbuf(out, "%s\n    %s", i > 0 ? "," : "",
			json_object_to_json_string(entry));
		json_object_put(entry);
	}
	return sprintbuf(out, "%s]", count > 0 ? "\n  " : "");
}

static void add_marks(struct json_object *root, const struct gp_span *span) {
	struct json_object *marks = gp_json_add_array(root, "marks");
	for (size_t i = 0; i < span->capture->mark_count; i++) {
		const struct gp_capture_mark *mark = &span->capture->marks[i];
		if (gp_span_has_mark(span, mark)) {
			struct json_object *entry =
				gp_json_append_object(marks);
			gp_json_set_real(entry, "time_s", mark->time_s);
			set_if_known(entry, "surface", mark->surface);
			set_if_known(entry, "frame", mark->frame);
			gp_json_set_text(entry, "label", mark->label);
		}
	}
}

static void add_counters(
	struct json_object *root, const struct gp_report *report) {
	struct json_object *counters = gp_json_add_array(root, "counters");
	for (size_t i = 0; i < report->counter_count; i++) {
		const struct gp_counter_summary *counter = &report->counters[i];
		struct json_object *entry = gp_json_append_object(counters);
		gp_json_set_text(entry, "name", counter->column->name);
		gp_json_set_text(entry, "unit", counter->column->unit);
		gp_json_set_text(
			entry, "description", counter->column->description);
		gp_json_set_count(entry, "samples", counter->range.count);
		gp_json_set_real(entry, "mean", counter->range.mean);
		gp_json_set_real(entry, "min", counter->range.min);
		gp_json_set_real(entry, "max", counter->range.max);
		gp_json_set_real(entry, "correlation", counter->correlation);
	}
	struct json_object *movers =
		gp_json_add_array(root, "slow_frame_counters");
	for (size_t i = 0; i < report->mover_count; i++) {
		const struct gp_mover *mover = &report->movers[i];
		struct json_object *entry = gp_json_append_object(movers);
		gp_json_set_text(entry, "name", mover->counter->column->name);
		gp_json_set_real(
			entry, "correlation", mover->counter->correlation);
		gp_json_set_real(entry, "slow_mean", mover->slow_mean);
		gp_json_set_real(entry, "other_mean", mover->other_mean);
	}
}

struct json_object *gp_report_to_json(struct gp_report *report) {
	struct json_object *root = json_object_new_object();
	add_capture(root, &report->span);
	add_figures(root, report);
	add_play(root, report);
	add_episodes(root, &report->account.episodes);
	json_object_set_serializer(gp_json_add_array(root, "hitches"),
		serialise_hitches, report, NULL);
	gp_report_add_culprits_json(root, report);
	gp_report_add_passes_json(root, report);
	add_marks(root, &report->span);
	add_counters(root, report);
	struct json_object *findings = gp_json_add_array(root, "findings");
	for (size_t i = 0; i < report->finding_count; i++) {
		json_object_array_add(
			findings, gp_json_text(report->findings[i]));
	}
	return root;
}
