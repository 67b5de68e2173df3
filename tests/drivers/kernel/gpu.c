#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "counters/util/array.h"
#include "counters/util/clock.h"
#include "tests/drivers/kernel/counts.h"
#include "tests/drivers/kernel/gpu.h"

#define FRAMES_BEHIND 3

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct counts counts;
static job_id last_job, last_pass, finished;
static job_id last_job_of_frame[FRAMES_BEHIND];
static unsigned frame;

/* The newest uses of objects. Any older one belongs to a finished job. */
static struct use {
	struct object object;
	job_id job;
} uses[4096];
static size_t use_count;

static void finish_up_to(job_id job) {
	finished = job > finished ? job : finished;
}

EXPORT struct counts kernel_end_frame(void) {
	pthread_mutex_lock(&lock);
	job_id *oldest = &last_job_of_frame[frame % FRAMES_BEHIND];
	finish_up_to(*oldest);
	*oldest = last_job;
	frame++;
	struct counts ended = counts;
	counts = (struct counts){0};
	pthread_mutex_unlock(&lock);
	return ended;
}

EXPORT void kernel_end_game(void) {
	pthread_mutex_lock(&lock);
	finished = UINT32_MAX;
	pthread_mutex_unlock(&lock);
}

job_id gpu_submit(unsigned passes) {
	pthread_mutex_lock(&lock);
	job_id job = ++last_job;
	last_pass = passes > 0 ? job : last_pass;
	counts.submits++;
	counts.passes += passes;
	pthread_mutex_unlock(&lock);
	return job;
}

void gpu_add_geometry(unsigned amount) {
	pthread_mutex_lock(&lock);
	counts.geometry += amount;
	pthread_mutex_unlock(&lock);
}

static bool on_game_thread(void) {
	return gettid() == getpid();
}

bool gpu_wait(job_id job, int64_t deadline_ns) {
	pthread_mutex_lock(&lock);
	while (job > finished && gp_now_ns() < deadline_ns) {
		if (on_game_thread()) {
			counts.waits++;
			counts.stalls += job >= last_pass;
			finish_up_to(job);
		} else {
			pthread_mutex_unlock(&lock);
			gp_sleep_ns(GP_NS_PER_MS);
			pthread_mutex_lock(&lock);
		}
	}
	bool done = job <= finished;
	pthread_mutex_unlock(&lock);
	return done;
}

void gpu_count_sleep(void) {
	pthread_mutex_lock(&lock);
	counts.waits += on_game_thread();
	pthread_mutex_unlock(&lock);
}

int64_t deadline_after(uint64_t timeout_ns) {
	if (timeout_ns == 0) {
		return 0;
	}
	/* However short the timeout, the caller meant to wait. */
	return timeout_ns > INT64_MAX / 2
		? INT64_MAX
		: gp_now_ns() + (int64_t)timeout_ns + GP_NS_PER_S;
}

void object_set_job(struct object object, job_id job) {
	pthread_mutex_lock(&lock);
	uses[use_count % GP_LENGTH(uses)] =
		(struct use){.object = object, .job = job};
	use_count++;
	pthread_mutex_unlock(&lock);
}

job_id object_job(struct object object) {
	job_id job = 0;
	pthread_mutex_lock(&lock);
	for (size_t age = 1; age <= use_count && age <= GP_LENGTH(uses);
		age++) {
		const struct use *use =
			&uses[(use_count - age) % GP_LENGTH(uses)];
		if (use->object.kind == object.kind &&
			use->object.handle == object.handle &&
			(object.point == 0 ||
				use->object.point <= object.point)) {
			job = use->job;
			break;
		}
	}
	pthread_mutex_unlock(&lock);
	return job;
}

/* The mode marks it and the size is the job, so that both survive a dup. */
#define SYNC_FILE_MODE (S_IFREG | S_ISVTX)

int sync_file_create(job_id job) {
	int fd = memfd_create("sync_file", MFD_CLOEXEC);
	if (fchmod(fd, S_ISVTX) != 0 || ftruncate(fd, job) != 0) {
		abort();
	}
	return fd;
}

bool sync_file_job(int fd, job_id *job) {
	struct stat status;
	if (fstat(fd, &status) != 0 || status.st_mode != SYNC_FILE_MODE) {
		return false;
	}
	*job = status.st_size;
	return true;
}
