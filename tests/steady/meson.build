thread_rest = files('rest.c')
find_next = files('../support/next.c')

fixtures += shared_library(
	'steady',
	'clock.c',
	thread_rest,
	find_next,
	gnu_symbol_visibility: 'hidden',
	include_directories: root_include,
	# Other libraries call it before a sanitizer has started.
	override_options: ['b_sanitize=none'],
)
