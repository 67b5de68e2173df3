x11 = dependency('x11')

# What test games share. They reach GL through libepoxy, and so through dlsym.
game_kit = declare_dependency(
	link_with: static_library(
		'game_kit',
		'scene.c',
		'window.c',
		thread_rest,
		dependencies: [epoxy, x11],
		include_directories: root_include,
	),
	dependencies: [epoxy, x11, dependency('threads')],
	include_directories: root_include,
)

fixtures += executable('triangles', 'triangles.c', dependencies: game_kit)
