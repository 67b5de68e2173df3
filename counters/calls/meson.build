core_files += files('calls.c', 'pixels.c', 'run_queue.c', 'tally.c', 'thread.c')
