core_files += files('calls.c', 'run_queue.c', 'tally.c', 'thread.c')
