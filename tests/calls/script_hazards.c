#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <setjmp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "counters/util/array.h"
#include "tests/calls/script.h"
#include "tests/games/scene.h"

static jmp_buf way_out;

static void jump(GLenum source, GLenum type, GLuint id, GLenum severity,
	GLsizei length, const GLchar *text, const void *data) {
	if (type == GL_DEBUG_TYPE_ERROR) {
		longjmp(way_out, 1);
	}
}

static void bad_draw(void) {
	glDrawArrays(0x9999, 0, 3);
}

static void bad_upload(void) {
	glBufferData(0x9999, 0, NULL, GL_STREAM_DRAW);
}

static void good_draw(void) {
	glDrawArrays(GL_TRIANGLES, 0, 3);
}

/* Mesa calls back before it notes the error, so none is left. */
static void jump_out_of(void (*call)(void)) {
	if (setjmp(way_out) == 0) {
		call();
		require(false, "a jump");
	}
}

__attribute__((noinline)) static void from_deep_down(void (*call)(void)) {
	volatile char room[1 << 14];
	room[0] = 0;
	call();
	(void)room[0];
}

static void deep_bad_draw(void) {
	from_deep_down(bad_draw);
}

void play_jumps(void) {
	glEnable(GL_DEBUG_OUTPUT);
	glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
	glDebugMessageCallback(jump, NULL);
	/* The first draw of a frame takes another way than the rest. */
	for (int before = 0; before < 2; before++) {
		scene_draw(before);
		jump_out_of(deep_bad_draw);
		good_draw();
		expect("draw_calls", before + 2);
		next_frame();
	}

	jump_out_of(bad_upload);
	expect_empty("upload_ms");
	expect_empty("upload_background_ms");
	next_frame();

	jump_out_of(bad_draw);
	expect("draw_calls", 1);
	from_deep_down(swap_only);

	/* Nothing tells this draw from one that a wrapper passes on. */
	jump_out_of(bad_draw);
	from_deep_down(good_draw);
	expect_empty("draw_calls");
	from_deep_down(skip_frame);

	for (int i = 0; i < 3; i++) {
		from_deep_down(good_draw);
		expect("draw_calls", 1);
		expect("vertices", 3);
		from_deep_down(next_frame);
	}
}

static void deny(unsigned call, unsigned first_argument) {
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			offsetof(struct seccomp_data, args)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, first_argument, 0, 1),
		BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = {GP_LENGTH(steps), steps};
	require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
			prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) ==
				0,
		"a seccomp filter");
}

void play_sandbox(void) {
	expect_between("major_faults", 0, 1000);
	next_frame();
	deny(SYS_getrusage, RUSAGE_THREAD);
	for (int i = 0; i < 2; i++) {
		expect_empty("major_faults");
		expect_some("cpu_ms");
		next_frame();
	}
	deny(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID);
	for (int i = 0; i < 2; i++) {
		expect_empty("cpu_ms");
		expect_empty("blocked_ms");
		expect_empty("core_wait_ms");
		expect_some("frame_ms");
		next_frame();
	}
}
