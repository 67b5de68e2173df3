#include "tests/report/pass_game.h"

static void write_passes(
	FILE *table, int frame, struct pass_game game, int hitch_ms) {
	bool skips =
		game.shadow_every > 0 && frame / 5 % game.shadow_every != 0;
	if (!game.no_shadows && !skips) {
		fprintf(table,
			"%d,1,depth 2048x2048,depth,2048,2048,0,1,,%d.000,212,0\n",
			frame, 2 + hitch_ms);
	}
	fprintf(table,
		"%d,1,3 targets + depth 1280x720,color,1280,720,3,1,%s,%.3f,340,921600\n",
		frame, game.label ? game.label : "", 4 + game.scene_extra_ms);
	for (int i = 1; i <= 4; i++) {
		fprintf(table,
			"%d,1,r8 640x360%s,color,640,360,1,0,,0.250,1,230400\n",
			frame, i > 1 ? format(" #%d", i) : "");
	}
	for (int i = 0; i < 10; i++) {
		int width = 640 >> i / 2, height = 360 >> i / 2;
		fprintf(table,
			"%d,1,rgba16f %dx%d%s,color,%d,%d,1,0,,0.300,1,%d\n",
			frame, width, height, i % 2 ? " #2" : "", width, height,
			width * height);
	}
	fprintf(table, "%d,1,window 1280x720,window,1280,720,,,,10.000,30,%d\n",
		frame, 30 * 1280 * 720);
}

void write_pass_game(const char *name, struct pass_game game) {
	FILE *log = create_file(format("%s.csv", name));
	FILE *table = create_file(format("%s.passes.csv", name));
	fputs("frame,surface,time_s,frame_ms,cpu_ms,swap_ms,gpu_ms,fragment_invocations\n",
		log);
	fputs("frame,surface,pass,kind,width,height,colors,has_depth,label,gpu_ms,draw_calls,fragment_invocations\n",
		table);
	double time_ms = 0;
	for (int frame = 1; frame <= 300; frame++) {
		int hitch_ms = game.hitch && frame == 150 ? 100 : 0;
		double ms = (game.no_shadows ? 18 : 20) + game.scene_extra_ms +
			hitch_ms;
		time_ms += ms;
		fprintf(log, "%d,1,%.6f,%.3f,2.000,%.3f,%.3f,30000000\n", frame,
			time_ms / 1e3, ms, ms - 2, ms);
		if (frame % 5 == 0) {
			write_passes(table, frame, game, hitch_ms);
		}
	}
	fclose(log);
	fclose(table);
}
