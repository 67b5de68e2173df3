#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "counters/util/array.h"
#include "counters/util/hash.h"
#include "counters/util/table.h"
#include "counters/util/text.h"
#include "shim/gl/objects.h"
#include "shim/gl/programs.h"
#include "shim/hooks/thread.h"
#include "shim/record/settings.h"

/* Beyond this many, the one that has been unused longest is forgotten. */
#define MOST_RECORDS 32768
#define MOST_ATTACHED 16

/* Programs, shaders and their labels share one set of names. */
struct key {
	uint32_t share_group;
	enum gp_object_type type;
	GLuint name;
};

struct source {
	uint64_t hash; /* 0 if unknown */
	char *text; /* only if the user has asked for it */
};

struct record {
	struct key key;
	uint64_t serial;
	bool has_event;
	GLenum stage; /* 0 unless it is a shader */
	char *label;
	struct source given; /* for a shader's next compile */
	struct source source;
	size_t attached_count; /* more than fit means that some are unknown */
	GLuint attached[MOST_ATTACHED];
	UT_hash_handle hh;
};

/* Only the game's threads take the lock, so none of them waits for ours. */
static struct objects {
	pthread_mutex_t lock;
	struct record *records; /* the least recently used first */
	uint64_t last_serial;
	int game_errno;
} objects = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* False with no context, whose calls have no effect. */
static bool lock(void) {
	if (!gp_this_thread.programs) {
		return false;
	}
	pthread_mutex_lock(&objects.lock);
	objects.game_errno = errno;
	return true;
}

static void unlock(void) {
	errno = objects.game_errno;
	pthread_mutex_unlock(&objects.lock);
}

static struct key key_of(enum gp_object_type type, GLuint name) {
	return (struct key){
		.share_group = gp_this_thread.programs->share_group,
		.type = type == GP_OBJECT_SHADER ? GP_OBJECT_PROGRAM : type,
		.name = name,
	};
}

static void set_source(struct source *source, struct source value) {
	free(source->text);
	*source = value;
}

static void destroy(struct record *record) {
	free(record->label);
	free(record->given.text);
	free(record->source.text);
	free(record);
}

static struct record *find(enum gp_object_type type, GLuint name) {
	struct key key = key_of(type, name);
	struct record *record = NULL;
	HASH_FIND(hh, objects.records, &key, sizeof(key), record);
	return record;
}

static void forget(struct record *record) {
	if (record) {
		HASH_DEL(objects.records, record);
		destroy(record);
	}
}

/* Other records may go. NULL for the name 0, and if there is no memory. */
static struct record *use(enum gp_object_type type, GLuint name) {
	struct record *record = find(type, name);
	if (record && !record->hh.next) {
		return record; /* it is the most recently used already */
	}
	if (record) {
		HASH_DEL(objects.records, record);
	} else {
		record = name != 0 ? calloc(1, sizeof(*record)) : NULL;
		if (!record) {
			return NULL;
		}
		record->key = key_of(type, name);
		record->serial = ++objects.last_serial;
	}
	if (HASH_COUNT(objects.records) >= MOST_RECORDS) {
		forget(objects.records);
	}
	HASH_ADD(hh, objects.records, key, sizeof(record->key), record);
	if (!record->hh.tbl) {
		destroy(record);
		return NULL;
	}
	return record;
}

/* A deleted shader or program lives on while in use, so its end is unseen. */
void gp_object_created(GLuint shader_or_program) {
	gp_objects_deleted(GP_OBJECT_PROGRAM, 1, &shader_or_program);
}

void gp_objects_deleted(
	enum gp_object_type type, GLsizei count, const GLuint *names) {
	if (names && lock()) {
		for (GLsizei i = 0; i < count; i++) {
			forget(find(type, names[i]));
		}
		unlock();
	}
}

static enum gp_object_type labelled_type(GLenum identifier) {
	switch (identifier) {
	case GL_PROGRAM:
	case GL_PROGRAM_OBJECT_EXT:
	case GL_SHADER:
	case GL_SHADER_OBJECT_EXT:
		return GP_OBJECT_PROGRAM;
	case GL_TEXTURE:
		return GP_OBJECT_TEXTURE;
	case GL_BUFFER:
	case GL_BUFFER_OBJECT_EXT:
		return GP_OBJECT_BUFFER;
	default:
		return GP_OBJECT_NONE;
	}
}

void gp_object_labelled(
	GLenum identifier, GLuint name, GLsizei length, const char *label) {
	enum gp_object_type type = labelled_type(identifier);
	if (type == GP_OBJECT_NONE || !lock()) {
		return;
	}
	struct gp_pending_event late = {0};
	char *plain = late.event.object.label;
	gp_copy_plain(plain, GP_OBJECT_LABEL_SIZE, label, length);
	struct record *record = use(type, name);
	if (record) {
		free(record->label);
		record->label = strdup(plain);
	}
	/* Many games name an object just after they have filled it. */
	if (record && record->has_event) {
		record->has_event = false;
		late.serial = record->serial;
		gp_event_submit(&late);
	}
	unlock();
}

/* The headings of Piglit's and shader-db's .shader_test files. */
static const char *stage_heading(GLenum stage) {
	switch (stage) {
	case GL_VERTEX_SHADER:
		return "[vertex shader]\n";
	case GL_TESS_CONTROL_SHADER:
		return "[tessellation control shader]\n";
	case GL_TESS_EVALUATION_SHADER:
		return "[tessellation evaluation shader]\n";
	case GL_GEOMETRY_SHADER:
		return "[geometry shader]\n";
	case GL_FRAGMENT_SHADER:
		return "[fragment shader]\n";
	case GL_COMPUTE_SHADER:
		return "[compute shader]\n";
	case GL_VERTEX_PROGRAM_ARB:
		return "[vertex program]\n";
	case GL_FRAGMENT_PROGRAM_ARB:
		return "[fragment program]\n";
	default:
		return "[shader]\n";
	}
}

/* When memory runs out the text becomes NULL, and stays so. */
static void append(char **text, const char *more, size_t length) {
	if (!*text) {
		return;
	}
	size_t used = strlen(*text);
	char *longer = more ? realloc(*text, used + length + 1) : NULL;
	if (longer) {
		memcpy(longer + used, more, length);
		longer[used + length] = '\0';
	} else {
		free(*text);
	}
	*text = longer;
}

static char *start_text(const char *start) {
	return gp_settings_save_shaders() ? strdup(start) : NULL;
}

static struct source read_source(GLenum stage, struct gp_strings given) {
	if (!given.strings || given.count <= 0) {
		return (struct source){0};
	}
	int game_errno = errno;
	struct source source = {
		.hash = GP_HASH_START,
		.text = start_text(stage_heading(stage)),
	};
	for (GLsizei i = 0; i < given.count; i++) {
		const char *string = given.strings[i];
		if (!string) {
			set_source(&source, (struct source){0});
			break;
		}
		size_t length = given.lengths && given.lengths[i] >= 0
			? strnlen(string, (size_t)given.lengths[i])
			: strlen(string);
		source.hash = gp_hash_bytes(source.hash, string, length);
		append(&source.text, string, length);
	}
	append(&source.text, "\n", 1);
	errno = game_errno;
	return source;
}

void gp_shader_created(GLuint shader, GLenum stage) {
	gp_object_created(shader);
	if (lock()) {
		struct record *record = use(GP_OBJECT_SHADER, shader);
		if (record) {
			record->stage = stage;
		}
		unlock();
	}
}

/* 0 if it is no shader. */
static GLenum stage_of(GLuint shader) {
	if (!lock()) {
		return 0;
	}
	const struct record *record = find(GP_OBJECT_SHADER, shader);
	GLenum stage = record ? record->stage : 0;
	unlock();
	return stage;
}

/* Hashing takes a while, so it is done with the lock free. */
void gp_shader_given(GLuint shader, struct gp_strings source) {
	GLenum stage = stage_of(shader);
	if (stage == 0) {
		return;
	}
	struct source read = read_source(stage, source);
	lock();
	struct record *record = find(GP_OBJECT_SHADER, shader);
	if (record) {
		set_source(&record->given, read);
	} else {
		free(read.text);
	}
	unlock();
}

void gp_shader_compiled(GLuint shader) {
	if (lock()) {
		struct record *record = find(GP_OBJECT_SHADER, shader);
		if (record && record->given.hash != 0) {
			set_source(&record->source, record->given);
			record->given = (struct source){0};
		}
		unlock();
	}
}

static void set_attached(struct record *program, GLuint shader, bool attached) {
	size_t count = program->attached_count;
	if (count > MOST_ATTACHED) {
		return;
	}
	size_t place = 0;
	while (place < count && program->attached[place] != shader) {
		place++;
	}
	if (!attached && place < count) {
		program->attached[place] = program->attached[count - 1];
		program->attached_count--;
	} else if (attached && place == count) {
		if (place < MOST_ATTACHED) {
			program->attached[place] = shader;
		}
		program->attached_count++;
	}
}

void gp_shader_attached(GLuint program, GLuint shader, bool attached) {
	if (lock()) {
		struct record *record = use(GP_OBJECT_PROGRAM, program);
		if (record) {
			set_attached(record, shader, attached);
		}
		unlock();
	}
}

/* The hash is a sum, so that the order of attaching does not matter. */
static struct source join_shaders(const struct record *program) {
	if (program->attached_count > MOST_ATTACHED) {
		return (struct source){0};
	}
	struct source source = {.text = start_text("")};
	for (size_t i = 0; i < program->attached_count; i++) {
		const struct record *shader =
			find(GP_OBJECT_SHADER, program->attached[i]);
		if (!shader || shader->source.hash == 0) {
			set_source(&source, (struct source){0});
			break;
		}
		const char *text = shader->source.text;
		source.hash += shader->source.hash;
		append(&source.text, text, text ? strlen(text) : 0);
	}
	return source;
}

void gp_program_built(GLuint program, bool from_shaders) {
	if (lock()) {
		struct record *record = find(GP_OBJECT_PROGRAM, program);
		if (record && record->stage == 0) {
			set_source(&record->source,
				from_shaders ? join_shaders(record)
					     : (struct source){0});
		}
		unlock();
	}
}

void gp_program_given(enum gp_object_type type, GLuint program, GLenum stage,
	struct gp_strings source) {
	gp_objects_deleted(type, 1, &program);
	if (lock()) {
		struct record *record = use(type, program);
		if (record) {
			record->source = read_source(stage, source);
		}
		unlock();
	}
}

void gp_assembly_given(
	GLuint program, GLenum target, const char *source, GLsizei length) {
	gp_program_given(GP_OBJECT_ASSEMBLY, program, target,
		(struct gp_strings){.count = length > 0,
			.strings = &source,
			.lengths = &length});
}

void gp_object_describe(struct gp_pending_event *pending) {
	struct gp_object *object = &pending->event.object;
	if (object->id == 0 || !lock()) {
		return;
	}
	struct record *record = use(object->type, (GLuint)object->id);
	if (record) {
		record->has_event = !record->label;
		pending->serial = record->serial;
		object->type =
			record->stage != 0 ? GP_OBJECT_SHADER : object->type;
		object->hash = record->source.hash;
		gp_copy_plain(
			object->label, GP_OBJECT_LABEL_SIZE, record->label, -1);
		if (record->source.text) {
			pending->source = strdup(record->source.text);
		}
	}
	unlock();
}

void gp_objects_abandon(void) {
	objects = (struct objects){.lock = PTHREAD_MUTEX_INITIALIZER};
}
