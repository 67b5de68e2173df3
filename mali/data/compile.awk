# awk -f compile.awk gpus.tsv names.tsv counters.tsv formulas.tsv
#
# Checks the tables against each other and prints them as C, with no pointers.

function fail(message) {
	print "mali/data: " message >"/dev/stderr"
	failed = 1
	exit 1
}

function fail_here(message) {
	fail(FILENAME ":" FNR ": " message)
}

# The offset of a text in the pool, which starts with the empty text.
function text(string) {
	if (!(string in offset)) {
		offset[string] = pool_size
		pool_size += length(string) + 1
		pool[++pool_count] = string
	}
	return offset[string]
}

function preset_bits(list,    presets, count, bits, i) {
	count = list == "-" ? 0 : split(list, presets, ",")
	bits = "0"
	for (i = 1; i <= count; i++)
		bits = bits " | GP_PRESET_" toupper(presets[i])
	return bits
}

# The names in a formula, into `inputs`. Returns how many there are.
function formula_inputs(formula, inputs) {
	gsub(/(min|max)\(|[-+*\/(),]/, " ", formula)
	formula = " " formula
	gsub(/ [0-9.]+/, " ", formula)
	return split(formula, inputs, " ")
}

function has_inputs(layout, formula,    inputs, i) {
	for (i = formula_inputs(formula, inputs); i > 0; i--)
		if (!((layout, inputs[i]) in formula_of))
			return 0
	return 1
}

# Gives the current row's name its meaning on each layout that the row lists.
function define(formula, fields,    list, count, i) {
	if (!($2 in unit))
		fail_here($2 " is not in names.tsv")
	count = split($1 == "*" ? all_layouts : $1, list, /,/)
	for (i = 1; i <= count; i++) {
		if (!(list[i] in layout_bit))
			fail_here("no GPU has layout " list[i])
		if ($1 == "*" && ((list[i], $2) in formula_of || !has_inputs(list[i], formula)))
			continue
		if ((list[i], $2) in formula_of)
			fail_here($2 " is defined twice for " list[i])
		formula_of[list[i], $2] = formula
		fields_of[list[i], $2] = fields
	}
}

# Whether a name's formula, or that of any name under it, matches `pattern`.
function reaches(layout, name, pattern, depth,    inputs, i, found) {
	if (!((layout, name) in formula_of))
		fail("a formula needs " name ", which " layout " lacks")
	if (depth > 16)
		fail(name " depends on itself")
	found = formula_of[layout, name] ~ pattern
	for (i = formula_inputs(formula_of[layout, name], inputs); i > 0; i--)
		found += reaches(layout, inputs[i], pattern, depth + 1)
	return found > 0
}

# One definition for each meaning of the name, with the layouts that share it.
function print_definitions(name,    meanings, count, bits, meaning, layout, i) {
	for (i = 1; i <= layout_count; i++) {
		layout = layouts[i]
		if (!((layout, name) in formula_of))
			continue
		meaning = fields_of[layout, name] ", " preset_bits(presets_of[name]) \
			", " reaches(layout, name, FRACTIONAL) ", " (!reaches(layout, name, MEASURED))
		if (!(meaning in bits))
			meanings[++count] = meaning
		bits[meaning] += layout_bit[layout]
	}
	if (!count)
		fail(name " has no definition")
	for (i = 1; i <= count; i++)
		printf "\t{%.0fU, %d, %d, %d, %s},\n", bits[meanings[i]], text(name),
			text(unit[name]), text(description[name]), meanings[i]
}

function add_layout(layout) {
	layouts[++layout_count] = layout
	layout_bit[layout] = 2 ^ (layout_count - 1)
	all_layouts = all_layouts (layout_count > 1 ? "," : "") layout
	# What the source supplies: three constants and a measurement.
	formula_of[layout, "MALI_CONFIG_SHADER_CORE_COUNT"] = "1"
	formula_of[layout, "MALI_CONFIG_L2_CACHE_COUNT"] = "1"
	formula_of[layout, "MALI_CONFIG_EXT_BUS_BYTE_SIZE"] = "1"
	formula_of[layout, "MALI_CONFIG_TIME_SPAN"] = ""
}

BEGIN {
	FS = "\t"
	FRACTIONAL = "[/.]|MALI_CONFIG_TIME_SPAN"
	MEASURED = "^$"
	pool_size = pool_count = 0
	text("")
}

{ sub(/\r$/, "") }
FNR == 1 { table++; columns = 0 }
/^#/ || /^$/ { next }
!columns { columns = NF; next }
NF != columns { fail_here("expected " columns " columns") }
/[^\t -~]|["\\]/ { fail_here("use plain ASCII, without quotes or backslashes") }

table == 1 {
	if (!($4 in layout_bit))
		add_layout($4)
	models = models sprintf("\t{%s, \"%s\", \"%s\", %.0fU, %d, %d, %d},\n",
		$1, $2, $3, layout_bit[$4], $5, $6, $7)
}

table == 2 {
	if ($1 in unit)
		fail_here($1 " is described twice")
	names[++name_count] = $1
	unit[$1] = $2
	presets_of[$1] = $3
	description[$1] = $4
}

table == 3 {
	if ($5 < 4 || $5 > 127 || $6 < 1)
		fail_here("the index must be 4 to 127, and the scale at least 1")
	define("", text($3) ", 0, GP_MALI_BLOCK_" toupper($4) ", " $5 ", " $6)
}

table == 4 {
	define($3, "0, " text($3) ", 0, 0, 0")
}

END {
	if (failed)
		exit 1
	print "#include \"counters/counter.h\""
	print "#include \"mali/table.h\""
	print "#include \"counters/util/array.h\""
	print "const struct gp_mali_model gp_mali_models[] = {\n" models "};"
	print "const size_t gp_mali_model_count = GP_LENGTH(gp_mali_models);"
	print "const struct gp_mali_definition gp_mali_definitions[] = {"
	for (n = 1; n <= name_count; n++)
		print_definitions(names[n])
	print "};"
	print "const size_t gp_mali_definition_count = GP_LENGTH(gp_mali_definitions);"
	print "const char gp_mali_texts[] ="
	for (n = 1; n <= pool_count; n++)
		print "\t\"" pool[n] "\\0\""
	print ";"
}
