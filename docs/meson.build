scdoc = find_program('scdoc', native: true, required: false)
foreach page, section : scdoc.found() ? {'gpuprof.1': 'man1', 'libgpuprof.7': 'man7'} : {}
	custom_target(
		page,
		input: 'man' / page + '.scd',
		output: page,
		command: scdoc,
		feed: true,
		capture: true,
		install: true,
		install_dir: get_option('mandir') / section,
	)
endforeach

install_data('../LICENSE', install_dir: get_option('datadir') / 'doc/gpuprof')
