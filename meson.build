project(
	'gpuprof',
	'c',
	version: '0.2.0',
	license: 'MIT',
	meson_version: '>=0.61',
	default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')

add_project_arguments(
	'-D_GNU_SOURCE',
	'-DGP_VERSION="@0@"'.format(meson.project_version()),
	'-Wno-unused-parameter',
	'-Wno-missing-field-initializers',
	language: 'c',
)

# For the product's own source; the tests get the usual warnings.
strict_args = cc.get_supported_arguments(
	'-Wcast-qual',
	'-Wconversion',
	'-Wmissing-prototypes',
	'-Wshadow',
	'-Wsign-conversion',
	'-Wstrict-prototypes',
	'-Wundef',
	'-Wvla',
	'-Wwrite-strings',
)

# The shim is preloaded, so its few thread-local bytes can be reached directly.
tls_args = ['-ftls-model=initial-exec']

# A frame passes through many small functions in many files, so the shim is
# optimised as a whole when it is linked. That is too slow for every program, so
# gcc also puts plain code in the core's objects, for `plain_core`. zig cannot,
# but it builds only the shim.
lto_args = []
fat_args = []
if get_option('optimization') in ['2', '3'] and get_option('b_sanitize') == 'none'
	uses_lld = cc.get_linker_id() == 'ld.lld'
	if cc.get_id() == 'gcc' and not uses_lld
		lto_args = ['-O3', '-flto=auto']
		fat_args = ['-ffat-lto-objects']
	elif cc.get_id() == 'clang' and uses_lld and not get_option('cli')
		lto_args = ['-O3', '-flto']
	endif
endif

root_include = include_directories('.')
epoxy = dependency('epoxy')
libdrm = dependency('libdrm')
vulkan = dependency('vulkan')
cc.has_header('uthash.h', required: true)

# The shim links glibc alone, so what it shares with the command takes only
# headers from other libraries.
core_deps = [
	epoxy.partial_dependency(compile_args: true, includes: true),
	libdrm.partial_dependency(compile_args: true, includes: true),
	vulkan.partial_dependency(compile_args: true, includes: true),
	dependency('threads'),
	cc.find_library('dl', required: false),
]

core_files = files('shim/sources.c')
subdir('counters')
subdir('amd')
subdir('mali')

core = declare_dependency(
	link_with: static_library(
		'core',
		core_files,
		c_args: [strict_args, tls_args, lto_args, fat_args],
		dependencies: core_deps,
		gnu_symbol_visibility: 'hidden',
		include_directories: root_include,
	),
	dependencies: core_deps,
	include_directories: root_include,
)
plain_core = declare_dependency(dependencies: core, link_args: '-fno-lto')

subdir('shim')
if get_option('cli')
	subdir('cli')
	subdir('docs')
endif
if get_option('tests')
	subdir('tests')
endif
