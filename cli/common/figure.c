#include <math.h>
#include <stdio.h>

#include "cli/common/figure.h"

struct gp_figure gp_figure_of(double value) {
	struct gp_figure figure = {"-"};
	double size = fabs(value);
	if (!isfinite(value)) {
		return figure;
	}
	if (size >= 1e15 || size < 1) {
		snprintf(figure.text, sizeof(figure.text), "%.3g", value);
	} else if (size >= 1e6) {
		int step = size >= 1e12 ? 2 : size >= 1e9;
		snprintf(figure.text, sizeof(figure.text), "%.4g%c",
			value / (1e6 * pow(1e3, step)), "MGT"[step]);
	} else {
		snprintf(figure.text, sizeof(figure.text),
			size >= 1e3 ? "%.0f" : "%.4g", value);
	}
	return figure;
}

struct gp_figure gp_duration_of(double ms) {
	struct gp_figure figure;
	if (ms >= 999.5) {
		snprintf(figure.text, sizeof(figure.text),
			ms < 1e12 ? "%.1f s" : "%.2g s", ms / 1e3);
	} else {
		snprintf(figure.text, sizeof(figure.text),
			ms < 9.95 ? "%.2g ms" : "%.0f ms", ms);
	}
	return figure;
}
