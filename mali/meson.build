core_files += files()
