#include <errno.h>

#include "counters/util/array.h"
#include "shim/gl/ask.h"
#include "shim/hooks/thread.h"

/* Asking for a binding is no error from these versions, or with these. */
static const struct binding {
	GLenum target, query;
	uint8_t desktop, es;
	char desktop_extension[32], es_extension[48];
} bindings[] = {
	{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, 11, 11},
	{GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, 12, 30, "", "GL_OES_texture_3D"},
	{GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, 30, 30,
		"GL_EXT_texture_array"},
	{GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, 31, 0,
		"GL_ARB_texture_rectangle"},
	{GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, 13, 20},
	{GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, 40, 32,
		"GL_ARB_texture_cube_map_array",
		"GL_EXT_texture_cube_map_array"},
	{GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, 32, 31,
		"GL_ARB_texture_multisample"},
	{GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
		GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, 32, 32,
		"GL_ARB_texture_multisample",
		"GL_OES_texture_storage_multisample_2d_array"},
	{GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, 15, 11},
	{GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, 15, 11},
	{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 21, 30},
	{GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 21, 30},
	{GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, 31, 30},
	{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, 31, 30},
	{GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, 31, 30},
	{GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, 43, 31},
};

struct gp_context *gp_context_to_ask(void) {
	struct gp_context *context = gp_this_thread.context;
	if (context && !context->described) {
		int game_errno = errno;
		gp_context_describe(context);
		errno = game_errno;
	}
	return context && context->described ? context : NULL;
}

static bool is_offered(const struct gp_gl *gl, const struct binding *binding) {
	const char *extension =
		gl->es ? binding->es_extension : binding->desktop_extension;
	return gp_gl_has_version(gl, binding->desktop, binding->es) ||
		(extension[0] != '\0' && gp_gl_has_extension(gl, extension));
}

GLuint gp_bound_name(const struct gp_context *context, GLenum target) {
	if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X &&
		target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
		target = GL_TEXTURE_CUBE_MAP;
	}
	GLint name = 0;
	for (size_t i = 0; i < GP_LENGTH(bindings); i++) {
		const struct binding *binding = &bindings[i];
		if (binding->target == target &&
			is_offered(&context->gl, binding)) {
			context->get_integer(binding->query, &name);
			break;
		}
	}
	return (GLuint)name;
}
