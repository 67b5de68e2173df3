#include <string.h>

#include "shim/overlay/painter.h"
#include "util/log.h"

bool gp_painter_init(struct gp_painter *painter, const struct gp_gl *gl) {
	*painter = (struct gp_painter){0};
	return gp_overlay_api_init(&painter->api, gl);
}

/* Only a core profile stops a game from binding names of its own choice. */
static bool game_may_pick_names(const struct gp_overlay_api *api) {
	return api->es || api->compatibility;
}

void gp_painter_finish(struct gp_painter *painter) {
	const struct gp_overlay_api *api = &painter->api;
	if (painter->program.name == 0) {
		return;
	}
	api->glDeleteProgram(painter->program.name);
	for (size_t i = 0; i < GP_OVERLAY_WINDOWS; i++) {
		if (!game_may_pick_names(api)) {
			api->glDeleteBuffers(1, &painter->canvases[i].buffer);
		}
	}
}

static bool reuses_names(const struct gp_overlay_api *api) {
	GLuint names[2] = {0};
	for (size_t i = 0; i < 2; i++) {
		api->glGenBuffers(1, &names[i]);
		api->glDeleteBuffers(1, &names[i]);
	}
	return names[0] == names[1];
}

static bool create_objects(struct gp_painter *painter) {
	if (!gp_overlay_program_init(&painter->program, &painter->api)) {
		painter->failed = true;
		gp_log("the driver refused the overlay's shaders, so it is off; logging goes on "
		       "(please report this, with the output of 'gpuprof info')");
		return false;
	}
	painter->reuses_names = reuses_names(&painter->api);
	return true;
}

/*
 * A driver that only counts upwards would soon hand the game huge names, so
 * there the last one is borrowed again, unless the game has taken it.
 */
static void name_buffer(
	const struct gp_painter *painter, struct gp_canvas *canvas) {
	const struct gp_overlay_api *api = &painter->api;
	if (canvas->buffer == 0 ||
		(game_may_pick_names(api) &&
			(painter->reuses_names ||
				api->glIsBuffer(canvas->buffer)))) {
		api->glGenBuffers(1, &canvas->buffer);
	}
}

/*
 * A deleted buffer lives on, nameless, in a vertex array that is not bound at
 * the time. So between swaps we hold no name that the game could pick.
 */
static void upload(const struct gp_painter *painter, struct gp_canvas *canvas,
	const struct gp_mesh *mesh) {
	const struct gp_overlay_api *api = &painter->api;
	GLint games_buffer = 0;
	api->glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &games_buffer);
	if (canvas->vertex_array == 0) {
		api->glGenVertexArrays(1, &canvas->vertex_array);
	}
	name_buffer(painter, canvas);
	api->glBindVertexArray(canvas->vertex_array);
	api->glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
	api->glBufferData(GL_ARRAY_BUFFER,
		(GLsizeiptr)(mesh->vertex_count * sizeof(*mesh->vertices)),
		mesh->vertices, GL_DYNAMIC_DRAW);
	gp_overlay_program_attach(api);
	api->glBindVertexArray(0);
	api->glBindBuffer(GL_ARRAY_BUFFER, (GLuint)games_buffer);
	if (game_may_pick_names(api)) {
		api->glDeleteBuffers(1, &canvas->buffer);
	}
	canvas->vertex_count = (GLsizei)mesh->vertex_count;
}

static void set_uniforms(struct gp_painter *painter,
	const struct gp_gl_state *state, const struct gp_picture *picture) {
	const struct gp_overlay_api *api = &painter->api;
	const struct gp_figures *figures = picture->figures;
	double top_ms = figures->readings.graph_top_ms;
	GLfloat up = state->upside_down ? -1 : 1;
	struct gp_overlay_view view = {
		.x_scale = 2 / (GLfloat)picture->area.width,
		.y_scale = -2 * up / (GLfloat)picture->area.height,
		.y_offset = up,
		.linear_output = picture->srgb && !api->has_srgb_switch,
		.pixels_per_ms = top_ms > 0
			? (GLfloat)(picture->graph_height / top_ms)
			: 0,
		.graph_height = (GLfloat)picture->graph_height,
		.line_width = (GLfloat)picture->line_width,
	};
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only a cache
	if (memcmp(&view, &painter->view, sizeof(view)) != 0) {
		painter->view = view;
		api->glUniform4fv(painter->program.view_location, 2,
			(const GLfloat *)&painter->view);
	}
	if (painter->graph_stamp != picture->graph_stamp) {
		painter->graph_stamp = picture->graph_stamp;
		api->glUniform4fv(painter->program.graph_location,
			GP_GRAPH_COLUMNS, (const GLfloat *)figures->graph);
	}
}

static bool draw(struct gp_painter *painter, const struct gp_gl_state *state,
	const struct gp_picture *picture) {
	const struct gp_overlay_api *api = &painter->api;
	struct gp_canvas *canvas = &painter->canvases[picture->canvas];
	if ((painter->program.name == 0 && !create_objects(painter)) ||
		!gp_gl_state_override(state, api, picture->area)) {
		return false;
	}
	if (canvas->mesh_stamp != picture->mesh_stamp) {
		canvas->mesh_stamp = picture->mesh_stamp;
		upload(painter, canvas, picture->mesh);
	}
	api->glUseProgram(painter->program.name);
	api->glBindVertexArray(canvas->vertex_array);
	set_uniforms(painter, state, picture);
	api->glDrawArrays(GL_TRIANGLES, 0, canvas->vertex_count);
	gp_gl_state_restore(state, api);
	return true;
}

bool gp_painter_draw(struct gp_painter *painter,
	const struct gp_gl_state *state, const struct gp_picture *picture) {
	const struct gp_overlay_api *api = &painter->api;
	if (painter->failed) {
		return false;
	}
	/* Drivers remark on new shaders and buffers to the game's callback. */
	bool hush = painter->canvases[picture->canvas].mesh_stamp !=
			picture->mesh_stamp &&
		api->has_debug_output && api->glIsEnabled(GL_DEBUG_OUTPUT);
	if (hush) {
		api->glDisable(GL_DEBUG_OUTPUT);
	}
	bool drawn = draw(painter, state, picture);
	if (hush) {
		api->glEnable(GL_DEBUG_OUTPUT);
	}
	return drawn;
}
