/*
 * unruly STEP...: a GLX game that does as it is told, in order. A number draws
 * that many frames, of one triangle each; `steps` lists the other words.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/games/scene.h"
#include "tests/games/window.h"
#include "tests/steady/rest.h"

#define OWN_FILES 1000

static struct window window;
static char **later_steps;

static void draw(int frames) {
	if (!window.display) {
		window = window_open("glx", 32, 32);
		scene_init();
	}
	for (int left = frames - 1; left >= 0; left--) {
		/* So that no backlog of rows depends on the machine's load. */
		if (left % 1000 == 0) {
			await_other_threads();
		}
		scene_draw(1);
		window_swap(&window);
	}
}

/* For ten of the writer's ticks, of which a busy machine can take none. */
static void pause_a_while(void) {
	for (int i = 0; i < 10; i++) {
		usleep(20000);
		await_other_threads();
	}
}

static void wait_a_second(void) {
	sleep(1);
}

static void play_on(void) {
	for (;;) {
		draw(1);
		usleep(1000);
	}
}

static void crash(void) {
	signal(SIGSEGV, SIG_DFL);
	raise(SIGSEGV);
}

static void die(void) {
	raise(SIGKILL);
}

static void quit_at_once(void) {
	_exit(0);
}

static void quit(int number) {
	exit(7); // NOLINT(bugprone-signal-handler): games do
}

static void quit_on_sigterm(void) {
	signal(SIGTERM, quit);
}

static void fork_and_exit(void) {
	pid_t child = fork();
	if (child == 0) {
		exit(0);
	}
	int status = -1;
	require(waitpid(child, &status, 0) == child && status == 0,
		"a clean child");
}

static void execute_again(void) {
	later_steps[-1] = "unruly";
	execv("/proc/self/exe", later_steps - 1);
	require(false, "exec");
}

static void change_folder(void) {
	mkdir("elsewhere", 0700);
	require(chdir("elsewhere") == 0, "chdir");
}

/* All but the X connection's. The game's own file then takes each number. */
static void replace_descriptors(void) {
	for (int fd = ConnectionNumber(window.display) + 1; fd < OWN_FILES;
		fd++) {
		close(fd);
	}
	int own = open("own.txt", O_WRONLY | O_CREAT | O_APPEND, 0600);
	for (int fd = own + 1; fd < OWN_FILES; fd++) {
		dup2(own, fd);
	}
}

static void check_descriptors(void) {
	for (int fd = OWN_FILES - 200; fd < OWN_FILES; fd++) {
		require(fcntl(fd, F_GETFD) == 0, "the game's descriptors");
	}
}

/* As a game does that closes everything and then opens its own files. */
static void open_save_as_output(void) {
	int save = open("save.dat", O_RDWR);
	require(dup2(save, 1) == 1 && dup2(save, 2) == 2, "dup2");
}

static void fill_standard_error(void) {
	fcntl(2, F_SETFL, O_NONBLOCK);
	while (write(2, "-", 1) == 1) {
	}
	fcntl(2, F_SETFL, 0);
}

static void peek_at_log(void) {
	require(close(open("log.csv", O_RDONLY)) == 0, "the log");
}

static void print_word(void) {
	require(write(1, "word\n", 5) == 5, "standard output");
}

/* Makes the file "waiting", and waits until the test has removed it. */
static void await_test(void) {
	await_other_threads();
	close(open("waiting", O_WRONLY | O_CREAT, 0600));
	while (access("waiting", F_OK) == 0) {
		usleep(5000);
	}
}

static void await_log(void) {
	while (access("log.json", F_OK) != 0) {
		usleep(5000);
	}
}

static void print_memory(void) {
	long pages = 0;
	FILE *file = fopen("/proc/self/statm", "r");
	require(file && fscanf(file, "%*d %ld", &pages) == 1, "statm");
	fclose(file);
	printf("%ld\n", pages * (sysconf(_SC_PAGESIZE) / 1024));
}

static void churn_contexts(void) {
	int count = 0;
	XWindowAttributes attributes;
	XGetWindowAttributes(window.display, window.id, &attributes);
	XVisualInfo *visual = XGetVisualInfo(window.display, VisualIDMask,
		&(XVisualInfo){
			.visualid = XVisualIDFromVisual(attributes.visual)},
		&count);
	for (int i = 0; i < 500; i++) {
		window_release(&window);
		glXDestroyContext(window.display, window.glx_context);
		window.glx_context =
			glXCreateContext(window.display, visual, NULL, True);
		window_make_current(&window);
		window_swap(&window);
		window_swap(&window);
	}
	XFree(visual);
}

static void draw_three(void) {
	draw(3);
}

static void draw_at_exit(void) {
	atexit(draw_three);
}

static const struct {
	const char *word;
	void (*take)(void);
} steps[] = {
	{"pause", pause_a_while},
	{"second", wait_a_second},
	{"play-on", play_on},
	{"crash", crash},
	{"kill", die},
	{"_exit", quit_at_once},
	{"quit-on-sigterm", quit_on_sigterm},
	{"fork", fork_and_exit},
	{"exec", execute_again},
	{"chdir", change_folder},
	{"replace-descriptors", replace_descriptors},
	{"check-descriptors", check_descriptors},
	{"save-as-output", open_save_as_output},
	{"fill-stderr", fill_standard_error},
	{"peek-at-log", peek_at_log},
	{"print", print_word},
	{"await-test", await_test},
	{"await-log", await_log},
	{"memory", print_memory},
	{"500-contexts", churn_contexts},
	{"draw-at-exit", draw_at_exit},
};

static void take_step(const char *word) {
	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		if (strcmp(word, steps[i].word) == 0) {
			steps[i].take();
			return;
		}
	}
	draw(atoi(word));
}

int main(int argc, char *argv[]) {
	for (later_steps = argv + 1; *later_steps;) {
		take_step(*later_steps++);
	}
	return 0;
}
