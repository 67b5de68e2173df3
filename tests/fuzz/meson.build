# Always compiled, so that they keep up with the code. scripts/fuzz links them.
foreach name : ['formula', 'log']
	target = static_library('fuzz-' + name, name + '.c', dependencies: cli)
	if cc.get_id() == 'clang'
		executable(
			'fuzz-' + name,
			link_whole: target,
			link_args: '-fsanitize=fuzzer',
			dependencies: cli,
			build_by_default: false,
		)
	endif
endforeach
