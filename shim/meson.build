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
subdir('vulkan')

# The keys use the game's own copies of these, so only their headers are needed.
window_headers = []
foreach name : ['wayland-client', 'x11', 'xcb']
	window_headers += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

shim_files = files(
	'front_ends.c',
	'gl/ask.c',
	'gl/context.c',
	'gl/handlers.c',
	'gl/native.c',
	'gl/objects.c',
	'gl/overlay/api.c',
	'gl/overlay/overlay.c',
	'gl/overlay/renderer.c',
	'gl/overlay/state.c',
	'gl/overlay/window.c',
	'gl/passes.c',
	'gl/pixels.c',
	'gl/programs.c',
	'gl/slow.c',
	'gl/swap.c',
	'gl/targets.c',
	'gl/uploads.c',
	'gl/watch.c',
	'gl/winsys.c',
	'hooks/deep_bind.c',
	'hooks/lookup.c',
	'hooks/routes.c',
	'hooks/thread.c',
	'keys/keyboard.c',
	'keys/keys.c',
	'keys/wayland.c',
	'keys/x11.c',
	'record/backlog.c',
	'record/control.c',
	'record/event.c',
	'record/event_tables.c',
	'record/file.c',
	'record/logger.c',
	'record/pass_table.c',
	'record/pool.c',
	'record/process.c',
	'record/row.c',
	'record/settings.c',
	'record/sidecar.c',
	'record/slow_calls.c',
	'record/system.c',
	'record/table.c',
	'record/threads.c',
	'record/unended.c',
	'record/writer.c',
	'session/lifecycle.c',
	'session/present.c',
	'session/session.c',
	'session/stream.c',
	'session/surface.c',
)

hooks_source = custom_target(
	'hooks',
	capture: true,
	command: [find_program('hooks/generate'), '@INPUT@'],
	input: [
		'gl/families.txt',
		'vulkan/families.txt',
		get_option('khronos') / 'gl.xml',
		get_option('khronos') / 'glx.xml',
		get_option('vk_xml'),
	],
	output: 'hooks.c',
)

# Its thousands of small functions take minutes with debug information or checks.
entry_points = static_library(
	'entry_points',
	hooks_source,
	c_args: [strict_args, tls_args, '-g0', '-fno-sanitize=undefined'],
	dependencies: [core, window_headers],
	gnu_symbol_visibility: 'hidden',
)

shim_files += custom_target(
	'format_names',
	capture: true,
	command: [find_program('gl/format-names'), '@INPUT@'],
	input: get_option('khronos') / 'gl.xml',
	output: 'format_names.c',
)

shim = shared_library(
	'gpuprof',
	shim_files,
	panel_files,
	vulkan_files,
	c_args: [strict_args, tls_args, lto_args],
	dependencies: [core, window_headers],
	gnu_symbol_visibility: 'hidden',
	install: true,
	# Binding lazily keeps processes that never use GL from paying for it.
	link_args: [lto_args, '-Wl,-z,lazy', '-Wl,-z,nodelete'],
	link_whole: [entry_points, loader_hooks],
)
