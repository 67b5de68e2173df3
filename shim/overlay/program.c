#include <stddef.h>

#include "shim/overlay/mesh.h"
#include "shim/overlay/program.h"
#include "util/array.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

static const struct attribute {
	char name[8];
	GLenum type;
	size_t offset;
} attributes[] = {
	{"place", GL_SHORT, offsetof(struct gp_vertex, x)},
	{"paint", GL_UNSIGNED_BYTE, offsetof(struct gp_vertex, paint)},
	{"tile0", GL_UNSIGNED_BYTE, offsetof(struct gp_vertex, paint.tile[0])},
	{"tile1", GL_UNSIGNED_BYTE, offsetof(struct gp_vertex, paint.tile[4])},
	{"tile2", GL_UNSIGNED_BYTE, offsetof(struct gp_vertex, paint.tile[8])},
	{"tile3", GL_UNSIGNED_BYTE, offsetof(struct gp_vertex, paint.tile[12])},
};

/* clang-format off */

/*
 * For a column of the graph, rows0 holds the span of the frame's line, then of
 * the GPU's; rows1 their heights, and whether it is a hitch.
 */
static const char vertex_source[] =
	"IN vec4 place, paint, tile0, tile1, tile2, tile3;\n"
	"OUT vec4 ink, rows0, rows1, rows2, rows3;\n"
	"OUT vec3 spot;\n"
	"uniform vec4 view[2];\n"
	"uniform vec4 graph[" TEXT_OF(GP_GRAPH_COLUMNS) "];\n"
	"vec2 heights(vec4 column) {\n"
	"	vec2 pixels = floor(column.xy * view[1].x + 0.5);\n"
	"	return clamp(pixels, view[1].z, view[1].y) * sign(column.xy);\n"
	"}\n"
	"void main() {\n"
	"	gl_Position = vec4(place.xy * view[0].xy + vec2(-1.0, view[0].z), 0.0, 1.0);\n"
	"	spot = vec3(place.zw, view[0].w);\n"
	"	ink = vec4(paint.rgb / 255.0, paint.a);\n"
	"	rows0 = tile0; rows1 = tile1; rows2 = tile2; rows3 = tile3;\n"
	"	if (paint.a > 0.5) {\n"
	"		vec4 column = graph[int(tile0.x)];\n"
	"		vec4 before = graph[int(max(tile0.x - 1.0, 0.0))];\n"
	"		vec2 now = heights(column), then = heights(before);\n"
	"		then = mix(now, then, sign(now * then) * (1.0 - sign(before.z)));\n"
	"		vec2 low = min(now, then) - view[1].z, high = max(now, then);\n"
	"		rows0 = vec4(low.x, high.x, low.y, high.y);\n"
	"		rows1 = vec4(now, sign(column.z), 0.0);\n"
	"		if (column.z > 0.0) {\n"
	"			ink.rgb = mod(floor(column.z / vec3(65536.0, 256.0, 1.0)), 256.0) / 255.0;\n"
	"		}\n"
	"	}\n"
	"}\n";

/* No value needs more than the 11 bits of the oldest Mali's floats. */
static const char fragment_source[] =
	"IN vec4 ink, rows0, rows1, rows2, rows3;\n"
	"IN vec3 spot;\n"
	"const vec3 well = vec3(14.0, 17.0, 23.0) / 255.0;\n"
	"const vec3 gpu = vec3(86.0, 216.0, 154.0) / 255.0;\n"
	"vec4 pick(float index) {\n"
	"	return vec4(equal(vec4(floor(index)), vec4(0.0, 1.0, 2.0, 3.0)));\n"
	"}\n"
	"void main() {\n"
	"	vec3 colour = ink.rgb;\n"
	"	float y = spot.y;\n"
	"	bool shown = true;\n"
	"	if (ink.a < 0.5) {\n"
	"		vec4 four = mat4(rows0, rows1, rows2, rows3) * pick(y / 4.0);\n"
	"		float row = floor(dot(four, pick(mod(y, 4.0))) + 0.5) + 0.5;\n"
	"		shown = fract(row * exp2(floor(spot.x) - 8.0)) > 0.5;\n"
	"	} else if (rows1.z > 0.5) {\n"
	"		shown = y < rows1.x;\n"
	"	} else if (y < rows0.x || y > rows0.y) {\n"
	"		bool on_line = y > rows0.z && y < rows0.w;\n"
	"		colour = on_line ? gpu : mix(well, y < rows1.y ? gpu : colour, 0.22);\n"
	"		shown = on_line || y < max(rows1.x, rows1.y);\n"
	"	}\n"
	"	if (!shown) {\n"
	"		discard;\n"
	"	}\n"
	"	if (spot.z > 0.5) {\n"
	"		colour = pow((colour + 0.055) / 1.055, vec3(2.4));\n"
	"	}\n"
	"	RESULT = vec4(colour, 1.0);\n"
	"}\n";

/* clang-format on */

static const char *version_line(const struct gp_overlay_api *api) {
	if (api->es) {
		return "#version 100\n";
	}
	if (api->compatibility) {
		return "#version 110\n";
	}
	if (api->version >= 32) {
		return "#version 150\n";
	}
	return api->version == 31 ? "#version 140\n" : "#version 130\n";
}

static const char *dialect(const struct gp_overlay_api *api, GLenum stage) {
	bool old = api->es || api->compatibility;
	if (stage == GL_VERTEX_SHADER) {
		return old ? "#define IN attribute\n#define OUT varying\n"
			   : "#define IN in\n#define OUT out\n";
	}
	return old ? "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
		     "#define IN varying\n#define RESULT gl_FragColor\n"
		   : "#define IN in\nout vec4 RESULT;\n";
}

static void add_shader(const struct gp_overlay_api *api, GLuint program,
	GLenum stage, const char *source) {
	const char *parts[] = {version_line(api), dialect(api, stage), source};
	GLuint shader = api->glCreateShader(stage);
	api->glShaderSource(shader, GP_LENGTH(parts), parts, NULL);
	api->glCompileShader(shader);
	api->glAttachShader(program, shader);
	api->glDeleteShader(shader);
}

bool gp_overlay_program_init(
	struct gp_overlay_program *program, const struct gp_overlay_api *api) {
	GLuint name = api->glCreateProgram();
	add_shader(api, name, GL_VERTEX_SHADER, vertex_source);
	add_shader(api, name, GL_FRAGMENT_SHADER, fragment_source);
	for (GLuint i = 0; i < GP_LENGTH(attributes); i++) {
		api->glBindAttribLocation(name, i, attributes[i].name);
	}
	api->glLinkProgram(name);
	GLint linked = GL_FALSE;
	api->glGetProgramiv(name, GL_LINK_STATUS, &linked);
	if (!linked) {
		api->glDeleteProgram(name);
		return false;
	}
	*program = (struct gp_overlay_program){
		.name = name,
		.view_location = api->glGetUniformLocation(name, "view"),
		.graph_location = api->glGetUniformLocation(name, "graph"),
	};
	return true;
}

void gp_overlay_program_attach(const struct gp_overlay_api *api) {
	for (GLuint i = 0; i < GP_LENGTH(attributes); i++) {
		api->glVertexAttribPointer(i, 4, attributes[i].type, GL_FALSE,
			sizeof(struct gp_vertex),
			(const GLvoid *)attributes[i].offset);
		api->glEnableVertexAttribArray(i);
	}
}
