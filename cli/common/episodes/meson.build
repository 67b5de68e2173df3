cli_files += files('episodes.c', 'find.c', 'frames.c', 'stalls.c')
