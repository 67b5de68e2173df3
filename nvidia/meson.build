core_files += files('sensors.c')
