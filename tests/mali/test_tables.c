/* The build tells whoever adds a GPU what is missing from the tables. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/run.h"

#define DATA SOURCE_DIR "/mali/data/"

static void expect_rejected(
	const char *table, const char *row, const char *why) {
	const char *const *tables =
		LIST("gpus.tsv", "names.tsv", "counters.tsv", "formulas.tsv");
	for (size_t i = 0; tables[i]; i++) {
		char *text = read_file(format(DATA "%s", tables[i]));
		write_file(tables[i],
			format("%s%s", text,
				strcmp(tables[i], table) == 0 ? row : ""));
	}
	const char *script = DATA "compile.awk";
	struct run ended = run((struct launch){LIST("awk", "-f", script,
		tables[0], tables[1], tables[2], tables[3])});
	cr_expect_eq(ended.status, 1);
	cr_expect(strstr(ended.err, why), "%s", ended.err);
}

Test(tables, mistakes_are_named) {
	expect_rejected("formulas.tsv", "g52\tMaliRTURay\tMaliRTUMiss * 2\n",
		"needs MaliRTUMiss, which g52 lacks");
	expect_rejected("formulas.tsv", "g52\tMaliRTURay\tMaliRTURay\n",
		"MaliRTURay depends on itself");
	expect_rejected("counters.tsv", "g52\tMaliNew\tNEW\tcore\t9\t1\n",
		"MaliNew is not in names.tsv");
	expect_rejected("counters.tsv", "g52\tMaliFragTile\tNEW\tcore\t9\t1\n",
		"defined twice for g52");
	expect_rejected("counters.tsv", "g52\tMaliRTURay\tNEW\tcore\t128\t1\n",
		"4 to 127");
	expect_rejected("gpus.tsv", "0x9fff Mali-G99\n", "expected 6 columns");
}
