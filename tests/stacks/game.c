/*
 * stack-game STEP...: plays ordinary frames, and between them one frame for
 * each step, whose number it prints after the step's name. A step that is a
 * number plays that many more.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/stacks/spin.h"

#define FRAMES_BETWEEN 8
#define FRAME __attribute__((noinline))

void glXSwapBuffers(void *display, unsigned long window);

static int frame;
static double usual_ms = 3;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void need(int condition, const char *what) {
	if (!condition) {
		perror(what);
		exit(1);
	}
}

static void pause_ms(int ms) {
	need(usleep(ms * 1000) == 0, "usleep");
}

FRAME static void usual_work(void) {
	spin(usual_ms);
}

FRAME static void end_frame(void) {
	usual_work();
	glXSwapBuffers(&frame, 1);
	frame++;
}

FRAME static void find_path(void) {
	spin(HITCH_MS);
}

FRAME static void think(void) {
	find_path();
}

FRAME static void be_brief(void) {
	spin(12);
}

static void work_longer(void) {
	usual_ms = 12;
}

FRAME static void allocate(void) {
	for (double until = cpu_ms() + HITCH_MS; cpu_ms() < until;) {
		for (int i = 0; i < 5000; i++) {
			void *volatile block = malloc(2000 + i);
			free(block);
		}
	}
}

FRAME static void load_plugin(void) {
	need(dlopen(getenv("PLUGIN"), RTLD_NOW) != NULL, "dlopen");
}

FRAME static void doze(void) {
	need(usleep(HITCH_MS * 1000) == 0, "usleep");
}

FRAME static void await_input(void) {
	need(poll(NULL, 0, HITCH_MS) == 0, "poll");
}

FRAME static void await_network(void) {
	struct epoll_event event;
	need(epoll_wait(epoll_create1(0), &event, 1, HITCH_MS) == 0, "epoll");
}

static pthread_t start(void *(*work)(void *), void *data) {
	pthread_t thread;
	need(pthread_create(&thread, NULL, work, data) == 0, "pthread_create");
	return thread;
}

static void *unlock_later(void *data) {
	pause_ms(HITCH_MS);
	pthread_mutex_unlock(&lock);
	return NULL;
}

FRAME static void take_lock(void) {
	pthread_mutex_lock(&lock);
	pthread_detach(start(unlock_later, NULL));
	pthread_mutex_lock(&lock);
	pthread_mutex_unlock(&lock);
}

FRAME static void save_game(void) {
	pid_t child = fork();
	if (child == 0) {
		pause_ms(HITCH_MS);
		_exit(0);
	}
	waitpid(child, NULL, 0);
}

/* A named pipe is a disk that is as slow as we choose. */
static void *be_slow_disk(void *path) {
	pause_ms(HITCH_MS);
	int file = open(path, O_WRONLY);
	pause_ms(HITCH_MS);
	close(file);
	return NULL;
}

FRAME static void stream_level(void) {
	char path[4096], byte;
	snprintf(path, sizeof(path), "%s/dun\"geon,\n<b>.pak", getenv("HOME"));
	mkfifo(path, 0600);
	pthread_detach(start(be_slow_disk, path));
	need(read(open(path, O_RDONLY), &byte, 1) == 0, "read");
}

static void *release_page_later(void *fd) {
	pause_ms(HITCH_MS);
	close(*(int *)fd);
	return NULL;
}

FRAME static void touch_page(void) {
	size_t size = (size_t)getpagesize();
	volatile char *page = mmap(NULL, size, PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int fd = (int)syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY);
	struct uffdio_register range = {
		{(size_t)page, size}, UFFDIO_REGISTER_MODE_MISSING};
	if (ioctl(fd, UFFDIO_API, &(struct uffdio_api){UFFD_API}) != 0 ||
		ioctl(fd, UFFDIO_REGISTER, &range) != 0) {
		puts("no userfaultfd");
		return;
	}
	pthread_detach(start(release_page_later, &fd));
	*page = 1;
}

FRAME static void run_script(void) {
#if defined(__x86_64__) || defined(__i386__)
	/* mov ecx, 1 << 20; again: dec ecx; jnz again; ret */
	static const unsigned char code[] = {
		0xb9, 0, 0, 0x10, 0, 0xff, 0xc9, 0x75, 0xfc, 0xc3};
	void *page =
		mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	memcpy(page, code, sizeof(code));
	for (double until = cpu_ms() + HITCH_MS; cpu_ms() < until;) {
		((void (*)(void))page)();
	}
#endif
}

FRAME static void use_large_frame(void) {
	volatile char room[100000];
	room[0] = 0;
	think();
	room[1] = room[0];
}

FRAME static void keep_secret(void) {
	volatile char copy[64];
	snprintf((char *)copy, sizeof(copy), "%s", getenv("SECRET"));
	think();
	doze();
	copy[0] = 0;
}

static void print_caught_signals(void) {
	FILE *status = fopen("/proc/self/status", "r");
	for (char line[256]; fgets(line, sizeof(line), status);) {
		if (strncmp(line, "SigCgt", 6) == 0 ||
			strncmp(line, "TracerPid", 9) == 0) {
			fputs(line, stdout);
		}
	}
	fclose(status);
}

/* Each of these would end early, or kill the game, at a signal or a stop. */
FRAME static void sleep_often(void) {
	sigset_t all, none;
	sigfillset(&all);
	sigemptyset(&none);
	for (int number = 1; number <= SIGRTMAX; number++) {
		signal(number, SIG_DFL);
	}
	sigprocmask(SIG_BLOCK, &all, NULL);
	prctl(PR_SET_TIMERSLACK, 1L);
	struct timespec moment = {.tv_nsec = 10000};
	for (int i = 0; i < 10000; i++) {
		need(ppoll(NULL, 0, &moment, &none) == 0, "ppoll");
	}
	/* On a busy machine, a sample may meet none of the short ones. */
	moment.tv_nsec = 200000000;
	need(ppoll(NULL, 0, &moment, &none) == 0, "ppoll");
	await_network();
}

static void forbid_inspection(void) {
	prctl(PR_SET_DUMPABLE, 0L);
}

static void await_file(void) {
	fflush(stdout);
	while (unlink("go") != 0) {
		end_frame();
	}
}

static void freeze(void) {
	fflush(stdout);
	pause();
}

static const struct step {
	const char *name;
	void (*take)(void);
} steps[] = {
	{"spin", think},
	{"brief", be_brief},
	{"longer", work_longer},
	{"malloc", allocate},
	{"dlopen", load_plugin},
	{"sleep", doze},
	{"poll", await_input},
	{"epoll", await_network},
	{"mutex", take_lock},
	{"child", save_game},
	{"file", stream_level},
	{"fault", touch_page},
	{"jit", run_script},
	{"large", use_large_frame},
	{"secret", keep_secret},
	{"signals", print_caught_signals},
	{"sleeps", sleep_often},
	{"private", forbid_inspection},
	{"await", await_file},
	{"freeze", freeze},
};

FRAME static void play_frames(int count) {
	for (int i = 0; i < count; i++) {
		end_frame();
	}
}

/* Sampling begins a moment after the first frames. */
static void await_sampling(void) {
	for (int i = 0; access("x.stacks", F_OK) != 0; i++) {
		end_frame();
		pause_ms(i % 25 == 0 ? 60 : 0);
	}
}

FRAME static void *play(void *list) {
	char **names = list;
	if (!getenv("UNSAMPLED")) {
		await_sampling();
	}
	play_frames(3 * FRAMES_BETWEEN);
	for (; *names; names++) {
		for (size_t i = 0; i < sizeof(steps) / sizeof(*steps); i++) {
			if (strcmp(*names, steps[i].name) == 0) {
				printf("%s %d\n", *names, frame + 1);
				steps[i].take();
			}
		}
		play_frames(FRAMES_BETWEEN + atoi(*names));
	}
	return NULL;
}

int main(int argc, char *argv[]) {
	if (argc > 1 && strcmp(argv[1], "thread") == 0) {
		play_frames(3 * FRAMES_BETWEEN);
		pthread_join(start(play, argv + 2), NULL);
	} else {
		play(argv + 1);
	}
	return 0;
}
