#include <inttypes.h>
#include <stdlib.h>

#include "cli/common/account.h"
#include "cli/common/figure.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "cli/report/episodes.h"

static double mean_ms(const struct gp_budget_sum *sum, enum gp_part part) {
	return sum->frames > 0 ? sum->ms[part] / (double)sum->frames : 0;
}

void gp_episode_excess(
	const struct gp_episode *episode, double excess_ms[GP_PART_COUNT]) {
	for (enum gp_part part = 0; part < GP_PART_COUNT; part++) {
		excess_ms[part] = mean_ms(&episode->slow, part) -
			mean_ms(&episode->usual, part);
	}
}

static void append_excess(char **text, const struct gp_episode *episode) {
	double excess_ms[GP_PART_COUNT];
	gp_episode_excess(episode, excess_ms);
	if (episode->usual.frames > 0 &&
		gp_order_parts(excess_ms).parts[0] != GP_PART_UNKNOWN) {
		char *parts = gp_describe_parts(excess_ms);
		gp_append(text, ", with an extra %s", parts);
		free(parts);
	}
}

char *gp_episode_describe(const struct gp_episode *episode) {
	struct gp_figure own = gp_duration_of(episode->frame_ms);
	struct gp_figure usual = gp_duration_of(episode->usual_ms);
	struct gp_figure whole = gp_duration_of(1e3 * episode->duration_s);
	char *text = NULL;
	switch (episode->kind) {
	case GP_EPISODE_SLOW:
		text = gp_format("%zu frames took %s each, against %s before",
			episode->frames, own.text, usual.text);
		append_excess(&text, episode);
		return text;
	case GP_EPISODE_UNEVEN:
		text = gp_format("frames swung between %s and %s for %s",
			usual.text, own.text, whole.text);
		append_excess(&text, episode);
		return text;
	case GP_EPISODE_PERIODIC:
		text = gp_format(
			"a hitch came every %s (%.0f frames), %zu times",
			gp_duration_of(1e3 * episode->period_s).text,
			episode->period_frames, episode->repeats);
		break;
	case GP_EPISODE_FREEZE:
		text = gp_format(episode->never_ended
				? "the frame never ended; it had lasted %s"
				: "the game froze for %s",
			whole.text);
		break;
	default:
		return gp_format("the game loaded for %s", whole.text);
	}
	if (episode->cause != GP_CAUSE_UNKNOWN) {
		gp_append(&text, " (cause: %s)", gp_cause_name(episode->cause));
	}
	return text;
}

/* Loading has lost no time, so it is the first to be left out. */
static double weight(const struct gp_episode *episode) {
	return episode->never_ended ? INFINITY : episode->lost_ms;
}

static int compare_weights(const void *left, const void *right) {
	const struct gp_episode *a = left, *b = right;
	if (weight(a) != weight(b)) {
		return weight(a) > weight(b) ? -1 : 1;
	}
	return (a->first > b->first) - (a->first < b->first);
}

static int compare_times(const void *left, const void *right) {
	const struct gp_episode *a = left, *b = right;
	return (a->from_s > b->from_s) - (a->from_s < b->from_s);
}

void gp_print_episodes(
	const struct gp_episodes *episodes, size_t most, FILE *out) {
	struct gp_episode_list all = gp_episodes_in_order(episodes);
	if (all.count > most) {
		fprintf(out, "\nEpisodes: the worst %zu of %zu\n", most,
			all.count);
		qsort(all.items, all.count, sizeof(*all.items),
			compare_weights);
		qsort(all.items, most, sizeof(*all.items), compare_times);
	} else if (all.count > 0) {
		fputs("\nEpisodes\n", out);
	}
	for (size_t i = 0; i < all.count && i < most; i++) {
		const struct gp_episode *episode = &all.items[i];
		char *frames = gp_format("%" PRIu64, episode->from_frame);
		if (episode->until_frame != episode->from_frame) {
			gp_append(&frames, "-%" PRIu64, episode->until_frame);
		}
		char *start = gp_format(
			"  %-8s ", gp_episode_kind_name(episode->kind));
		char *what = gp_episode_describe(episode);
		char *text = gp_format("at %.1f s, frame%s %s: %s",
			episode->from_s,
			episode->until_frame != episode->from_frame ? "s" : "",
			frames, what);
		gp_print_paragraph(out, start, text);
		free(text);
		free(what);
		free(start);
		free(frames);
	}
	free(all.items);
}
