#include "cli/common/account.h"
#include "cli/common/figure.h"
#include "cli/common/memory.h"

/* A slow stretch is held against so many frames before it. */
#define USUAL_FRAMES 50

/* A capped frame is this close to the one before; a longer one is a stall. */
#define PACE_SHARE 0.25

/* A second part is named if it is this share of the first. */
#define SECOND_SHARE 0.25

/* Where the rows have got to in one list of episodes. */
struct cursor {
	struct gp_episode *next, *end;
};

static struct cursor cursor_of(const struct gp_episode_list *list) {
	return list->count > 0 ? (struct cursor){.next = list->items,
					 .end = list->items + list->count}
			       : (struct cursor){0};
}

/* The first episode that is not over before the row. NULL if there is none. */
static struct gp_episode *advance(struct cursor *cursor, size_t row) {
	while (cursor->next != cursor->end && cursor->next->end <= row) {
		cursor->next++;
	}
	return cursor->next != cursor->end ? cursor->next : NULL;
}

static void add_to(struct gp_budget_sum *sum, const struct gp_budget *budget) {
	sum->frames++;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		sum->ms[part] += budget->ms[part];
	}
}

static void add_to_episode(struct gp_episode *episode, size_t row,
	double frame_ms, const struct gp_budget *budget) {
	if (!episode || row + USUAL_FRAMES < episode->first) {
		return;
	}
	bool inside = row >= episode->first;
	bool is_long = 2 * frame_ms > episode->usual_ms + episode->frame_ms;
	if (episode->kind == GP_EPISODE_UNEVEN && inside &&
		frame_ms < GP_FREEZE_MS) {
		add_to(is_long ? &episode->slow : &episode->usual, budget);
	} else if (episode->kind == GP_EPISODE_SLOW && (inside || !is_long)) {
		add_to(inside ? &episode->slow : &episode->usual, budget);
	}
}

static void add_frames(struct gp_account *account, const struct gp_span *part,
	struct gp_judge *judge) {
	const struct gp_episode_list *lists = account->episodes.of;
	struct cursor loadings = cursor_of(&lists[GP_EPISODE_LOADING]);
	struct cursor slow = cursor_of(&lists[GP_EPISODE_SLOW]);
	struct cursor uneven = cursor_of(&lists[GP_EPISODE_UNEVEN]);
	const double *frame_ms = gp_span_frame_ms(part);
	for (size_t i = 0; i < part->count; i++) {
		const struct gp_budget *budget = gp_judge_next(judge);
		size_t row = account->rows + i;
		double ms = frame_ms[i];
		if (isnan(ms)) {
			continue;
		}
		account->frames++;
		account->all_limited[budget->limit]++;
		const struct gp_episode *loading = advance(&loadings, row);
		if (loading && row >= loading->first) {
			continue;
		}
		add_to(&account->play, budget);
		account->limited[budget->limit]++;
		account->doubts[budget->doubt]++;
		struct gp_episode *stretch = advance(&slow, row);
		bool is_slow = stretch && row >= stretch->first;
		if (budget->limit == GP_LIMIT_CAP && !is_slow && i > 0 &&
			fabs(ms - frame_ms[i - 1]) < PACE_SHARE * ms) {
			add_to(&account->capped, budget);
		}
		add_to_episode(stretch, row, ms, budget);
		add_to_episode(advance(&uneven, row), row, ms, budget);
	}
}

static void add_hitch(
	struct gp_account *account, const struct gp_hitch *hitch) {
	if (gp_episodes_loading_at(&account->episodes, hitch->index)) {
		account->loading_hitch_count++;
		return;
	}
	account->hitch_count++;
	account->caused[hitch->cause]++;
	if (hitch->parts[0] == GP_PART_CORE) {
		account->crowded_ms += hitch->excess_ms[GP_PART_CORE];
	}
	account->lost_ms += hitch->frame_ms - hitch->usual_ms;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		account->excess_ms[part] += hitch->excess_ms[part];
	}
	gp_stall_scan_add(&account->stalls, hitch);
}

static void add_throttling(
	struct gp_account *account, const struct gp_span *part) {
	const struct gp_capture_column *flags =
		gp_capture_find(part->capture, "gpu_throttled");
	struct gp_range range =
		flags ? gp_span_range(part, flags) : (struct gp_range){0};
	if (range.count > 0) {
		account->throttle_readings += range.count;
		account->throttled += range.mean * (double)range.count;
	}
}

struct gp_verdicts gp_account_add(
	struct gp_account *account, const struct gp_span *part) {
	account->stalls.episodes = &account->episodes;
	struct gp_judge *judge = gp_judge_create(part);
	add_frames(account, part, judge);
	struct gp_verdicts verdicts = gp_judge_end(judge);
	for (size_t i = 0; i < verdicts.hitch_count; i++) {
		verdicts.hitches[i].index += account->rows;
		add_hitch(account, &verdicts.hitches[i]);
	}
	add_throttling(account, part);
	account->rows += part->count;
	return verdicts;
}

void gp_account_end(struct gp_account *account, const struct gp_span *span,
	double median_ms) {
	gp_stall_scan_end(&account->stalls, span, median_ms);
}

double gp_account_limit_percent(
	const struct gp_account *account, enum gp_limit limit) {
	return 100 * (double)account->limited[limit] /
		(double)account->play.frames;
}

static double capped_ms(const struct gp_account *account) {
	double ms = 0;
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		ms += account->capped.ms[part];
	}
	return ms > 0 ? ms : NAN;
}

double gp_account_cap_fps(const struct gp_account *account) {
	return 1000 * (double)account->capped.frames / capped_ms(account);
}

double gp_account_headroom_percent(const struct gp_account *account) {
	return 100 * account->capped.ms[GP_PART_SLEEP] / capped_ms(account);
}

char *gp_account_describe_limits(const struct gp_account *account) {
	static const char *const names[GP_LIMIT_COUNT] = {
		[GP_LIMIT_UNKNOWN] = "unknown",
		[GP_LIMIT_CPU] = "CPU (game)",
		[GP_LIMIT_GPU] = "GPU",
		[GP_LIMIT_PRESENT] = "presentation",
		[GP_LIMIT_DRIVER] = "CPU (driver)",
		[GP_LIMIT_CAP] = "cap",
	};
	char *text = NULL;
	bool told[GP_LIMIT_COUNT] = {0};
	for (size_t place = 0; place < GP_LIMIT_COUNT; place++) {
		enum gp_limit next = GP_LIMIT_COUNT;
		for (enum gp_limit limit = 0; limit < GP_LIMIT_COUNT; limit++) {
			if (!told[limit] &&
				(next == GP_LIMIT_COUNT ||
					account->limited[limit] >
						account->limited[next])) {
				next = limit;
			}
		}
		told[next] = true;
		double percent = gp_account_limit_percent(account, next);
		if (place > 0 && !(percent >= 0.5)) {
			break;
		}
		gp_append(&text, "%s%s %.0f%%", place > 0 ? ", " : "",
			names[next], percent);
		if (next == GP_LIMIT_CAP && account->capped.frames > 0) {
			gp_append(&text, " (%.0f fps, %.0f%% headroom)",
				gp_account_cap_fps(account),
				gp_account_headroom_percent(account));
		}
	}
	return text;
}

struct gp_part_order gp_order_parts(const double ms[GP_PART_COUNT]) {
	struct gp_part_order order = {0};
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		size_t place = part;
		for (; place > 0 && ms[order.parts[place - 1]] < ms[part];
			place--) {
			order.parts[place] = order.parts[place - 1];
		}
		order.parts[place] = part;
	}
	return order;
}

char *gp_describe_parts(const double ms[GP_PART_COUNT]) {
	struct gp_part_order order = gp_order_parts(ms);
	enum gp_part first = order.parts[0], second = order.parts[1];
	char *text = gp_format(
		"%s %s", gp_duration_of(ms[first]).text, gp_part_words(first));
	if (ms[second] > 0 && ms[second] >= SECOND_SHARE * ms[first]) {
		gp_append(&text, " and %s %s", gp_duration_of(ms[second]).text,
			gp_part_words(second));
	}
	return text;
}
