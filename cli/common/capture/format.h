#ifndef GP_CLI_COMMON_CAPTURE_FORMAT_H
#define GP_CLI_COMMON_CAPTURE_FORMAT_H

#include "cli/common/capture/capture.h"
#include "cli/common/capture/csv.h"

struct gp_header;

/* What a column is called in a file, and what it becomes in a capture. */
struct gp_column_rule {
	const char *heading;
	const char *name; /* NULL keeps the heading */
	const char *unit;
	double divisor; /* 0 for none */
	bool is_date; /* unknown, once a spreadsheet has rewritten it */
};

static inline const char *gp_rule_name(const struct gp_column_rule *rule) {
	return rule->name ? rule->name : rule->heading;
}

/* The column of labels that our exports add to the other tools' formats. */
#define GP_MARK_HEADING "mark"

/* One tool's kind of CSV. */
struct gp_log_format {
	const char *name;
	/* A line that has all the cells of any one of these is the header. */
	const char *signatures[3][2];
	/* Where two columns would get one name, the earlier rule's is read. */
	const struct gp_column_rule *rules;
	size_t rule_count;
	bool only_ruled_columns;
	const char *ignored_heading;
	/* From this column on, only the first row has cells, and any number. */
	const char *machine_heading;
	/* What the tool writes for an unknown value. */
	const char *blanks[4];
	bool zero_is_missing; /* a sensor that always reads 0 */
	/* Cells whose text tells surfaces apart, the first being the label. */
	const char *surface_headings[3];
	/* Called, if set, once the rows are in order, if there are any. */
	void (*finish)(
		struct gp_capture *capture, const struct gp_header *header);
};

extern const struct gp_log_format gp_format_gpuprof;
extern const struct gp_log_format gp_format_mangohud;
extern const struct gp_log_format gp_format_presentmon;

#endif
