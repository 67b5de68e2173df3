cli_files += files(
	'command.c',
	'csv.c',
	'folded.c',
	'mangohud.c',
	'perfetto.c',
	'presentmon.c',
	'protobuf.c',
)
