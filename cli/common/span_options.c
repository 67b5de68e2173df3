#include "cli/common/span_options.h"
#include "cli/common/capture/cell.h"

bool gp_span_request_set(struct gp_span_request *request,
	const struct gp_command *command, int option, const char *value) {
	double number;
	char mark;
	bool valid = gp_cell_number(value, &number, &mark);
	if (option == GP_OPTION_SURFACE) {
		if (!valid || mark || number < 0 || number > UINT32_MAX) {
			gp_usage_error(command,
				"--surface needs a surface's number, not '%s'",
				value);
			return false;
		}
		request->has_surface = true;
		request->surface = (uint64_t)number;
		return true;
	}
	const char *label = valid && mark != ',' ? NULL : value;
	if (option == GP_OPTION_FROM) {
		request->from_mark = label;
		request->from_s = label ? -INFINITY : number;
	} else {
		request->until_mark = label;
		request->until_s = label ? INFINITY : number;
	}
	return true;
}
