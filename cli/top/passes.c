#include <unistd.h>

#include "cli/common/capture/breakdown.h"
#include "cli/top/passes.h"

struct gp_dearest_passes gp_dearest_passes_of_game(struct gp_game *game) {
	struct gp_dearest_passes dearest = {0};
	int fd = gp_game_ask(game, GP_CONTROL_PASSES, "");
	if (fd < 0) {
		return dearest;
	}
	if (recv(fd, &dearest, sizeof(dearest), 0) != sizeof(dearest) ||
		dearest.count > GP_DEAREST_PASSES) {
		dearest.count = 0;
	}
	close(fd);
	for (size_t i = 0; i < dearest.count; i++) {
		dearest.passes[i].title[GP_PASS_TITLE_SIZE - 1] = '\0';
	}
	return dearest;
}

struct gp_dearest_passes gp_dearest_passes_of_span(const struct gp_span *span) {
	struct gp_dearest_passes dearest = {0};
	struct gp_passes *passes = gp_passes_read_tail(span);
	if (passes && passes->cost_column == GP_PASS_GPU_MS) {
		struct gp_breakdown breakdown = gp_breakdown_of(passes);
		for (size_t i = 0; i < breakdown.count; i++) {
			const struct gp_breakdown_line *line =
				&breakdown.lines[i];
			if (line->rank < GP_DEAREST_PASSES) {
				struct gp_dear_pass *pass =
					&dearest.passes[line->rank];
				pass->gpu_ms = (float)line->cost;
				snprintf(pass->title, sizeof(pass->title), "%s",
					line->title);
				dearest.count++;
			}
		}
		gp_breakdown_finish(&breakdown);
	}
	gp_passes_destroy(passes);
	return dearest;
}
