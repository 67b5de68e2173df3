#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/report/answer.h"
#include "cli/report/episodes.h"
#include "cli/report/passes.h"

/* Stutter that costs less time gets advice only if all else is well. */
#define ADVISED_SHARE 0.01

/* Of the time that stutter lost. */
#define CULPRIT_SHARE 0.2

#define RETOLD_WEIGHT 0.25

static const char *const limit_subjects[GP_LIMIT_COUNT] = {
	[GP_LIMIT_CPU] = "its own code on the CPU",
	[GP_LIMIT_GPU] = "the GPU",
	[GP_LIMIT_PRESENT] = "presentation (vsync or the compositor)",
	[GP_LIMIT_DRIVER] = "the driver's work on the CPU",
	[GP_LIMIT_CAP] = "its own cap",
};

/* A game that waits by choice needs none. */
static const char *const limit_advice[GP_LIMIT_COUNT] = {
	[GP_LIMIT_CPU] =
		"do less on the render thread; lower graphics settings will not help",
	[GP_LIMIT_GPU] =
		"lower the resolution or cut the most costly render passes",
	[GP_LIMIT_DRIVER] =
		"make fewer draw calls, uploads and changes of state",
};

static const char *const part_advice[GP_PART_COUNT] = {
	[GP_PART_GAME] =
		"spread the game's own work over frames, or move it to another thread",
	[GP_PART_DRAW] =
		"make fewer draw calls and changes of state in the slow frames",
	[GP_PART_SHADER] =
		"compile the shaders, and draw once with each, before play begins",
	[GP_PART_UPLOAD] =
		"upload before play begins, or spread the uploads over frames",
	[GP_PART_SYNC] = "read the GPU's results a frame or two later",
	[GP_PART_GPU] = "cut the GPU work that grows in the slow frames",
	[GP_PART_DISPLAY] = "look at the compositor and the display's settings",
	[GP_PART_SLEEP] =
		"take sleeps, locks and disk reads off the render thread",
	[GP_PART_CORE] =
		"close other programs, or run fewer threads than there are cores",
};

/* The commonest known limit, other than `skipped`, if most are known. */
static enum gp_limit main_limit(
	const struct gp_account *account, enum gp_limit skipped) {
	enum gp_limit found = GP_LIMIT_UNKNOWN;
	double most = GP_NAMED_LIMIT_PERCENT;
	if (gp_account_limit_percent(account, GP_LIMIT_UNKNOWN) > 50) {
		return found;
	}
	for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
		double percent = gp_account_limit_percent(account, limit);
		if (limit != GP_LIMIT_UNKNOWN && limit != skipped &&
			percent >= most) {
			most = percent;
			found = limit;
		}
	}
	return found;
}

static void append_limit(
	char **text, const struct gp_account *account, enum gp_limit limit) {
	gp_append(text, "by %s", limit_subjects[limit]);
	if (limit == GP_LIMIT_CAP && account->capped.frames > 0) {
		gp_append(text, " (%.0f fps, with %.0f%% headroom)",
			gp_account_cap_fps(account),
			gp_account_headroom_percent(account));
	}
	gp_append(text, " in %.0f%% of frames",
		gp_account_limit_percent(account, limit));
}

static char *tell_pace(const struct gp_report *report) {
	const struct gp_account *account = &report->account;
	double loading_s = gp_episode_list_duration_s(
		&account->episodes.of[GP_EPISODE_LOADING]);
	char *text = gp_report_has_loading(report)
		? gp_format("Apart from %s of loading, the game",
			  gp_duration_of(1e3 * loading_s).text)
		: gp_format("%s",
			  gp_episodes_unended(&account->episodes)
				  ? "Until then it"
				  : "The game");
	gp_append(&text, " ran at %.1f fps", report->play_times.average_fps);
	enum gp_limit first = main_limit(account, GP_LIMIT_UNKNOWN);
	enum gp_limit second = main_limit(account, first);
	if (first != GP_LIMIT_UNKNOWN) {
		gp_append(&text, ", limited ");
		append_limit(&text, account, first);
	} else if (gp_account_limit_percent(account, GP_LIMIT_UNKNOWN) >=
		GP_NAMED_LIMIT_PERCENT) {
		gp_append(
			&text, ", and what limited it is unknown (see below)");
	} else {
		gp_append(&text, ", with no one limit");
	}
	if (second != GP_LIMIT_UNKNOWN) {
		gp_append(&text, " and ");
		append_limit(&text, account, second);
	}
	gp_append(&text, ".");
	return text;
}

static double play_ms(const struct gp_report *report) {
	return report->play_times.ms.mean * (double)report->play_times.ms.count;
}

static char *tell_hitches(const struct gp_report *report) {
	const struct gp_account *account = &report->account;
	if (report->span.capture->sampled) {
		return gp_format(
			"The rows are samples, so hitches cannot be found and the lows are rough; "
			"MangoHud logs every frame with log_interval=0.");
	}
	if (account->hitch_count == 0) {
		return gp_format("There were no %shitches.",
			gp_episodes_unended(&account->episodes) ? "other "
								: "");
	}
	char *text = account->hitch_count == 1
		? gp_format("One hitch")
		: gp_format("%zu hitches", account->hitch_count);
	gp_append(&text, " cost %s, %.1f%% of the time",
		gp_duration_of(account->lost_ms).text,
		100 * account->lost_ms / play_ms(report));
	if (gp_order_parts(account->excess_ms).parts[0] == GP_PART_UNKNOWN) {
		gp_append(&text, ", and this log cannot say why.");
		return text;
	}
	char *parts = gp_describe_parts(account->excess_ms);
	gp_append(&text, ", with %s.", parts);
	free(parts);
	return text;
}

/* A freeze and a period are made of hitches, which are told of already. */
static double news_ms(const struct gp_episode *episode) {
	bool of_hitches = episode->kind == GP_EPISODE_PERIODIC ||
		episode->kind == GP_EPISODE_FREEZE;
	return episode->lost_ms * (of_hitches ? RETOLD_WEIGHT : 1);
}

/* NULL if there is none but loading. */
static const struct gp_episode *worst_episode(
	const struct gp_episodes *episodes) {
	const struct gp_episode *found = NULL;
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		for (size_t i = 0; i < episodes->of[kind].count; i++) {
			const struct gp_episode *each =
				&episodes->of[kind].items[i];
			if (kind != GP_EPISODE_LOADING &&
				(!found || news_ms(each) > news_ms(found))) {
				found = each;
			}
		}
	}
	return found;
}

static char *tell_episode(const struct gp_episode *episode) {
	char *what = gp_episode_describe(episode);
	char *text = gp_format("%s %.1f s, %s.",
		episode->kind == GP_EPISODE_FREEZE ? "At" : "From",
		episode->from_s, what);
	free(what);
	return text;
}

/* A translator draws on threads of its own. */
static bool times_draws(const struct gp_report *report) {
	const struct gp_capture *capture = report->span.capture;
	return gp_capture_find(capture, gp_fact_column(GP_FACT_DRAW_CPU_MS)) ||
		gp_capture_find(
			capture, gp_fact_column(GP_FACT_TRANSLATOR_WAIT_MS));
}

/* What hitches and episodes lost together. */
struct stutter {
	double ms;
	enum gp_part part; /* the largest */
};

static struct stutter stutter_of(const struct gp_account *account) {
	double lost_ms[GP_PART_COUNT];
	memcpy(lost_ms, account->excess_ms, sizeof(lost_ms));
	/* Long work queues for a core, and is still what to mend. */
	lost_ms[GP_PART_CORE] = account->crowded_ms;
	double all_ms = account->lost_ms;
	for (size_t kind = 0; kind < GP_EPISODE_KIND_COUNT; kind++) {
		const struct gp_episode_list *list =
			&account->episodes.of[kind];
		for (size_t i = 0; i < list->count; i++) {
			double excess_ms[GP_PART_COUNT];
			gp_episode_excess(&list->items[i], excess_ms);
			for (enum gp_part part = 0; part < GP_PART_COUNT;
				part++) {
				double ms = excess_ms[part] *
					(double)list->items[i].slow.frames;
				lost_ms[part] += ms;
				all_ms += ms;
			}
		}
	}
	return (struct stutter){
		.ms = all_ms, .part = gp_order_parts(lost_ms).parts[0]};
}

/* NULL unless it is a good part of the stutter. */
static const struct gp_culprit_group *largest_culprit(
	const struct gp_report *report, struct stutter stutter) {
	const struct gp_culprits *culprits = report->culprits;
	/* The summary of a run knows only those of the worst hitches. */
	bool found = culprits && culprits->group_count > 0 &&
		culprits->hitch_count >= report->account.hitch_count &&
		culprits->groups[0].ms >= CULPRIT_SHARE * stutter.ms;
	return found ? &culprits->groups[0] : NULL;
}

static char *ask_for_draw_times(void) {
	return gp_format(
		"This log counts the driver's drawing and recompiling as the game's code, "
		"so record again with the default counters before you change either.");
}

/*
 * The largest culprit is the one change that gains most, so it comes first.
 * NULL if there is nothing to do, or the limit matters more.
 */
static char *advise_on_stutter(const struct gp_report *report) {
	struct stutter stutter = stutter_of(&report->account);
	enum gp_limit limit = main_limit(&report->account, GP_LIMIT_UNKNOWN);
	if (!(stutter.ms > 0) ||
		(limit_advice[limit] &&
			stutter.ms < ADVISED_SHARE * play_ms(report))) {
		return NULL;
	}
	bool is_vague = stutter.part == GP_PART_GAME && !times_draws(report);
	const char *advice = is_vague ? NULL : part_advice[stutter.part];
	const struct gp_culprit_group *culprit =
		largest_culprit(report, stutter);
	if (culprit) {
		char *text = gp_format(
			"The largest culprit cost %s: %s. For a smoother game, %s.",
			gp_duration_of(culprit->ms).text, culprit->text,
			part_advice[culprit->part]);
		if (advice && stutter.part != culprit->part) {
			gp_append(&text, " Then %s.", advice);
		}
		return text;
	}
	if (is_vague) {
		return ask_for_draw_times();
	}
	return advice ? gp_format("For a smoother game, %s.", advice) : NULL;
}

/* NULL if there is nothing to do. */
static char *advise_on_limit(
	const struct gp_report *report, enum gp_limit limit) {
	if (limit == GP_LIMIT_CPU && !times_draws(report)) {
		return ask_for_draw_times();
	}
	return limit_advice[limit]
		? gp_format("For a higher rate, %s.", limit_advice[limit])
		: NULL;
}

static void add(struct gp_answer *answer, char *sentence) {
	if (sentence) {
		answer->sentences[answer->count++] = sentence;
	}
}

struct gp_answer gp_answer_of(const struct gp_report *report) {
	const struct gp_episodes *episodes = &report->account.episodes;
	const struct gp_episode *unended = gp_episodes_unended(episodes);
	const struct gp_episode *worst = worst_episode(episodes);
	struct gp_answer answer = {0};
	if (unended) {
		add(&answer,
			gp_format(
				"The game froze at %.1f s: frame %" PRIu64
				" never ended, and had lasted %s by the end of the log.",
				unended->from_s, unended->from_frame,
				gp_duration_of(unended->frame_ms).text));
	}
	add(&answer, tell_pace(report));
	add(&answer, tell_hitches(report));
	if (unended) {
		add(&answer,
			gp_format(
				"To see where it hangs, attach a debugger while it is frozen."));
		return answer;
	}
	char *advice = advise_on_stutter(report);
	enum gp_limit limit = main_limit(&report->account, GP_LIMIT_UNKNOWN);
	if (worst) {
		add(&answer, tell_episode(worst));
	} else if (!advice && limit == GP_LIMIT_GPU) {
		add(&answer, gp_report_dearest_pass(report));
	}
	add(&answer, advice ? advice : advise_on_limit(report, limit));
	return answer;
}
