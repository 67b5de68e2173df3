#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "counters/name.h"
#include "counters/selection.h"
#include "counters/util/log.h"

#define SPACES " \t\r\n"

static char *trim(char *text) {
	text += strspn(text, SPACES);
	size_t length = strlen(text);
	while (length > 0 && strchr(SPACES, text[length - 1])) {
		text[--length] = '\0';
	}
	return text;
}

/* Commas between brackets are min's and max's, unless a bracket stays open. */
static size_t item_length(const char *list) {
	size_t length = 0;
	int open = 0;
	for (; list[length] != '\0' && (open > 0 || list[length] != ',') &&
		length <= GP_FORMULA_MAX;
		length++) {
		open += (list[length] == '(') - (list[length] == ')');
	}
	return open > 0 || length > GP_FORMULA_MAX ? strcspn(list, ",")
						   : length;
}

static void explain_empty_group(const struct gp_plan *plan, const char *group) {
	struct gp_probe *owner = gp_catalogue_owner(plan->catalogue, group);
	if (owner && !owner->source) {
		owner->explained = true;
		gp_log("no counter matches '%s': %s", group,
			owner->status.text);
		return;
	}
	gp_log("no counter of this GPU and driver matches '%s' "
	       "('gpuprof list' shows what they have)",
		group);
}

static void select_group(struct gp_plan *plan, const char *group) {
	const struct gp_counter *counter =
		gp_catalogue_next(plan->catalogue, group, NULL);
	if (!counter) {
		explain_empty_group(plan, group);
	}
	enum gp_choice choice = gp_preset_by_name(group) & GP_PRESETS_CHEAP
		? GP_CHOICE_DEFAULT
		: GP_CHOICE_MATCHED;
	for (; counter;
		counter = gp_catalogue_next(plan->catalogue, group, counter)) {
		struct gp_status why;
		if (!gp_plan_add(plan, counter, choice, &why)) {
			gp_log("leaving out part of '%s': %s", group, why.text);
		}
	}
}

/* A source that does not work gets one message, however many names it has. */
static bool note_missed(const struct gp_plan *plan, const char *name) {
	struct gp_probe *owner = gp_catalogue_owner(plan->catalogue, name);
	if (!owner || owner->source) {
		return false;
	}
	size_t used = strlen(owner->missed);
	size_t room = sizeof(owner->missed) - used;
	if ((size_t)snprintf(owner->missed + used, room, "%s'%s'",
		    used > 0 ? ", " : "", name) >= room) {
		strcpy(owner->missed + sizeof(owner->missed) - sizeof("..."),
			"...");
	}
	return true;
}

static void explain_missed(struct gp_probe *probe) {
	if (probe->missed[0] == '\0') {
		return;
	}
	bool several = strchr(probe->missed, ',') != NULL;
	gp_log("%s %s %s not available: %s; logging the others",
		several ? "counters" : "counter", probe->missed,
		several ? "are" : "is", probe->status.text);
	probe->explained = true;
	probe->missed[0] = '\0';
}

static void select_name(struct gp_plan *plan, const char *name) {
	struct gp_status why;
	const struct gp_counter *counter =
		gp_catalogue_find(plan->catalogue, name);
	if (!counter && note_missed(plan, name)) {
		return;
	}
	if (!counter) {
		gp_catalogue_explain(plan->catalogue, name, &why);
		gp_log("%s; logging the others", why.text);
	} else if (!gp_plan_add(plan, counter, GP_CHOICE_NAMED, &why)) {
		gp_log("leaving out '%s': %s", name, why.text);
	}
}

static void select_item(struct gp_plan *plan, char *item) {
	char *equals = strchr(item, '=');
	if (equals) {
		*equals = '\0';
		const char *name = trim(item), *formula = trim(equals + 1);
		struct gp_status why;
		if (!gp_plan_define(plan, name, formula, &why)) {
			gp_log("leaving out the formula '%.40s=%.80s': %s",
				name, formula, why.text);
		}
	} else if (gp_preset_by_name(item) || gp_name_is_glob(item)) {
		select_group(plan, item);
	} else if (item[0] != '\0') {
		select_name(plan, item);
	}
}

void gp_select(struct gp_plan *plan, const char *list) {
	while (*list != '\0') {
		size_t length = item_length(list);
		char *item = strndup(list, length);
		if (item) {
			select_item(plan, trim(item));
		}
		free(item);
		list += length + (list[length] == ',');
	}
	for (size_t i = 0; i < plan->catalogue->probe_count; i++) {
		explain_missed(&plan->catalogue->probes[i]);
	}
}
