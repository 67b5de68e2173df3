#include <amdgpu_drm.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "amd/radeon.h"
#include "counters/name.h"
#include "counters/system/drm_device.h"
#include "counters/util/array.h"
#include "counters/util/log.h"

/* The counters of Mesa's GPIN group are constants. */
enum {
	GPIN_COMPUTE_UNITS = 1,
	GPIN_SHADER_ENGINES = 4
};

/* The most compute units in a shader engine. */
#define RDNA2_ENGINE_UNITS 20

/* An engine starts at most one wave in a cycle. */
#define SQ_WAVES 4

/* Every name that Mesa has given these chips in GL_RENDERER. */
static const struct {
	char name[20];
	enum gp_radeon_generation generation;
} chips[] = {
	{"tonga", GP_GFX8},
	{"iceland", GP_GFX8},
	{"carrizo", GP_GFX8},
	{"fiji", GP_GFX8},
	{"stoney", GP_GFX8},
	{"polaris10", GP_GFX8},
	{"polaris11", GP_GFX8},
	{"polaris12", GP_GFX8},
	{"vegam", GP_GFX8},
	{"vega10", GP_GFX9},
	{"vega12", GP_GFX9},
	{"vega20", GP_GFX9},
	{"raven", GP_GFX9},
	{"raven2", GP_GFX9},
	{"renoir", GP_GFX9},
	{"navi10", GP_GFX10},
	{"navi12", GP_GFX10},
	{"navi14", GP_GFX10},
	{"navi21", GP_GFX10_3},
	{"sienna_cichlid", GP_GFX10_3},
	{"navi22", GP_GFX10_3},
	{"navy_flounder", GP_GFX10_3},
	{"navi23", GP_GFX10_3},
	{"dimgrey_cavefish", GP_GFX10_3},
	{"navi24", GP_GFX10_3},
	{"beige_goby", GP_GFX10_3},
	{"vangogh", GP_GFX10_3},
	{"rembrandt", GP_GFX10_3},
	{"yellow_carp", GP_GFX10_3},
	{"raphael_mendocino", GP_GFX10_3},
	{"gfx1036", GP_GFX10_3},
};

void gp_radeon_chip_init(
	struct gp_radeon_chip *chip, const struct gp_host *host) {
	const struct gp_gl *gl = gp_gl_from_queue(host->queue);
	*chip = (struct gp_radeon_chip){
		.gpu = host->gpu,
		/* Before 23.3 it reads one L2 slice of an RDNA chip. */
		.every_slice_read = gl->mesa == 0 || gl->mesa >= 2303,
	};
	if (strcmp(gl->driver.name, "radeonsi") != 0) {
		return;
	}
	const char *text = gl->renderer;
	while (*text != '\0') {
		size_t length = gp_name_span(text);
		char word[sizeof(chips[0].name)];
		snprintf(word, sizeof(word), "%.*s", (int)length, text);
		for (size_t i = 0; i < GP_LENGTH(chips); i++) {
			if (gp_name_equals(word, chips[i].name)) {
				chip->name = chips[i].name;
				chip->generation = chips[i].generation;
			}
		}
		text += length > 0 ? length : 1;
	}
}

const char *gp_radeon_generation_name(enum gp_radeon_generation generation) {
	static const char names[][8] = {"GFX8", "GFX9", "GFX10", "GFX10.3"};
	return names[__builtin_ctz(generation)];
}

/* GPIN is answered by the CPU: it neither waits nor disturbs other monitors. */
static unsigned read_gpin(struct gp_groups *groups, size_t index) {
	const struct gp_monitor_api *api = &groups->api;
	struct gp_group *group = gp_groups_find(groups, "GPIN");
	struct gp_monitor_counter counter;
	if (!group || !gp_group_counter(groups, group, index, &counter)) {
		return 0;
	}
	GLuint monitor = 0, record[GP_RECORD_MAX_WORDS] = {0};
	api->gen(1, &monitor);
	api->select(monitor, GL_TRUE, group->id, 1, &counter.id);
	api->begin(monitor);
	api->end(monitor);
	if (gp_monitor_has_result(api, monitor)) {
		api->get_data(monitor, GL_PERFMON_RESULT_AMD, sizeof(record),
			record, NULL);
	}
	api->delete_monitors(1, &monitor);
	return record[GP_RECORD_HEAD_WORDS];
}

/* 0 if the kernel does not say. */
static unsigned count_working_engines(const struct gp_drm_device *device) {
	struct drm_amdgpu_info_device info = {0};
	struct drm_amdgpu_info request = {
		.return_pointer = (uintptr_t)&info,
		.return_size = sizeof(info),
		.query = AMDGPU_INFO_DEV_INFO,
	};
	int fd = strcmp(device->driver, "amdgpu") == 0
		? open(device->render_node, GP_DRM_OBSERVER_ACCESS | O_CLOEXEC)
		: -1;
	if (fd < 0) {
		return 0;
	}
	ioctl(fd, DRM_IOCTL_AMDGPU_INFO, &request);
	close(fd);
	unsigned engines = 0;
	for (size_t i = 0; i < GP_LENGTH(info.cu_bitmap); i++) {
		engines += (info.cu_bitmap[i][0] | info.cu_bitmap[i][1]) != 0;
	}
	return engines;
}

void gp_radeon_read_shape(
	struct gp_radeon_chip *chip, struct gp_groups *groups) {
	if (chip->shape_read || !groups->radeon) {
		return;
	}
	chip->shape_read = true;
	chip->compute_units = read_gpin(groups, GPIN_COMPUTE_UNITS);
	chip->shader_engines = read_gpin(groups, GPIN_SHADER_ENGINES);
	/* GPIN also counts an engine that is fused off, as on an RX 6800. */
	if (chip->generation == GP_GFX10_3 &&
		chip->compute_units + RDNA2_ENGINE_UNITS <=
			chip->shader_engines * RDNA2_ENGINE_UNITS) {
		chip->shader_engines =
			count_working_engines(&chip->gpu->device);
	}
}

uint64_t gp_radeon_safe_cycles(const struct gp_radeon_chip *chip,
	const struct gp_group *group, size_t selector) {
	if (!chip->shape_read || strncmp(group->name, "SQ", 2) != 0 ||
		selector == SQ_WAVES) {
		return UINT64_MAX;
	}
	unsigned engines = chip->shader_engines > 0 ? chip->shader_engines : 1;
	unsigned units = (chip->compute_units + engines - 1) / engines;
	return units > 0 ? UINT32_MAX / units /
			gp_radeon_sq_rate(chip->generation, selector)
			 : 0;
}

/* A constant of the chip, for formulas; 0 if it is unknown. */
static unsigned chip_constant(
	const struct gp_radeon_chip *chip, const char *name) {
	if (strcmp(name, "compute_units") == 0) {
		return chip->compute_units;
	}
	return strcmp(name, "shader_engines") == 0 ? chip->shader_engines : 0;
}

/* A name this few edits from a counter's is taken for a misspelling of it. */
#define NEAR_EDITS 3

/* Spells a term out as a formula of the driver's own counters. */
struct expansion {
	struct gp_radeon_chip *chip;
	struct gp_groups *groups;
	FILE *out;
};

static bool put_formula(const struct expansion *expansion, const char *formula);

static const struct gp_radeon_term *find_term(
	const char *name, unsigned generations) {
	for (const struct gp_radeon_term *term = gp_radeon_terms;
		term->name[0] != '\0'; term++) {
		if ((term->generations & generations) &&
			strcmp(term->name, name) == 0) {
			return term;
		}
	}
	return NULL;
}

static bool put_event(const struct expansion *expansion, const char *block,
	const char *selector, bool largest) {
	const struct gp_groups *groups = expansion->groups;
	size_t index = strtoul(selector, NULL, 10), count = 0;
	for (size_t i = 0; i < groups->count; i++) {
		const struct gp_group *group = &groups->all[i];
		if (gp_group_is_of(group, block)) {
			if (index >= group->counter_count) {
				return false;
			}
			count++;
		}
	}
	const char *before = "";
	if (count > 1) {
		before = largest ? "max(" : "(";
	}
	for (size_t i = 0; i < groups->count; i++) {
		if (gp_group_is_of(&groups->all[i], block)) {
			fprintf(expansion->out, "%s%s.%s", before,
				groups->all[i].name, selector);
			before = largest ? "," : "+";
		}
	}
	fputs(count > 1 ? ")" : "", expansion->out);
	return count > 0;
}

static bool put_name(
	const struct expansion *expansion, char *name, bool largest) {
	char *dot = strchr(name, '.');
	if (dot) {
		*dot = '\0';
		return put_event(expansion, name, dot + 1, largest);
	}
	const struct gp_radeon_term *term =
		find_term(name, expansion->chip->generation);
	if (term) {
		bool compound = strpbrk(term->formula, "+-*/") != NULL;
		fputs(compound ? "(" : "", expansion->out);
		bool whole = put_formula(expansion, term->formula);
		fputs(compound ? ")" : "", expansion->out);
		return whole;
	}
	unsigned constant = chip_constant(expansion->chip, name);
	fprintf(expansion->out, "%u", constant);
	return constant != 0;
}

/* False if this chip or driver lacks something that the formula needs. */
static bool put_formula(
	const struct expansion *expansion, const char *formula) {
	while (*formula != '\0') {
		bool largest = *formula == '^';
		formula += largest;
		size_t length = gp_name_span(formula);
		if (length == 0 || formula[length] == '(') {
			fwrite(formula, 1, length + 1, expansion->out);
			formula += length + 1;
			continue;
		}
		char name[sizeof(gp_radeon_terms[0].name)];
		snprintf(name, sizeof(name), "%.*s", (int)length, formula);
		if (!put_name(expansion, name, largest)) {
			return false;
		}
		formula += length;
	}
	return true;
}

/* The caller frees it. NULL if the counter cannot be had here. */
static char *expand(struct gp_radeon_chip *chip, struct gp_groups *groups,
	const char *name) {
	const struct gp_radeon_term *term = find_term(name, chip->generation);
	if (!term) {
		return NULL;
	}
	if (term->needs_every_slice && !chip->every_slice_read) {
		gp_log("this Mesa reads only one slice of the L2 cache, so there "
		       "are no counters of L2 requests and memory bytes (Mesa "
		       "23.3 reads them all)");
		return NULL;
	}
	gp_groups_load(groups);
	gp_radeon_read_shape(chip, groups);
	char *text = NULL;
	size_t size = 0;
	struct expansion expansion = {
		chip, groups, open_memstream(&text, &size)};
	if (!expansion.out) {
		return NULL;
	}
	bool whole = put_formula(&expansion, term->formula);
	if (fclose(expansion.out) != 0 || !whole) {
		free(text);
		return NULL;
	}
	return text;
}

static bool is_wanted(
	const struct gp_radeon_counter *counter, const char *wanted) {
	unsigned preset = gp_preset_by_name(wanted);
	if (preset) {
		return (counter->presets & preset) != 0;
	}
	if (gp_name_is_glob(wanted)) {
		return gp_name_matches(wanted, counter->name);
	}
	if (gp_radeon_knows(wanted)) {
		return gp_name_equals(wanted, counter->name);
	}
	return !strchr(wanted, '.') &&
		gp_name_distance(wanted, counter->name) <= NEAR_EDITS;
}

bool gp_radeon_knows(const char *name) {
	for (const struct gp_radeon_counter *counter = gp_radeon_counters;
		counter->name[0] != '\0'; counter++) {
		if (gp_name_equals(name, counter->name)) {
			return true;
		}
	}
	return false;
}

void gp_radeon_list(struct gp_radeon_chip *chip, struct gp_groups *groups,
	struct gp_catalogue *catalogue, struct gp_source *source,
	const char *wanted) {
	for (const struct gp_radeon_counter *counter = gp_radeon_counters;
		chip->generation && counter->name[0] != '\0'; counter++) {
		char *formula = is_wanted(counter, wanted)
			? expand(chip, groups, counter->name)
			: NULL;
		if (!formula) {
			continue;
		}
		gp_catalogue_add(catalogue, source,
			&(struct gp_counter){
				.name = counter->name,
				.unit = counter->unit,
				.description = counter->description,
				.formula = formula,
				.type = counter->type,
				.scope = GP_SCOPE_GPU,
				.attribution = GP_ATTRIBUTION_FRAME,
				.presets = counter->presets,
			});
		free(formula);
	}
}
