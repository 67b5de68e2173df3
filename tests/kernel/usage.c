#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "counters/system/usage.h"
#include "counters/util/array.h"
#include "tests/support/run.h"

Test(usage, sizes_are_read_in_any_unit_and_spacing) {
	static const char *const blanks[] = {"", " ", "\t", " \t  "};
	static const char *const units[] = {"", " KiB", " MiB"};
	srandom(1);
	for (int round = 0; round < 2000; round++) {
		uint64_t number = (uint64_t)random() << (random() % 12);
		long unit = random() % 3;
		struct gp_usage_layout layout = {0};
		struct gp_usage usage;
		char *text = format("drm-driver: x\ndrm-total-r%d:%s%" PRIu64
				    "%s%s\n",
			round, blanks[random() % 4], number, units[unit],
			blanks[random() % 4]);
		cr_assert(gp_usage_parse(
				  &usage, &layout, text, GP_USAGE_EVERYTHING) &&
				gp_usage_has(&usage, GP_USAGE_TOTAL_BYTES, 0) &&
				usage.values[GP_USAGE_TOTAL_BYTES][0] ==
					number << (10 * unit),
			"%s", text);
	}
}

Test(usage, any_jumble_of_keys_stays_within_the_layout) {
	static const char *const pieces[] = {"drm-", "\ndrm-", "engine-",
		"capacity-", "total-", "cycles-", "memory-", "client-id", ":",
		"\t", "\n", "a", "b", "7", "18446744073709551615", " ns",
		" MiB", "\xff"};
	struct gp_usage_layout layout = {0};
	srandom(2);
	for (int round = 0; round < 5000; round++) {
		char text[2048], *end = text;
		for (int i = 0; i < 80; i++) {
			end = stpcpy(end, pieces[random() % GP_LENGTH(pieces)]);
		}
		struct gp_usage usage;
		cr_assert(!gp_usage_parse(
				  &usage, &layout, text, GP_USAGE_EVERYTHING) &&
				layout.engines.count <= GP_USAGE_NAMES &&
				usage.present[GP_USAGE_BUSY_NS] >>
						layout.engines.count ==
					0,
			"%s", text);
	}
	cr_expect_eq(layout.engines.count, GP_USAGE_NAMES);
	for (unsigned i = 0; i < layout.engines.count; i++) {
		cr_expect_eq(strlen(layout.engines.names[i]),
			layout.engines.lengths[i]);
	}
}

Test(usage, a_size_past_64_bits_is_absent) {
	struct gp_usage_layout layout = {0};
	struct gp_usage usage;
	cr_assert(gp_usage_parse(&usage, &layout,
		"drm-driver: x\ndrm-total-vram: 17592186044416 MiB\n",
		GP_USAGE_EVERYTHING));
	cr_expect(!gp_usage_has(&usage, GP_USAGE_TOTAL_BYTES, 0));
}
