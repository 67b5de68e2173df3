#include <pthread.h>
#include <sys/param.h>

#include "counters/util/array.h"
#include "counters/util/log.h"
#include "shim/gl/overlay/renderer.h"

#define MOST_UNITS 16

/* The last that every GLES 2 has, so seldom in use. */
#define CORNER_ATTRIBUTE 7

/*
 * panfrost uploads to a compressed texture in a render pass, and lima tiles it
 * on the CPU, until it has been overwritten whole this many times.
 */
#define UPLOADS_UNTIL_LINEAR 8

/* Contexts that share their textures could pick one name at the same time. */
static pthread_mutex_t naming = PTHREAD_MUTEX_INITIALIZER;

void gp_renderers_abandon(void) {
	naming = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

/*
 * Outside a core profile a game may bind names of its own choice, and those who
 * do count up from 1, so ours must be far above. But before 24.2 Mesa hands out
 * names above the highest in use, unless that is the last: then the lowest
 * free.
 */
static GLuint choose_first_name(const struct gp_overlay_api *api) {
	if (!api->es && !api->compatibility) {
		return 0;
	}
	GLuint names[2] = {0};
	for (size_t i = 0; i < GP_LENGTH(names); i++) {
		api->glGenTextures(1, &names[i]);
		api->glDeleteTextures(1, &names[i]);
	}
	return api->mesa && names[0] != names[1] ? UINT32_MAX - 1 : 1 << 20;
}

static GLuint new_name(const struct gp_renderer *renderer,
	PFNGLGENTEXTURESPROC generate, PFNGLISTEXTUREPROC is_taken) {
	GLuint name = renderer->first_name;
	if (name == 0) {
		generate(1, &name);
		return name;
	}
	while (is_taken(name)) {
		name--;
	}
	return name;
}

bool gp_renderer_init(struct gp_renderer *renderer, const struct gp_gl *gl) {
	*renderer = (struct gp_renderer){0};
	const struct gp_overlay_api *api = &renderer->api;
	if (!gp_overlay_api_init(&renderer->api, gl)) {
		return false;
	}
	renderer->prefers_blit =
		api->glBlitFramebuffer && gl->driver.blits_freely;
	GLint units = gp_overlay_get(api, GL_MAX_TEXTURE_IMAGE_UNITS);
	renderer->unit = (GLenum)MIN(units, MOST_UNITS) - 1;
	renderer->first_name = choose_first_name(api);
	return true;
}

void gp_renderer_finish(struct gp_renderer *renderer) {
	if (renderer->program != 0) {
		renderer->api.glDeleteProgram(renderer->program);
	}
}

void gp_texture_finish(
	struct gp_texture *texture, struct gp_renderer *renderer) {
	if (texture->framebuffer != 0) {
		renderer->api.glDeleteFramebuffers(1, &texture->framebuffer);
	}
	if (texture->name != 0) {
		renderer->api.glDeleteTextures(1, &texture->name);
	}
	*texture = (struct gp_texture){0};
}

/* An object whose name another context deleted lasts only while it is bound. */
static bool can_bind_again(PFNGLISBUFFERPROC exists, GLint name) {
	return name == 0 || exists((GLuint)name);
}

struct texture_binding {
	GLint unit, name;
};

/* Makes our unit the active one, unless its texture could not be put back. */
static bool enter_unit(
	const struct gp_renderer *renderer, struct texture_binding *game) {
	const struct gp_overlay_api *api = &renderer->api;
	game->unit = gp_overlay_get(api, GL_ACTIVE_TEXTURE);
	api->glActiveTexture(GL_TEXTURE0 + renderer->unit);
	game->name = gp_overlay_get(api, GL_TEXTURE_BINDING_2D);
	if (!can_bind_again(api->glIsTexture, game->name)) {
		api->glActiveTexture((GLenum)game->unit);
		return false;
	}
	return true;
}

static void leave_unit(
	const struct gp_overlay_api *api, struct texture_binding game) {
	api->glBindTexture(GL_TEXTURE_2D, (GLuint)game.name);
	api->glActiveTexture((GLenum)game.unit);
}

/* With one level, read at its texels' centres, no sampler object changes it. */
static void bind_texture(
	const struct gp_renderer *renderer, struct gp_texture *texture) {
	const struct gp_overlay_api *api = &renderer->api;
	if (texture->name != 0) {
		api->glBindTexture(GL_TEXTURE_2D, texture->name);
		return;
	}
	pthread_mutex_lock(&naming);
	texture->name =
		new_name(renderer, api->glGenTextures, api->glIsTexture);
	api->glBindTexture(GL_TEXTURE_2D, texture->name);
	pthread_mutex_unlock(&naming);
	api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	api->glTexParameteri(
		GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
	api->glTexParameteri(
		GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
	if (api->version >= 30) {
		api->glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
	}
}

static void attach_framebuffer(
	const struct gp_renderer *renderer, struct gp_texture *texture) {
	const struct gp_overlay_api *api = &renderer->api;
	GLint games = gp_overlay_get(api, GL_READ_FRAMEBUFFER_BINDING);
	texture->framebuffer = new_name(
		renderer, api->glGenFramebuffers, api->glIsFramebuffer);
	api->glBindFramebuffer(GL_READ_FRAMEBUFFER, texture->framebuffer);
	api->glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
		GL_TEXTURE_2D, texture->name, 0);
	api->glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)games);
}

static bool window_has_samples(const struct gp_overlay_api *api) {
	GLint games = gp_overlay_get(api, GL_DRAW_FRAMEBUFFER_BINDING);
	api->glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
	GLint buffers = gp_overlay_get(api, GL_SAMPLE_BUFFERS);
	api->glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)games);
	return buffers > 0;
}

/* Where the window's encoding cannot be switched off, the texture undoes it. */
static bool needs_decoding(const struct gp_overlay_api *api, bool srgb_window) {
	return srgb_window && !api->has_srgb_switch && api->version >= 30;
}

/*
 * Always the whole image: a driver then swaps in new memory, where for a part
 * it would wait for the frames that still read the old.
 */
static void send_pixels(struct gp_texture *texture,
	const struct gp_renderer *renderer, const struct gp_image *image,
	bool srgb_window) {
	const struct gp_overlay_api *api = &renderer->api;
	bool is_new = texture->name == 0;
	bool decode = needs_decoding(api, srgb_window);
	bool blit = is_new
		? renderer->prefers_blit && !decode && !window_has_samples(api)
		: texture->framebuffer != 0;
	GLenum format = blit ? GL_BGRA : GL_RGBA;
	bind_texture(renderer, texture);
	int uploads = 1;
	if (image->width != texture->width ||
		image->height != texture->height) {
		GLint stored = api->es ? (GLint)format : GL_RGBA;
		api->glTexImage2D(GL_TEXTURE_2D, 0,
			decode ? GL_SRGB8_ALPHA8 : stored, image->width,
			image->height, 0, format, GL_UNSIGNED_BYTE, NULL);
		texture->width = image->width;
		texture->height = image->height;
		uploads = blit ? 1 : UPLOADS_UNTIL_LINEAR;
	}
	for (int i = 0; i < uploads; i++) {
		api->glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image->width,
			image->height, format, GL_UNSIGNED_BYTE, image->pixels);
	}
	if (is_new && blit) {
		attach_framebuffer(renderer, texture);
	}
}

bool gp_texture_upload(struct gp_texture *texture, struct gp_renderer *renderer,
	const struct gp_image *image, bool srgb_window) {
	/* An even width suits every GL_UNPACK_ALIGNMENT. */
	static const GLenum names[] = {GL_UNPACK_ROW_LENGTH,
		GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
	const struct gp_overlay_api *api = &renderer->api;
	GLint buffer = api->has_unpack_buffer && !api->gl4es
		? gp_overlay_get(api, GL_PIXEL_UNPACK_BUFFER_BINDING)
		: 0;
	struct texture_binding game;
	if (!can_bind_again(api->glIsBuffer, buffer) ||
		!enter_unit(renderer, &game)) {
		return false;
	}
	GLint values[GP_LENGTH(names)] = {0};
	for (size_t i = 0; api->has_unpack_rows && i < GP_LENGTH(names); i++) {
		values[i] = gp_overlay_get(api, names[i]);
		api->glPixelStorei(names[i], 0);
	}
	if (buffer != 0) {
		api->glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
	}
	send_pixels(texture, renderer, image, srgb_window);
	if (buffer != 0) {
		api->glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)buffer);
	}
	for (size_t i = 0; api->has_unpack_rows && i < GP_LENGTH(names); i++) {
		api->glPixelStorei(names[i], values[i]);
	}
	leave_unit(api, game);
	return true;
}

bool gp_texture_copy_window(struct gp_texture *texture,
	struct gp_renderer *renderer, struct gp_rect area, bool srgb_window) {
	const struct gp_overlay_api *api = &renderer->api;
	GLenum format =
		gp_overlay_get(api, GL_ALPHA_BITS) > 0 ? GL_RGBA : GL_RGB;
	if (srgb_window && api->es) {
		format = format == GL_RGBA ? GL_SRGB8_ALPHA8 : GL_SRGB8;
	}
	bind_texture(renderer, texture);
	texture->copied = true;
	api->glCopyTexImage2D(GL_TEXTURE_2D, 0, format, area.x, area.y,
		area.width, area.height, 0);
	return api->glGetError() == GL_NO_ERROR;
}

/* clang-format off */

static const char vertex_source[] =
	"uniform float up;\n"
	"OUT vec2 place;\n"
	"void main() {\n"
	"	vec2 corner = CORNER;\n"
	"	place = corner;\n"
	"	gl_Position = vec4((2.0 * corner - 1.0) * vec2(1.0, -up), 0.0, 1.0);\n"
	"}\n";

static const char fragment_source[] =
	"#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
	"precision highp float;\n"
	"#elif defined GL_ES\n"
	"precision mediump float;\n"
	"#endif\n"
	"#if __VERSION__ >= 130\n"
	"in vec2 place;\n"
	"out vec4 result;\n"
	"#define SAMPLE texture\n"
	"#else\n"
	"varying vec2 place;\n"
	"#define result gl_FragColor\n"
	"#define SAMPLE texture2D\n"
	"#endif\n"
	"uniform sampler2D image;\n"
	"uniform float copied;\n"
	"void main() {\n"
	"	vec4 texel = SAMPLE(image, place);\n"
	"	result = mix(texel.bgra, texel, copied);\n"
	"}\n";

/* clang-format on */

static const char *version_line(const struct gp_overlay_api *api) {
	if (api->es) {
		return api->version >= 30 ? "#version 300 es\n"
					  : "#version 100\n";
	}
	if (api->compatibility) {
		return "#version 110\n";
	}
	if (api->version >= 32) {
		return "#version 150\n";
	}
	return api->version == 31 ? "#version 140\n" : "#version 130\n";
}

/* None of the three ways to the quad's corners needs a buffer, or its name. */
static const char *corner_source(const struct gp_overlay_api *api) {
	if (api->compatibility) {
		return "#define OUT varying\n#define CORNER gl_Vertex.xy\n";
	}
	return api->version >= 30
		? "#define OUT out\n#define CORNER vec2(gl_VertexID & 1, gl_VertexID >> 1)\n"
		: "#define OUT varying\nattribute vec2 CORNER;\n";
}

static void add_shader(const struct gp_overlay_api *api, GLuint program,
	GLenum stage, const char *preamble, const char *source) {
	const char *parts[] = {version_line(api), preamble, source};
	GLuint shader = api->glCreateShader(stage);
	api->glShaderSource(shader, GP_LENGTH(parts), parts, NULL);
	api->glCompileShader(shader);
	api->glAttachShader(program, shader);
	api->glDeleteShader(shader);
}

static void create_program(struct gp_renderer *renderer, GLint games_program) {
	const struct gp_overlay_api *api = &renderer->api;
	GLuint program = renderer->program = api->glCreateProgram();
	add_shader(api, program, GL_VERTEX_SHADER, corner_source(api),
		vertex_source);
	add_shader(api, program, GL_FRAGMENT_SHADER, "", fragment_source);
	if (api->es) {
		api->glBindAttribLocation(program, CORNER_ATTRIBUTE, "CORNER");
	}
	api->glLinkProgram(program);
	GLint linked = GL_FALSE;
	api->glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (!linked) {
		renderer->failed = true;
		gp_log("the driver refused the overlay's shaders, so it is off; logging goes on "
		       "(please report this, with the output of 'gpuprof info')");
		return;
	}
	renderer->up_location = api->glGetUniformLocation(program, "up");
	renderer->copied_location =
		api->glGetUniformLocation(program, "copied");
	api->glUseProgram(program);
	api->glUniform1i(api->glGetUniformLocation(program, "image"),
		(GLint)renderer->unit);
	api->glUseProgram((GLuint)games_program);
	if (api->version >= 30 && !api->compatibility) {
		api->glGenVertexArrays(1, &renderer->vertex_array);
	}
}

static GLint get_attribute(const struct gp_overlay_api *api, GLenum name) {
	GLint value = 0;
	api->glGetVertexAttribiv(CORNER_ATTRIBUTE, name, &value);
	return value;
}

/* GLES 2 has no other way than to borrow one of the game's attributes. */
static bool draw_from_attribute(const struct gp_overlay_api *api) {
	static const GLfloat corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
	GLint bound = gp_overlay_get(api, GL_ARRAY_BUFFER_BINDING);
	GLint buffer =
		get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
	if (!can_bind_again(api->glIsBuffer, bound) ||
		!can_bind_again(api->glIsBuffer, buffer)) {
		return false;
	}
	GLint enabled = get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
	GLint size = get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_SIZE);
	GLint type = get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_TYPE);
	GLint normalized =
		get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED);
	GLint stride = get_attribute(api, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
	GLvoid *pointer = NULL;
	api->glGetVertexAttribPointerv(
		CORNER_ATTRIBUTE, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);

	api->glBindBuffer(GL_ARRAY_BUFFER, 0);
	api->glVertexAttribPointer(
		CORNER_ATTRIBUTE, 2, GL_FLOAT, GL_FALSE, 0, corners);
	api->glEnableVertexAttribArray(CORNER_ATTRIBUTE);
	api->glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

	if (!enabled) {
		api->glDisableVertexAttribArray(CORNER_ATTRIBUTE);
	}
	api->glBindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer);
	api->glVertexAttribPointer(CORNER_ATTRIBUTE, size, (GLenum)type,
		(GLboolean)normalized, stride, pointer);
	api->glBindBuffer(GL_ARRAY_BUFFER, (GLuint)bound);
	return true;
}

static bool draw_corners(const struct gp_renderer *renderer) {
	const struct gp_overlay_api *api = &renderer->api;
	if (api->compatibility) {
		api->glRecti(0, 0, 1, 1);
		return true;
	}
	if (!api->glBindVertexArray) {
		return draw_from_attribute(api);
	}
	GLint games = gp_overlay_get(api, GL_VERTEX_ARRAY_BINDING);
	api->glBindVertexArray(renderer->vertex_array);
	bool drawn = true;
	if (renderer->vertex_array != 0) {
		api->glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
	} else {
		drawn = draw_from_attribute(api);
	}
	api->glBindVertexArray((GLuint)games);
	return drawn;
}

static bool draw_quad(const struct gp_texture *texture,
	struct gp_renderer *renderer, const struct gp_gl_state *state) {
	const struct gp_overlay_api *api = &renderer->api;
	if (renderer->program == 0) {
		create_program(renderer, state->program);
	}
	struct texture_binding game;
	if (renderer->failed || !enter_unit(renderer, &game)) {
		return false;
	}
	api->glBindTexture(GL_TEXTURE_2D, texture->name);
	api->glUseProgram(renderer->program);
	/* Setting a uniform costs hundreds of instructions, even unchanged. */
	GLfloat up = state->upside_down == texture->copied ? 1 : -1;
	if (up != renderer->up || texture->copied != renderer->copied) {
		api->glUniform1f(renderer->up_location, up);
		api->glUniform1f(
			renderer->copied_location, texture->copied ? 1 : 0);
		renderer->up = up;
		renderer->copied = texture->copied;
	}
	bool drawn = draw_corners(renderer);
	api->glUseProgram((GLuint)state->program);
	leave_unit(api, game);
	return drawn;
}

static void blit(const struct gp_texture *texture,
	const struct gp_overlay_api *api, struct gp_rect area) {
	GLint games = gp_overlay_get(api, GL_READ_FRAMEBUFFER_BINDING);
	api->glBindFramebuffer(GL_READ_FRAMEBUFFER, texture->framebuffer);
	api->glBlitFramebuffer(0, 0, area.width, area.height, area.x,
		area.y + area.height, area.x + area.width, area.y,
		GL_COLOR_BUFFER_BIT, GL_NEAREST);
	api->glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)games);
}

bool gp_texture_draw(const struct gp_texture *texture,
	struct gp_renderer *renderer, const struct gp_gl_state *state,
	struct gp_rect area) {
	const struct gp_overlay_api *api = &renderer->api;
	if (!gp_gl_state_override(state, api, area)) {
		return false;
	}
	bool drawn = true;
	if (texture->framebuffer != 0) {
		blit(texture, api, area);
	} else {
		drawn = draw_quad(texture, renderer, state);
	}
	gp_gl_state_restore(state, api);
	return drawn;
}
