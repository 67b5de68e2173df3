fixtures += shared_library('fakekernel', 'fake_kernel.c', dependencies: core_deps)
fixtures += shared_library('gpureset', 'gpu_reset.c', dependencies: core_deps)
fixtures += shared_library('nvidia-ml', 'fake_nvml.c', soversion: 1)
fixtures += executable('scripted', 'scripted.c', dependencies: game_kit)

suites += {
	'name': 'kernel',
	'files': files(
		'amdgpu.c',
		'device.c',
		'fdinfo.c',
		'machine.c',
		'nvml.c',
		'sysfs.c',
		'usage.c',
	),
}
