libgpuprof(7)

# NAME

libgpuprof - log each frame of an OpenGL or Vulkan game

# SYNOPSIS

*LD_PRELOAD=libgpuprof.so* _game_

# DESCRIPTION

Preloaded into a game, the library writes a CSV file with one row for each frame,
which ends at an EGL or GLX swap or a Vulkan present. A row has the frame's times,
the GPU's counters, and what the game did. An empty cell was not measured.
Beside _x_.csv stands _x_.json, which describes the run
and each column. A process that never swaps writes and prints nothing.

# ENVIRONMENT

*GPUPROF_OUTPUT*
	The log: a file, an existing folder, a pipe or device, *-* for standard
	output, or *none*. The default is
	gpuprof-_program_-_date_-_time_-_pid_.csv in the folder where the game
	started. An earlier log moves to a numbered name. Any other file stays,
	and the log's name gains the pid.

*GPUPROF_COUNTERS*
	Comma-separated names, globs, presets and _name_=_formula_ items. The
	presets are *default*, *light*, *geometry*, *fragment*, *shader* and
	*memory*. A formula has + - \* /, brackets, *min* and *max*.

*GPUPROF_OVERLAY*
	*1* draws the overlay.

*GPUPROF_OVERLAY_FORM*, *GPUPROF_OVERLAY_CORNER*, *GPUPROF_OVERLAY_SCALE*
	Its form (*full*, *line* or *hidden*), its corner, such as *top-right*, and its size.

*GPUPROF_DELAY*, *GPUPROF_DURATION*
	Seconds before logging starts, and seconds that it lasts.

*GPUPROF_HOLD*
	*1* logs nothing until *gpuprof start*.

*GPUPROF_KEEP*
	Holds the log, and keeps this many seconds in memory. A start logs
	them first.

*GPUPROF_KEYS*
	*1* or *0* switches the keys on or off. They are on with the overlay
	or a held log.

*GPUPROF_KEY_LOG*, *GPUPROF_KEY_OVERLAY*, *GPUPROF_KEY_MARK*
	The keys that start and stop logging (*Shift_L+F2*), switch the overlay
	(*Shift_R+F12*) and set a mark (*Shift_L+F3*), or *none*.

*GPUPROF_PASSES*
	Breaks every Nth frame into render passes, with counters. *0* is never.
	If it is unset, some frames get times for each pass, on drivers where
	that is harmless.

*GPUPROF_MAX_MB*
	Logging stops when the log, its tables and its call stacks reach this
	many MiB together. The default is 1024, and 0 is no limit.

*GPUPROF_PROGRAM*
	A glob: only programs of this name are profiled.

*GPUPROF_VULKAN_COUNTERS*
	*1* adds hardware counters to a Vulkan game on RADV. The driver then
	holds the GPU at its peak clocks.

*GPUPROF_SAVE_SHADERS*
	*1* saves the source of the programs in slow calls, beside the log.

*GPUPROF_SYNC*
	*1* waits for the GPU at each swap, so that whole-GPU counters belong to
	exactly one frame.

*GPUPROF_DEVICE*
	The GPU whose kernel figures are read, if the one found is wrong.

# SEE ALSO

*gpuprof*(1)
