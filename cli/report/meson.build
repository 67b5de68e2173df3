dygraphs = get_option('dygraphs')
if not import('fs').is_file(dygraphs / 'dygraph.min.js')
	error('no dygraph.min.js in', dygraphs, '(install libjs-dygraphs, or set -Ddygraphs=FOLDER)')
endif

# The HTML report's data goes between these two halves.
page_halves = {
	'start': files(
		'page/head.html',
		dygraphs / 'dygraph.min.css',
		'page/style.css',
		'page/body.html',
	),
	'end': files(
		'page/dygraphs-notice.html',
		dygraphs / 'dygraph.min.js',
		dygraphs / 'extras/synchronizer.js',
		'page/data.js',
		'page/charts.js',
		'page/page.js',
	),
}
foreach half, parts : page_halves
	cli_files += custom_target(
		input: parts,
		output: 'page-@0@.h'.format(half),
		command: [find_program('page/embed'), '@INPUT@'],
		capture: true,
	)
endforeach

cli_files += files(
	'command.c',
	'findings.c',
	'html.c',
	'json.c',
	'report.c',
	'text.c',
)
