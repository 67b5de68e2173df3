#ifndef TESTS_FAKEGL_FAKE_H
#define TESTS_FAKEGL_FAKE_H

#define GL_GLEXT_PROTOTYPES
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The state of the fake driver; see README.md. */
struct fake {
	unsigned frame; /* being drawn: 1 until the first swap */
	unsigned finished_frame; /* the last that the GPU is done with */
	uint64_t draws;
	bool end_queued; /* a monitor ended since the last wait for the GPU */
	void *context; /* the current one, or NULL */
};

extern struct fake fake;

/* The number in a variable of the environment, or `otherwise`. */
unsigned fake_setting(const char *name, unsigned otherwise);
bool fake_is_driver(const char *name);

void fake_error(GLenum error);

/* Raises the error that a lost context gives for every call. */
bool fake_is_lost(void);

/* Ends the game over something that a real driver would let pass. */
void fake_expect(bool condition, const char *complaint);

/* monitors.c */
void fake_delete_monitors_of(const void *context);

/* timer.c */
void fake_clock_draw(void);
bool fake_take_disjoint(void);

/* counters.c */
struct fake_counter {
	GLuint id;
	const char *name;
	GLenum type;
	uint64_t first,
		step; /* it reads first + step * draws; floats, in 8ths */
	uint64_t most; /* of a whole number's range; 0 gives it none */
	unsigned cost; /* in slots, if more than one */
};

struct fake_group {
	GLuint id;
	const char *name;
	int slots, count;
	const struct fake_counter *counters; /* NULL: numbered, as radeonsi's */
};

const struct fake_group *fake_group(GLuint id);
bool fake_counter(GLuint group, GLuint id, struct fake_counter *counter);

/* Writes a value of the type, and returns how many words it took. */
size_t fake_put_value(GLuint *out, GLenum type, uint64_t value);

#endif
