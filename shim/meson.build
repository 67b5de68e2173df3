# dlsym and dlopen must end in real tail calls, and run before a sanitizer has
# started, so they are built the same way whatever the build type.
loader_hooks = static_library(
	'loader_hooks',
	'hooks/loader.c',
	c_args: [strict_args, '-foptimize-sibling-calls', '-fno-sanitize=all', '-fno-stack-protector'],
	dependencies: core,
	gnu_symbol_visibility: 'hidden',
	override_options: ['optimization=2', 'b_coverage=false', 'b_lto=false'],
)

subdir('panel')

shim_files = files(
	'calls/pixels.c',
	'calls/programs.c',
	'calls/uploads.c',
	'context.c',
	'context_samplers.c',
	'gl/overlay.c',
	'gl/overlay_api.c',
	'gl/overlay_renderer.c',
	'gl/overlay_state.c',
	'gl/overlay_window.c',
	'hooks/deep_bind.c',
	'hooks/handlers.c',
	'hooks/lookup.c',
	'hooks/routes.c',
	'lifecycle.c',
	'log/control.c',
	'log/file.c',
	'log/logger.c',
	'log/pool.c',
	'log/row.c',
	'log/sidecar.c',
	'log/system.c',
	'log/writer.c',
	'process.c',
	'session.c',
	'settings.c',
	'surface.c',
	'swap.c',
	'thread.c',
	'watch.c',
	'winsys.c',
)

shim_files += custom_target(
	'hooks',
	capture: true,
	command: [find_program('hooks/generate'), '@INPUT@'],
	input: ['hooks/families.txt', get_option('khronos') / 'gl.xml', get_option('khronos') / 'glx.xml'],
	output: 'hooks.c',
)

shim = shared_library(
	'gpuprof',
	shim_files,
	panel_files,
	c_args: [strict_args, tls_args],
	dependencies: core,
	gnu_symbol_visibility: 'hidden',
	install: true,
	# Binding lazily keeps processes that never use GL from paying for it.
	link_args: ['-Wl,-z,lazy', '-Wl,-z,nodelete'],
	link_whole: loader_hooks,
)
