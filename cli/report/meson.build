dygraphs = get_option('dygraphs')
if not import('fs').is_file(dygraphs / 'dygraph.min.js')
	error('no dygraph.min.js in', dygraphs, '(install libjs-dygraphs, or set -Ddygraphs=FOLDER)')
endif

# The HTML report's data goes between 'start' and 'end'. A comparison follows 'plain'.
page_parts = {
	'plain': files('page/head.html', 'page/style.css'),
	'start': files(
		'page/head.html',
		dygraphs / 'dygraph.min.css',
		'page/style.css',
		'page/culprits.css',
		'page/passes.css',
		'page/body.html',
	),
	'end': files(
		'page/dygraphs-notice.html',
		dygraphs / 'dygraph.min.js',
		dygraphs / 'extras/synchronizer.js',
		'page/data.js',
		'page/charts.js',
		'page/culprits.js',
		'page/budget.js',
		'page/passes.js',
		'page/page.js',
	),
}
foreach name, parts : page_parts
	cli_files += custom_target(
		input: parts,
		output: 'page-@0@.h'.format(name),
		command: [find_program('page/embed'), '@INPUT@'],
		capture: true,
	)
endforeach

cli_files += files(
	'answer.c',
	'command.c',
	'culprit_forms.c',
	'culprits.c',
	'episodes.c',
	'findings.c',
	'html.c',
	'json.c',
	'markdown.c',
	'passes.c',
	'report.c',
	'text.c',
)
