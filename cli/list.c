#include <getopt.h>
#include <stdlib.h>

#include "cli/common/command.h"
#include "cli/common/json.h"
#include "cli/common/machine.h"
#include "cli/common/memory.h"
#include "cli/common/terminal.h"
#include "counters/name.h"
#include "counters/util/log.h"

struct listing {
	const struct gp_counter **counters;
	size_t count;
};

static bool is_plain_name(const char *wanted) {
	return !gp_name_is_glob(wanted) && !gp_preset_by_name(wanted);
}

static struct listing collect(
	struct gp_catalogue *catalogue, const char *wanted) {
	struct listing listing = {0};
	const struct gp_counter *counter = NULL;
	if (is_plain_name(wanted)) {
		counter = gp_catalogue_find(catalogue, wanted);
		if (counter) {
			GP_PUSH(listing.counters, listing.count, counter);
		}
		return listing;
	}
	while ((counter = gp_catalogue_next(catalogue, wanted, counter))) {
		GP_PUSH(listing.counters, listing.count, counter);
	}
	return listing;
}

static void describe(
	struct json_object *out, const struct gp_counter *counter) {
	gp_json_set_text(out, "name", counter->name);
	gp_json_set_text(out, "unit", counter->unit);
	gp_json_set_text(out, "description", counter->description);
	gp_json_set_text(out, "type", gp_type_name(counter->type));
	gp_json_set_text(out, "scope", gp_scope_name(counter->scope));
	gp_json_set_text(
		out, "attribution", gp_attribution_name(counter->attribution));
	gp_json_set_text(out, "source", counter->source->impl->name);
	struct json_object *presets = gp_json_add_array(out, "presets");
	for (unsigned preset = 1; gp_preset_name(preset); preset <<= 1) {
		if (counter->presets & preset) {
			json_object_array_add(
				presets, gp_json_text(gp_preset_name(preset)));
		}
	}
	gp_json_set_text(out, "formula", counter->formula);
}

static void print_json(const struct listing *listing) {
	struct json_object *root = json_object_new_array();
	for (size_t i = 0; i < listing->count; i++) {
		describe(gp_json_append_object(root), listing->counters[i]);
	}
	gp_json_print(stdout, root);
}

static int widest(int width, const char *text) {
	int needed = gp_text_width(text);
	return needed > width ? needed : width;
}

static void print_table(const struct listing *listing) {
	int name_width = 0, unit_width = 0;
	for (size_t i = 0; i < listing->count; i++) {
		name_width = widest(name_width, listing->counters[i]->name);
		unit_width = widest(unit_width, listing->counters[i]->unit);
	}
	for (size_t i = 0; i < listing->count; i++) {
		const struct gp_counter *counter = listing->counters[i];
		gp_print_cell(stdout, counter->name, name_width + 2);
		gp_print_cell(stdout, counter->unit, unit_width + 2);
		gp_print_text(stdout, counter->description);
		putchar('\n');
	}
}

static void explain_gaps(
	const struct gp_machine *machine, const char *wanted, bool empty) {
	struct gp_catalogue *catalogue = machine->catalogue;
	if (!machine->context) {
		gp_log("no GL context, so the counters that need one are left "
		       "out: %s",
			machine->gl_failure.text);
	}
	if (empty && is_plain_name(wanted)) {
		struct gp_status why;
		gp_catalogue_explain(catalogue, wanted, &why);
		gp_log("%s", why.text);
		return;
	}
	for (size_t i = 0; i < catalogue->probe_count; i++) {
		const struct gp_probe *probe = &catalogue->probes[i];
		if (!probe->source && probe->status.curable) {
			gp_log("%s", probe->status.text);
		}
	}
	const struct gp_probe *timer = gp_catalogue_owner(catalogue, "gpu_ms");
	if (machine->context && !timer->source &&
		(gp_preset_by_name(wanted) & GP_PRESETS_CHEAP ||
			gp_name_matches(wanted, "gpu_ms"))) {
		gp_log("there is no gpu_ms here: %s", timer->status.text);
	}
	if (empty) {
		gp_log("no counter here matches '%s' ('gpuprof info' tells "
		       "which sources work)",
			wanted);
	}
}

static int list(const char *wanted, const char *node, bool json) {
	struct gp_machine machine;
	if (!gp_machine_open(&machine, node)) {
		return GP_EXIT_USAGE;
	}
	struct listing listing = collect(machine.catalogue, wanted);
	if (json) {
		print_json(&listing);
	} else {
		print_table(&listing);
	}
	fflush(stdout);
	explain_gaps(&machine, wanted, listing.count == 0);
	free(listing.counters);
	gp_machine_close(&machine);
	return listing.count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(int argc, char *argv[]) {
	struct gp_machine_options options;
	int status;
	if (!gp_machine_options_read(
		    &options, &gp_list_command, argc, argv, &status)) {
		return status;
	}
	if (argc - optind > 1) {
		return gp_usage_error(&gp_list_command,
			"list takes one GLOB; quote it, so that the shell "
			"leaves it alone");
	}
	return list(
		optind < argc ? argv[optind] : "*", options.node, options.json);
}

const struct gp_command gp_list_command = {
	.name = "list",
	.summary = "List the counters on this machine",
	.help = "usage: gpuprof list [--json] [--device NODE] [GLOB]\n\n"
		"Lists the counters on this machine, with unit and "
		"description. GLOB is a\nname, a pattern such as 'gpu_*', or "
		"a preset such as default. The status\nis 1 if nothing "
		"matches.\n\n"
		"  --json                also type, scope, source, presets and "
		"formula\n" GP_DEVICE_HELP,
	.run = run,
};
