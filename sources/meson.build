core_files += files('sources.c')
