#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Every key begins with a GL name, and drivers count those up from 1. */
#define HASH_FUNCTION(key, length, hash) ((hash) = *(const GLuint *)(key))

#include "counters/util/array.h"
#include "counters/util/table.h"
#include "counters/util/text.h"
#include "shim/gl/targets.h"
#include "shim/hooks/thread.h"

enum point {
	POINT_DEPTH = 8, /* after the colours */
	POINT_STENCIL,
	POINT_COUNT,
};

struct gp_framebuffer {
	GLuint name;
	uint64_t identity;
	unsigned used; /* a bit for each point */
	struct gp_attachment attachments[POINT_COUNT];
	char label[GP_LABEL_SIZE];
	UT_hash_handle hh;
};

struct image_key {
	GLuint name;
	GLenum type;
};

struct image {
	struct image_key key;
	uint32_t width, height;
	uint8_t samples;
	char format[GP_FORMAT_SIZE];
	char label[GP_LABEL_SIZE];
	UT_hash_handle hh;
};

struct gp_images {
	pthread_mutex_t lock;
	_Atomic unsigned users;
	struct image *all;
};

static const char *format_name(GLenum format) {
	static const struct {
		GLenum format;
		char name[GP_FORMAT_SIZE];
	} names[] = {
		{GL_RGBA8, "rgba8"},
		{GL_RGBA, "rgba"},
		{GL_RGB8, "rgb8"},
		{GL_RGB, "rgb"},
		{GL_RG8, "rg8"},
		{GL_R8, "r8"},
		{GL_SRGB8_ALPHA8, "srgba8"},
		{GL_SRGB8, "srgb8"},
		{GL_RGB565, "rgb565"},
		{GL_RGBA4, "rgba4"},
		{GL_RGB5_A1, "rgb5a1"},
		{GL_RGB10_A2, "rgb10a2"},
		{GL_R11F_G11F_B10F, "r11g11b10f"},
		{GL_RGBA16, "rgba16"},
		{GL_RG16, "rg16"},
		{GL_R16, "r16"},
		{GL_RGBA16F, "rgba16f"},
		{GL_RGB16F, "rgb16f"},
		{GL_RG16F, "rg16f"},
		{GL_R16F, "r16f"},
		{GL_RGBA32F, "rgba32f"},
		{GL_RGB32F, "rgb32f"},
		{GL_RG32F, "rg32f"},
		{GL_R32F, "r32f"},
		{GL_R16UI, "r16ui"},
		{GL_R32UI, "r32ui"},
	};
	for (size_t i = 0; i < GP_LENGTH(names); i++) {
		if (names[i].format == format) {
			return names[i].name;
		}
	}
	return "";
}

/* Another thread may be creating a context that shares with this one. */
static struct gp_images *images_of(struct gp_targets *targets) {
	struct gp_images *images = targets->images;
	struct gp_images *made = images ? NULL : malloc(sizeof(*made));
	if (!made) {
		return images;
	}
	*made = (struct gp_images){
		.lock = PTHREAD_MUTEX_INITIALIZER, .users = 1};
	if (atomic_compare_exchange_strong(&targets->images, &images, made)) {
		return made;
	}
	free(made);
	return images;
}

static struct image *find_image(
	const struct gp_images *images, GLenum type, GLuint name) {
	struct image_key key = {.name = name, .type = type};
	struct image *image = NULL;
	HASH_FIND(hh, images->all, &key, sizeof(key), image);
	return image;
}

static struct image *find_or_add_image(
	struct gp_images *images, GLenum type, GLuint name) {
	struct image *image = find_image(images, type, name);
	struct image *made = image ? NULL : calloc(1, sizeof(*made));
	if (!made) {
		return image;
	}
	made->key = (struct image_key){.name = name, .type = type};
	HASH_ADD(hh, images->all, key, sizeof(made->key), made);
	if (!made->hh.tbl) {
		free(made);
		return NULL;
	}
	return made;
}

static void remove_image(struct gp_images *images, struct image *image) {
	HASH_DEL(images->all, image);
	free(image);
}

static struct gp_framebuffer *find_framebuffer(
	const struct gp_targets *targets, GLuint name) {
	struct gp_framebuffer *framebuffer = NULL;
	HASH_FIND(hh, targets->framebuffers, &name, sizeof(name), framebuffer);
	return framebuffer;
}

static struct gp_framebuffer *find_or_add_framebuffer(
	struct gp_targets *targets, GLuint name) {
	struct gp_framebuffer *found = find_framebuffer(targets, name);
	if (found || name == 0) {
		return found;
	}
	int game_errno = errno;
	struct gp_framebuffer *made = calloc(1, sizeof(*made));
	if (made) {
		made->name = name;
		made->identity = name;
		HASH_ADD(hh, targets->framebuffers, name, sizeof(name), made);
		if (!made->hh.tbl) {
			free(made);
			made = NULL;
		}
	}
	errno = game_errno;
	return made;
}

static void remove_framebuffer(
	struct gp_targets *targets, struct gp_framebuffer *framebuffer) {
	HASH_DEL(targets->framebuffers, framebuffer);
	free(framebuffer);
}

static void store_image(
	struct gp_images *images, const struct gp_allocation *allocation) {
	GLenum type = allocation->binding == GL_RENDERBUFFER ? GL_RENDERBUFFER
							     : GL_TEXTURE;
	pthread_mutex_lock(&images->lock);
	struct image *image = find_or_add_image(images, type, allocation->name);
	if (image) {
		image->width = (uint32_t)allocation->width;
		image->height = (uint32_t)allocation->height;
		image->samples = (uint8_t)allocation->samples;
		stpcpy(image->format, format_name(allocation->format));
	}
	pthread_mutex_unlock(&images->lock);
}

void gp_targets_allocated(
	struct gp_targets *targets, struct gp_allocation allocation) {
	if (allocation.name == 0 || allocation.width < 0 ||
		allocation.height < 0) {
		return;
	}
	struct gp_images *images = images_of(targets);
	if (images) {
		store_image(images, &allocation);
	}
}

void gp_targets_renderbuffer_bound(GLuint name) {
	if (gp_this_thread.targets) {
		gp_this_thread.targets->renderbuffer = name;
	}
}

static unsigned points_of(GLenum point) {
	if (point - GL_COLOR_ATTACHMENT0 < POINT_DEPTH) {
		return 1U << (point - GL_COLOR_ATTACHMENT0);
	}
	bool both = point == GL_DEPTH_STENCIL_ATTACHMENT;
	return (unsigned)(both || point == GL_DEPTH_ATTACHMENT) << POINT_DEPTH |
		(unsigned)(both || point == GL_STENCIL_ATTACHMENT)
		<< POINT_STENCIL;
}

static uint64_t mix(uint64_t hash, uint32_t high, uint32_t low) {
	hash = (hash ^ ((uint64_t)high << 32 | low)) *
		UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ hash >> 29;
}

static uint64_t identity_of(const struct gp_framebuffer *framebuffer) {
	uint64_t hash = mix(0, framebuffer->used, framebuffer->name);
	for (unsigned left = framebuffer->used; left; left &= left - 1) {
		const struct gp_attachment *at =
			&framebuffer->attachments[__builtin_ctz(left)];
		hash = mix(hash, at->type << 16 | at->face, at->name);
		hash = mix(hash, (uint32_t)at->level, (uint32_t)at->layer);
	}
	return hash;
}

void gp_targets_attached(GLenum target, GLuint name, GLenum point,
	struct gp_attachment attachment) {
	struct gp_targets *targets = gp_this_thread.targets;
	if (!targets) {
		return;
	}
	if (target != 0) {
		name = target == GL_READ_FRAMEBUFFER ? targets->read
						     : targets->draw;
	}
	struct gp_framebuffer *framebuffer =
		find_or_add_framebuffer(targets, name);
	if (!framebuffer) {
		return;
	}
	unsigned points = points_of(point);
	for (unsigned left = points; left; left &= left - 1) {
		framebuffer->attachments[__builtin_ctz(left)] = attachment;
	}
	framebuffer->used = attachment.name != 0 ? framebuffer->used | points
						 : framebuffer->used & ~points;
	framebuffer->identity = identity_of(framebuffer);
}

void gp_targets_labelled(
	GLenum type, GLuint name, GLsizei length, const char *label) {
	struct gp_targets *targets = gp_this_thread.targets;
	if (targets && type == GL_FRAMEBUFFER) {
		struct gp_framebuffer *framebuffer =
			find_or_add_framebuffer(targets, name);
		if (framebuffer) {
			gp_copy_plain(framebuffer->label, GP_LABEL_SIZE, label,
				length);
		}
	}
	if (!targets || (type != GL_TEXTURE && type != GL_RENDERBUFFER)) {
		return;
	}
	int game_errno = errno;
	struct gp_images *images = images_of(targets);
	if (images) {
		pthread_mutex_lock(&images->lock);
		struct image *image = find_or_add_image(images, type, name);
		if (image) {
			gp_copy_plain(
				image->label, GP_LABEL_SIZE, label, length);
		}
		pthread_mutex_unlock(&images->lock);
	}
	errno = game_errno;
}

static void delete_framebuffer(struct gp_targets *targets, GLuint name) {
	struct gp_framebuffer *framebuffer = find_framebuffer(targets, name);
	if (framebuffer) {
		remove_framebuffer(targets, framebuffer);
	}
	targets->draw = targets->draw == name ? 0 : targets->draw;
	targets->read = targets->read == name ? 0 : targets->read;
}

static void delete_image(struct gp_images *images, GLenum type, GLuint name) {
	pthread_mutex_lock(&images->lock);
	struct image *image = find_image(images, type, name);
	if (image) {
		remove_image(images, image);
	}
	pthread_mutex_unlock(&images->lock);
}

void gp_targets_deleted(GLenum type, GLsizei count, const GLuint *names) {
	struct gp_targets *targets = gp_this_thread.targets;
	for (GLsizei i = 0; targets && names && i < count; i++) {
		if (type == GL_FRAMEBUFFER) {
			delete_framebuffer(targets, names[i]);
		} else if (targets->images) {
			delete_image(targets->images, type, names[i]);
		}
	}
}

uint64_t gp_targets_identify(const struct gp_targets *targets, GLuint name) {
	const struct gp_framebuffer *framebuffer =
		find_framebuffer(targets, name);
	return framebuffer ? framebuffer->identity : name;
}

/* GL draws where all of the attachments overlap. */
static void fit(uint32_t *size, uint32_t whole, GLint level) {
	uint32_t part = (unsigned)level < 32 ? whole >> level : 0;
	part = part > 0 ? part : 1;
	if (whole > 0 && (*size == 0 || part < *size)) {
		*size = part;
	}
}

static void describe_images(const struct gp_images *images,
	const struct gp_framebuffer *framebuffer, struct gp_pass *pass) {
	struct gp_pass_shape *shape = &pass->shape;
	for (unsigned left = framebuffer->used; left; left &= left - 1) {
		int point = __builtin_ctz(left);
		const struct gp_attachment *at =
			&framebuffer->attachments[point];
		const struct image *image =
			find_image(images, at->type, at->name);
		if (!image) {
			continue;
		}
		fit(&shape->width, image->width, at->level);
		fit(&shape->height, image->height, at->level);
		shape->samples = image->samples;
		if (point < POINT_DEPTH && shape->color_count == 1) {
			memcpy(shape->format, image->format, GP_FORMAT_SIZE);
		}
		if (pass->label[0] == '\0' && left == framebuffer->used) {
			memcpy(pass->label, image->label, GP_LABEL_SIZE);
		}
	}
}

void gp_targets_describe(
	const struct gp_targets *targets, GLuint name, struct gp_pass *pass) {
	struct gp_pass_shape *shape = &pass->shape;
	shape->kind = name == 0 ? GP_PASS_WINDOW : GP_PASS_COLOR;
	const struct gp_framebuffer *framebuffer =
		find_framebuffer(targets, name);
	if (!framebuffer) {
		return;
	}
	shape->color_count = (uint8_t)__builtin_popcount(
		framebuffer->used & ((1U << POINT_DEPTH) - 1));
	shape->has_depth = framebuffer->used >> POINT_DEPTH != 0;
	if (shape->has_depth && shape->color_count == 0) {
		shape->kind = GP_PASS_DEPTH;
	}
	memcpy(pass->label, framebuffer->label, GP_LABEL_SIZE);
	struct gp_images *images = targets->images;
	if (images) {
		pthread_mutex_lock(&images->lock);
		describe_images(images, framebuffer, pass);
		pthread_mutex_unlock(&images->lock);
	}
}

void gp_targets_share(struct gp_targets *targets, struct gp_targets *other) {
	struct gp_images *images = targets->images ? NULL : images_of(other);
	if (images) {
		images->users++;
		targets->images = images;
	}
}

void gp_targets_finish(struct gp_targets *targets) {
	while (targets->framebuffers) {
		remove_framebuffer(targets, targets->framebuffers);
	}
	struct gp_images *images = targets->images;
	if (!images || atomic_fetch_sub(&images->users, 1) > 1) {
		return;
	}
	while (images->all) {
		remove_image(images, images->all);
	}
	free(images);
}
