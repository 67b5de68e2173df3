#include <inttypes.h>
#include <string.h>

#include "cli/common/markdown.h"
#include "cli/report/culprit_forms.h"
#include "cli/report/passes.h"
#include "cli/report/report.h"
#include "counters/util/array.h"

#define HITCHES_SHOWN 3

static void print_title(const struct gp_report *report, FILE *out) {
	const struct gp_span *span = &report->span;
	const char *program = gp_span_program(span);
	fputs("**", out);
	gp_markdown_text(
		out, program ? program : basename(span->capture->path));
	fprintf(out, "**: %zu %s in %.1f s", span->count, gp_span_noun(span),
		report->duration_s);
	if (gp_span_is_range(span)) {
		fprintf(out, ", from %.1f s to %.1f s of the log",
			report->from_s, report->until_s);
	}
	if (span->capture->width > 0) {
		fprintf(out, ", at %" PRIu64 "x%" PRIu64, span->capture->width,
			span->capture->height);
	}
	fputs("\n\n", out);
}

static void print_row(const struct gp_frame_times *times, FILE *out) {
	fprintf(out,
		"| %.1f fps | %.1f fps | %.1f fps | %.2f ms | %.2f ms | %.1f ms | ",
		times->average_fps, times->low_1_percent_fps,
		times->low_0_1_percent_fps, times->p50, times->p99,
		times->ms.max);
}

static void print_figures(const struct gp_report *report, FILE *out) {
	bool loading = gp_report_has_loading(report);
	fprintf(out,
		"%s| Average | 1%% low | 0.1%% low | Median frame | p99 | Longest | Hitches |\n"
		"%s|--:|--:|--:|--:|--:|--:|--:|\n%s",
		loading ? "| Frames " : "", loading ? "|---" : "",
		loading ? "| All " : "");
	print_row(&report->times, out);
	if (report->span.capture->sampled) {
		fputs("unknown |\n", out);
	} else {
		fprintf(out, "%zu |\n", report->verdicts.hitch_count);
	}
	if (loading) {
		fputs("| Without loading ", out);
		print_row(&report->play_times, out);
		fprintf(out, "%zu |\n", report->account.hitch_count);
	}
	fputc('\n', out);
}

static void print_answer(const struct gp_report *report, FILE *out) {
	for (size_t i = 0; i < report->answer_count; i++) {
		gp_markdown_text(out, report->findings[i]);
		fputs(i + 1 < report->answer_count ? " " : "\n\n", out);
	}
}

static void print_findings(const struct gp_report *report, FILE *out) {
	for (size_t i = report->answer_count; i < report->finding_count; i++) {
		fputs("- ", out);
		gp_markdown_text(out, report->findings[i]);
		fputc('\n', out);
	}
	for (size_t i = 0; i < report->account.hitch_count && i < HITCHES_SHOWN;
		i++) {
		const struct gp_hitch *hitch = report->longest_hitches[i];
		fprintf(out,
			"- A hitch of %.0f ms at %.1f s: ", hitch->frame_ms,
			hitch->time_s);
		gp_markdown_text(out, hitch->evidence);
		fputs(".\n", out);
	}
}

static void print_machine(const struct gp_capture *capture, FILE *out) {
	const char *const facts[][2] = {{"GPU", capture->gpu},
		{"Driver", capture->driver}, {"CPU", capture->cpu},
		{"System", capture->system}, {"Kernel", capture->kernel}};
	fputc('\n', out);
	for (size_t i = 0; i < GP_LENGTH(facts); i++) {
		if (facts[i][1]) {
			fprintf(out, "%s: ", facts[i][0]);
			gp_markdown_text(out, facts[i][1]);
			fputs(". ", out);
		}
	}
	fputs("Reported by gpuprof " GP_VERSION
	      "; a low is 1000 over the mean time of the slowest frames.\n",
		out);
}

void gp_report_print_markdown(const struct gp_report *report, FILE *out) {
	print_title(report, out);
	print_answer(report, out);
	print_figures(report, out);
	print_findings(report, out);
	gp_report_print_culprits_markdown(report, out);
	gp_report_print_passes_markdown(report, out);
	print_machine(report->span.capture, out);
}
