/* The GPU profiles and the MALISIM* environment. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/mali/sim/sim.h"

static const struct profile profiles[] = {
	/* name, interface, arch, GPU id, ABI version, cores, L2, bus, clocks */
	{"t860-legacy", IF_LEGACY, 5, 0x08602000, 10, 6, 0x1b, 2, 7, 0},
	{"t860-vinstr", IF_VINSTR, 5, 0x08602000, 11, 11, 0x1b, 2, 7, 0},
	{"g72-vinstr", IF_VINSTR, 6, 0x62210030, 11, 13, 0x770077, 2, 7, 0},
	{"g31-vinstr", IF_VINSTR, 7, 0x70930000, 11, 17, 0x5, 1, 6, 0},
	{"g52-vinstr", IF_VINSTR, 7, 0x74021000, 11, 20, 0x13, 2, 8, 0},
	{"g77-vinstr", IF_VINSTR, 9, 0x90800011, 11, 26, 0x70337, 4, 7, 1},
	{"g78-vinstr", IF_VINSTR, 9, 0x92020010, 11, 31, 0x3377777, 4, 8, 2},
	{"g610-vinstr", IF_VINSTR, 10, 0xa8670005, 1, 9, 0x50005, 4, 7, 2},
	{"g57-kinstr", IF_KINSTR, 9, 0x90910010, 11, 42, 0x15, 2, 7, 1},
	{"g610-kinstr", IF_KINSTR, 10, 0xa8670005, 1, 22, 0x50005, 4, 7, 2},
	{"g715-kinstr", IF_KINSTR, 11, 0xb8a20010, 1, 18, 0x1110055, 4, 8, 2},
	{"g720-kinstr", IF_KINSTR, 12, 0xc8700008, 1, 26, 0x550555, 4, 8, 2},
	{"g925-kinstr", IF_KINSTR, 13, 0xd8300015, 1, 30, 0x1550557, 8, 8, 2},
	{"g1-kinstr", IF_KINSTR, 14, 0x0e080000f0000100, 1, 36, 0x85550555, 4,
		8, 2},
	{"t860-panfrost", IF_PANFROST, 5, 0x08602000, 1, 1, 0x1b, 2, 7, 0},
	{"g52-panfrost", IF_PANFROST, 7, 0x74021000, 1, 2, 0x13, 2, 8, 0},
	{"g610-panthor", IF_PANTHOR, 10, 0xa8670005, 1, 0, 0x50005, 4, 7, 2},
	{"m400-lima", IF_LIMA},

	/* Real boards. The last figure is L2_PRESENT, for layout v4. */
	{"rk3399-uk", IF_UK, 5, 0x08602000, 10, 6, 0xf, 1, 7},
	{"rk3399-legacy", IF_LEGACY, 5, 0x08602000, 10, 6, 0xf, 1, 7},
	{"rk3399-vinstr", IF_VINSTR, 5, 0x08602000, 11, 4, 0xf, 1, 7},
	{"rk3399-panfrost", IF_PANFROST, 5, 0x08602000, 1, 2, 0xf, 1, 7},
	{"rk3326-legacy", IF_LEGACY, 7, 0x70930000, 10, 6, 0x1, 1, 7},
	{"h700-vinstr", IF_VINSTR, 7, 0x70930000, 11, 17, 0x1, 1, 7},
	{"h700-panfrost", IF_PANFROST, 7, 0x70930000, 1, 2, 0x1, 1, 7},
	{"exynos5250-uk", IF_UK, 5, 0x69560010, 10, 4, 0xf, 1, 7, 0, 0x1},
	{"exynos5250-panfrost", IF_PANFROST, 5, 0x06000010, 1, 2, 0xf, 1, 7, 0,
		0x1},
	{"xu4-legacy", IF_LEGACY, 5, 0x06200010, 10, 6, 0x3f, 1, 7, 0, 0x11},
	{"xu4-vinstr", IF_VINSTR, 5, 0x06200010, 11, 13, 0x3f, 1, 7, 0, 0x11},
	{"xu4-panfrost", IF_PANFROST, 5, 0x06200010, 1, 2, 0x3f, 1, 7, 0, 0x11},
	{"h6-legacy", IF_LEGACY, 5, 0x07201010, 10, 6, 0x3, 1, 7, 0, 0x1},
	{"h6-panfrost", IF_PANFROST, 5, 0x07201010, 1, 2, 0x3, 1, 7, 0, 0x1},
};

static struct config cfg;

/* A mistyped setting must not pass for a test that ran. */
static _Noreturn void bad(const char *what, const char *text) {
	fprintf(stderr, "malisim: bad %s: '%s'\n", what, text);
	_exit(125);
}

static uint64_t number(const char *what, const char *text, uint64_t min) {
	char *end;
	uint64_t n = strtoull(text, &end, 0);

	if (*text < '0' || *text > '9' || *end || n < min) {
		bad(what, text);
	}
	return n;
}

static uint64_t env_number(const char *name, uint64_t min, uint64_t fallback) {
	const char *text = getenv(name);

	return text && *text ? number(name, text, min) : fallback;
}

static const struct {
	const char *word;
	bool *flag;
} flag_faults[] = {
	{"gaps", &cfg.gaps},
	{"both", &cfg.both},
	{"locked", &cfg.locked},
};

static const struct {
	const char *prefix;
	uint64_t *value;
	uint64_t min;
} number_faults[] = {
	{"nomem=", &cfg.max_slots, 0},
	{"hwver=", &cfg.hwver, 0},
	{"api=", &cfg.api, 0},
	{"error=", &cfg.error_at, 1},
	{"overflow=", &cfg.overflow_at, 1},
	{"late=", &cfg.late_at, 1},
	{"hang=", &cfg.hang_at, 1},
	{"silent=", &cfg.silent_from, 1},
	{"busy=", &cfg.busy_for, 1},
	{"lost=", &cfg.lost_at, 1},
	{"dead=", &cfg.dead_at, 1},
	{"reset=", &cfg.reset_at, 1},
	{"again=", &cfg.again_at, 1},
};

static void parse_fault(const char *word) {
	for (size_t i = 0; i < GP_LENGTH(flag_faults); i++) {
		if (!strcmp(word, flag_faults[i].word)) {
			*flag_faults[i].flag = true;
			return;
		}
	}
	for (size_t i = 0; i < GP_LENGTH(number_faults); i++) {
		size_t length = strlen(number_faults[i].prefix);
		if (!strncmp(word, number_faults[i].prefix, length)) {
			*number_faults[i].value = number("MALISIM_FAULT",
				word + length, number_faults[i].min);
			return;
		}
	}
	if (!strcmp(word, "open")) {
		cfg.open_errno = ENOENT;
	} else if (!strcmp(word, "denied")) {
		cfg.open_errno = EACCES;
	} else if (!strcmp(word, "busy")) {
		cfg.busy_for = UINT64_MAX;
	} else if (!strcmp(word, "nomem")) {
		cfg.max_slots = 2;
	} else {
		bad("MALISIM_FAULT", word);
	}
}

static void load(void) {
	const char *name = getenv("MALISIM") ?: "";
	char faults[256], *rest = faults, *word;
	uint64_t id;

	for (size_t i = 0; i < GP_LENGTH(profiles); i++) {
		if (!strcmp(name, profiles[i].name)) {
			cfg.gpu = profiles[i];
		}
	}
	if (!cfg.gpu.name) {
		bad("profile", name);
	}

	cfg.scale = env_number("MALISIM_SCALE", 0, 1);
	cfg.dump_us = env_number("MALISIM_DUMP_US", 0, 0);
	id = env_number("MALISIM_GPU_ID", 1, cfg.gpu.gpu_id);
	cfg.gpu.gpu_id = id <= 0xffff ? id << 16 : id;

	cfg.gpu.major = env_number("MALISIM_MAJOR", 0, cfg.gpu.major);
	cfg.gpu.minor = env_number("MALISIM_MINOR", 0, cfg.gpu.minor);
	cfg.trace = env_number("MALISIM_TRACE", 0, 0);

	cfg.gpu.core_mask = env_number("MALISIM_CORES", 1, cfg.gpu.core_mask);

	cfg.hwver = cfg.gpu.v4_groups ? 4 : 5;
	cfg.api = 1;
	cfg.max_slots = MAX_SLOTS;
	snprintf(faults, sizeof(faults), "%s", getenv("MALISIM_FAULT") ?: "");
	while ((word = strsep(&rest, ","))) {
		if (*word) {
			parse_fault(word);
		}
	}
}

const struct config *config(void) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, load);
	return &cfg;
}

__attribute__((constructor)) static void check_config(void) {
	config();
}
