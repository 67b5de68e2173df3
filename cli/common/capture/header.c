#include <stdlib.h>
#include <string.h>

#include "cli/common/capture/header.h"
#include "cli/common/memory.h"
#include "counters/name.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

static const struct gp_log_format *const formats[] = {
	&gp_format_gpuprof,
	&gp_format_mangohud,
	&gp_format_presentmon,
};

static bool has(const struct gp_csv *csv, const char *text) {
	return gp_csv_find(csv, text) != SIZE_MAX;
}

static const struct gp_log_format *recognise(const struct gp_csv *csv) {
	for (size_t i = 0; i < GP_LENGTH(formats); i++) {
		for (size_t j = 0; j < GP_LENGTH(formats[i]->signatures); j++) {
			const char *const *cells = formats[i]->signatures[j];
			if (cells[0] && has(csv, cells[0]) &&
				(!cells[1] || has(csv, cells[1]))) {
				return formats[i];
			}
		}
	}
	return NULL;
}

static const char *cell_at(const struct gp_csv *csv, size_t cell) {
	bool exists = cell < csv->filled_count && cell < GP_CSV_COLUMNS_MAX;
	return exists ? csv->cells[cell] : "";
}

static void take_cell(char **text, const struct gp_csv *csv, size_t cell) {
	if (!*text && *cell_at(csv, cell) != '\0') {
		*text = gp_format("%s", cell_at(csv, cell));
	}
}

/* MangoHud describes the machine in a table of one row above the log. */
static void read_machine(
	struct gp_csv *csv, char separator, struct gp_capture *capture) {
	const struct {
		size_t cell;
		char **text;
	} facts[] = {
		{gp_csv_find(csv, "os"), &capture->system},
		{gp_csv_find(csv, "cpu"), &capture->cpu},
		{gp_csv_find(csv, "gpu"), &capture->gpu},
		{gp_csv_find(csv, "kernel"), &capture->kernel},
		{gp_csv_find(csv, "driver"), &capture->driver},
	};
	size_t ram = gp_csv_find(csv, "ram");
	if (!gp_csv_next_line(csv) || !gp_csv_split(csv, separator) ||
		recognise(csv)) {
		return;
	}
	for (size_t i = 0; i < GP_LENGTH(facts); i++) {
		take_cell(facts[i].text, csv, facts[i].cell);
	}
	capture->ram_bytes = strtoull(cell_at(csv, ram), NULL, 10) * 1024;
}

/* MangoHud, PresentMon's application and OCAT write one beside each log. */
static bool is_summary(const struct gp_csv *csv) {
	return has(csv, "Average FPS") || has(csv, "Average FPS (Application)");
}

static void refuse_summary(const char *path) {
	const char *ending = NULL;
	if (gp_name_matches("*_summary.csv", path) &&
		!gp_name_matches("*perf_summary.csv", path)) {
		ending = strrchr(path, '_');
	} else if (gp_name_matches("*-stats.csv", path)) {
		ending = strrchr(path, '-');
	}
	if (ending) {
		gp_log("%s is the summary of a log, and has no frames; the log is %.*s.csv",
			path, (int)(ending - path), path);
	} else {
		gp_log("%s is the summary of a log, and has no frames; the log is beside it, "
		       "under a name without _summary or -stats",
			path);
	}
}

static bool try_line(struct gp_header *header, struct gp_csv *csv,
	struct gp_capture *capture, bool *saw_summary) {
	for (const char *separator = GP_CSV_SEPARATORS; *separator;
		separator++) {
		if (!gp_csv_split(csv, *separator)) {
			continue;
		}
		*saw_summary |= is_summary(csv);
		if (has(csv, "kernel") && has(csv, "os")) {
			read_machine(csv, *separator, capture);
		}
		header->format = csv->failed ? NULL : recognise(csv);
		header->separator = *separator;
		if (header->format || csv->failed) {
			break;
		}
	}
	return header->format != NULL;
}

static bool find_header(struct gp_header *header, struct gp_csv *csv,
	struct gp_capture *capture) {
	bool saw_summary = false;
	while (csv->line_number < GP_HEADER_LINES_MAX &&
		gp_csv_next_line(csv)) {
		if (try_line(header, csv, capture, &saw_summary)) {
			return true;
		}
	}
	if (csv->failed) {
		return false;
	}
	if (saw_summary) {
		refuse_summary(csv->path);
		return false;
	}
	if (csv->line_number == 0) {
		gp_log("%s is empty", csv->path);
		return false;
	}
	return gp_csv_fail(csv, 1,
		"not a log: none of the first %d lines is a header with frame_ms (gpuprof), "
		"frametime (MangoHud) or MsBetweenPresents (PresentMon)",
		GP_HEADER_LINES_MAX);
}

static const char *unit_from_name(const char *name) {
	static const char *const units[][2] = {{"*_ms", "ms"},
		{"*_bytes", "bytes"}, {"*_mhz", "MHz"}, {"*_temp_c", "celsius"},
		{"*_power_w", "watts"}, {"*_percent", "percent"}};
	for (size_t i = 0; i < GP_LENGTH(units); i++) {
		if (gp_name_matches(units[i][0], name)) {
			return units[i][1];
		}
	}
	return "";
}

static bool is_taken(const struct gp_header *header, size_t column) {
	for (size_t i = 0; i < header->field_count; i++) {
		if (header->fields[i].wanted &&
			header->fields[i].column == column) {
			return true;
		}
	}
	return false;
}

static void add_field(struct gp_header *header, struct gp_field *field,
	struct gp_capture *capture, const char *name, const char *unit) {
	const struct gp_capture_column *column = gp_capture_find(capture, name);
	if (column) {
		field->column = (size_t)(column - capture->columns);
		field->wanted = !is_taken(header, field->column);
		return;
	}
	field->column = capture->column_count;
	field->wanted = true;
	gp_capture_add_column(
		capture, name, unit ? unit : unit_from_name(name));
}

static bool takes_unruled(
	const struct gp_log_format *format, const char *heading) {
	const char *ignored = format->ignored_heading;
	return !format->only_ruled_columns && heading[0] != '\0' &&
		!(ignored && gp_name_equals(heading, ignored));
}

static bool is_ruled_already(const struct gp_header *header, const char *name) {
	for (size_t i = 0; i < header->field_count; i++) {
		const struct gp_column_rule *rule = header->fields[i].rule;
		if (rule && strcmp(gp_rule_name(rule), name) == 0) {
			return true;
		}
	}
	return false;
}

static void find_machine_cells(
	struct gp_header *header, const struct gp_csv *csv) {
	const char *heading = header->format->machine_heading;
	size_t first = heading ? gp_csv_find(csv, heading) : SIZE_MAX;
	if (first == SIZE_MAX) {
		return;
	}
	/* A spreadsheet may have moved them, and then fills every row. */
	for (size_t i = first; i < header->field_count; i++) {
		if (header->fields[i].wanted) {
			first = i + 1;
		}
	}
	for (size_t i = 0; i < header->surface_cell_count; i++) {
		if (header->surface_cells[i] >= first) {
			first = header->surface_cells[i] + 1;
		}
	}
	header->field_count = first;
	header->has_machine_cells = true;
	header->system_cell = gp_csv_find(csv, "OS");
	header->cpu_cell = gp_csv_find(csv, "Processor");
	header->gpu_cell = gp_csv_find(csv, "GPU");
}

static void map_fields(struct gp_header *header, const struct gp_csv *csv,
	struct gp_capture *capture) {
	const struct gp_log_format *format = header->format;
	for (size_t i = 0; i < format->rule_count; i++) {
		size_t cell = gp_csv_find(csv, format->rules[i].heading);
		if (cell != SIZE_MAX &&
			!is_ruled_already(
				header, gp_rule_name(&format->rules[i]))) {
			header->fields[cell].rule = &format->rules[i];
		}
	}
	for (size_t i = 0; i < header->field_count; i++) {
		struct gp_field *field = &header->fields[i];
		const struct gp_column_rule *rule = field->rule;
		if (rule) {
			add_field(header, field, capture, gp_rule_name(rule),
				rule->unit);
		} else if (takes_unruled(format, csv->cells[i])) {
			add_field(header, field, capture, csv->cells[i], NULL);
		}
	}
	for (size_t i = 0; i < GP_LENGTH(format->surface_headings); i++) {
		const char *heading = format->surface_headings[i];
		if (heading && has(csv, heading)) {
			header->surface_cells[header->surface_cell_count++] =
				gp_csv_find(csv, heading);
		}
	}
}

bool gp_header_read(struct gp_header *header, struct gp_csv *csv,
	struct gp_capture *capture) {
	if (!find_header(header, csv, capture) || !gp_csv_check_headings(csv)) {
		return false;
	}
	header->field_count = csv->filled_count;
	capture->format = header->format->name;
	gp_capture_add_column(capture, "frame", "");
	gp_capture_add_column(capture, "surface", "");
	gp_capture_add_column(capture, "time_s", "s");
	gp_capture_add_column(capture, "frame_ms", "ms");
	map_fields(header, csv, capture);
	find_machine_cells(header, csv);
	return true;
}

const char *gp_header_heading(const struct gp_header *header, size_t column) {
	for (size_t i = 0; i < header->field_count; i++) {
		const struct gp_field *field = &header->fields[i];
		if (field->wanted && field->column == column && field->rule) {
			return field->rule->heading;
		}
	}
	return NULL;
}

void gp_header_read_machine(const struct gp_header *header,
	const struct gp_csv *csv, struct gp_capture *capture) {
	take_cell(&capture->system, csv, header->system_cell);
	take_cell(&capture->cpu, csv, header->cpu_cell);
	take_cell(&capture->gpu, csv, header->gpu_cell);
}
