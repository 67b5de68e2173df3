#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "shim/record/threads.h"

static struct threads {
	_Atomic uint32_t surfaces[GP_NOTICE_SURFACES];
	_Atomic pid_t presenters[GP_NOTICE_SURFACES];
	_Atomic pid_t game;
} threads;

void gp_threads_note_presenter(uint32_t surface) {
	size_t slot = surface % GP_NOTICE_SURFACES;
	threads.presenters[slot] = (pid_t)syscall(SYS_gettid);
	threads.surfaces[slot] = surface;
}

void gp_threads_note_game(pid_t thread) {
	threads.game = thread;
}

void gp_threads_read(struct gp_thread_notice *notice) {
	for (size_t i = 0; i < GP_NOTICE_SURFACES; i++) {
		notice->surfaces[i] = threads.surfaces[i];
		notice->presenters[i] = threads.presenters[i];
	}
	notice->game = threads.game;
}

void gp_threads_abandon(void) {
	threads = (struct threads){0};
}
