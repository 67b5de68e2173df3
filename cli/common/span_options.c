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
	if (!valid || mark == ',') {
		gp_usage_error(command,
			"a time is in seconds, such as 12.5, not '%s'", value);
		return false;
	}
	*(option == GP_OPTION_FROM ? &request->from_s : &request->until_s) =
		number;
	return true;
}
