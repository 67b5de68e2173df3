/* The timestamps of EXT_disjoint_timer_query. */
#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/fakegl/fake.h"

/* The clock wraps after this many draws, which is inside the sixth frame. */
#define DRAWS_TO_WRAP 18

static struct query {
	bool exists;
	unsigned frame;
	uint64_t time;
} queries[256];

static uint64_t clock_ns = -DRAWS_TO_WRAP * GP_NS_PER_MS;
static bool disjoint, was_disjoint;

static unsigned counter_bits(void) {
	return fake_setting("FAKEGL_TIMER_BITS", 64);
}

static bool clock_runs(void) {
	return fake_setting("FAKEGL_CLOCK_RUNS", 0);
}

/* With no work left, the GPU idles until the next timestamp is asked for. */
static void idle_until_now(void) {
	uint64_t now_ns = (uint64_t)gp_now_ns();
	if (clock_runs() && (int64_t)(now_ns - clock_ns) > 0) {
		clock_ns = now_ns;
	}
}

static uint64_t read_clock(void) {
	fake_expect(counter_bits() > 0, "a timestamp of no bits was taken");
	return clock_ns & UINT64_MAX >> (64 - counter_bits());
}

void fake_clock_draw(void) {
	clock_ns += GP_NS_PER_MS;
	if (fake.frame == fake_setting("FAKEGL_DISJOINT_FRAME", 0) &&
		!was_disjoint) {
		disjoint = was_disjoint = true;
		clock_ns += 5 * GP_NS_PER_S;
	}
}

bool fake_take_disjoint(void) {
	bool answer = disjoint;
	disjoint = false;
	return answer;
}

static struct query *find_query(GLuint name) {
	if (name >= GP_LENGTH(queries) || !queries[name].exists) {
		fake_error(GL_INVALID_OPERATION);
		return NULL;
	}
	return &queries[name];
}

void glGenQueriesEXT(GLsizei count, GLuint *names) {
	for (GLuint name = 1; count > 0 && !fake_is_lost(); name++) {
		fake_expect(name < GP_LENGTH(queries), "queries are leaking");
		if (!queries[name].exists) {
			queries[name] = (struct query){.exists = true};
			names[--count] = name;
		}
	}
}

void glDeleteQueriesEXT(GLsizei count, const GLuint *names) {
	for (GLsizei i = 0; i < count; i++) {
		queries[names[i] % GP_LENGTH(queries)].exists = false;
	}
}

void glGetQueryivEXT(GLenum target, GLenum name, GLint *value) {
	*value = name == GL_QUERY_COUNTER_BITS_EXT ? (GLint)counter_bits() : 0;
}

void glGetInteger64v(GLenum name, GLint64 *value) {
	if (!fake_is_lost()) {
		*value = clock_runs() ? gp_now_ns() : (GLint64)read_clock();
	}
}

void glQueryCounterEXT(GLuint name, GLenum target) {
	struct query *query = fake_is_lost() ? NULL : find_query(name);
	if (query) {
		idle_until_now();
		query->frame = fake.frame;
		query->time = read_clock();
	}
}

static bool read_query(GLuint name, GLenum what, GLuint64 *value) {
	bool polling = what == GL_QUERY_RESULT_AVAILABLE_EXT;
	/* So that a loop that polls a lost context comes to an end. */
	if (fake_is_lost()) {
		*value = polling ? GL_TRUE : *value;
		return polling;
	}
	const struct query *query = find_query(name);
	if (query) {
		/* As on panfrost and asahi, even a poll would block. */
		fake_expect(query->frame <= fake.finished_frame,
			"a query was waited for");
		*value = polling ? GL_TRUE : query->time;
	}
	return query;
}

void glGetQueryObjectui64vEXT(GLuint name, GLenum what, GLuint64 *value) {
	read_query(name, what, value);
}

void glGetQueryObjectuivEXT(GLuint name, GLenum what, GLuint *value) {
	GLuint64 wide = 0;
	if (read_query(name, what, &wide)) {
		*value = wide < UINT32_MAX ? wide : UINT32_MAX;
	}
}
