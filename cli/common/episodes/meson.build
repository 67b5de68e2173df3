cli_files += files('episodes.c', 'frames.c', 'stalls.c')
