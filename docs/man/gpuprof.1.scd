gpuprof(1)

# NAME

gpuprof - profile OpenGL and Vulkan games, and say why a frame was slow

# SYNOPSIS

*gpuprof* _command_ [_option_...]

*gpuprof* *--help* [_command_] | *--version*

# DESCRIPTION

*gpuprof* runs a game under *libgpuprof*(7), which logs one row for each frame,
and reads those logs. *gpuprof* _command_ *--help* lists a command's options.

# COMMANDS

*run* [*-o*|*--output* _log_] [*-c*|*--counters* _counters_] [*--passes* _n_] [*--overlay*] [*--hold*] [*--keep* _seconds_] [*--sync*] [*--save-shaders*] [*--no-stacks*] [*--delay* _seconds_] [*--duration* _seconds_] [*--*] _program_...
	Runs the program, prints a summary on standard error, and ends as the
	program did. It also waits for a game that the program leaves in the
	background. It samples the render thread's call stacks unless given
	*--no-stacks*. Each other option sets the variable of its name in
	*libgpuprof*(7).

*list* [*--json*] [*--device* _node_] [_glob_]
	The counters on this machine, with unit and description.

*info* [*--json*] [*--device* _node_]
	The GPUs as GL, EGL, DRM, Mali and OpenCL describe them, and which
	counter sources work.

*doctor* [*-o*|*--output* _file_] [*--json*] [*--no-cost*] [*--device* _node_]
	Draws known workloads with OpenGL and Vulkan, checks each source against
	them, measures what logging costs and whether it stalls, and writes a file
	to attach to a report.

*top* [*--once* | *--csv*] [*-p*|*--pid* _game_ | _log_]
	Live figures of a running game. *--csv* prints its rows instead. _game_
	is a process id or a name, and is needed only if several run.

*start* [*-p*|*--pid* _game_]
	Starts logging in a game that was run with *--hold* or *--keep*, or stopped since.

*stop* [*-p*|*--pid* _game_]
	Stops logging. A later *start* adds to the same log.

*mark* [*-p*|*--pid* _game_] [_label_...]
	Labels the present frame, for the report and the exports.

*overlay* [*-p*|*--pid* _game_] *full*|*line*|*hidden*
	Changes the form of the overlay in a game that has the overlay or the keys on.

*report* [*--all* | *--json* | *--markdown* | *--html* _file_] [*--symbols* _path_] [*--from* _time_] [*--until* _time_] [*--surface* _number_] _log_
	Frame rate, what limits it, hitches with their causes, episodes and
	counters, on one screen. *--all* leaves nothing out.
	_log_ is a CSV file from gpuprof, MangoHud or PresentMon. *--symbols* names
	stripped code from a file, or a folder of files, with the same build id.

*compare* [*--json* | *--markdown* | *--html* _file_] [*--fail-above* [_figure_=]_percent_]... [*--from* _time_] [*--until* _time_] [*--surface* _number_] _before_... [*--vs*] _after_...
	Whether the game became faster or slower, and why. *--vs* stands between
	the sides when either has several runs. _figure_ is *mean*, *p50*, *p99*,
	*hitches* or a column; without one it is the mean time of all frames.

*export* *--to* *perfetto*|*mangohud*|*presentmon*|*folded* *-o*|*--output* _file_ [*--symbols* _path_] [*--from* _time_] [*--until* _time_] [*--surface* _number_] _log_
	The capture, for other tools.

*--from* and *--until* keep the frames whose *time_s* is in that range. A
_time_ is in seconds, or is a mark's label. Windows that follow one another are
one timeline, and *--surface* picks a single window. To *report*,
*compare* and *export*, a _log_ of *-* is standard input and a _file_ of *-* is
standard output.

# EXIT STATUS

*0*
	Success.

*1*
	*compare* with *--fail-above*: a figure grew by more, or a run after
	froze, crashed or was much shorter.
	*doctor*: a check failed, or nothing could be drawn. *list*: nothing
	matches.

*2*
	Bad usage, unreadable input, or not exactly one running game that
	answers.

*run* ends with the program's status or signal, and with 126 or 127 if it cannot
start it. If that status is 0 and a game in the background failed, it ends as that
game did.

# EXAMPLES

```
gpuprof run --overlay -o before.csv -- ./game
gpuprof report --html before.html before.csv
gpuprof compare --fail-above 3 before.csv after.csv
```

# SEE ALSO

*libgpuprof*(7)
