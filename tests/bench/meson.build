steady_clock = declare_dependency(
	sources: files('steady_clock.c'),
	include_directories: root_include,
	link_args: '-Wl,--export-dynamic-symbol=clock_gettime',
)

executable('frames', 'frames.c', dependencies: [dependency('gl'), dependency('x11'), steady_clock])
