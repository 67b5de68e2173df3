executable('frames', 'frames.c', dependencies: [dependency('gl'), dependency('x11')], export_dynamic: true)
