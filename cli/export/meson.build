cli_files += files(
	'command.c',
	'csv.c',
	'mangohud.c',
	'perfetto.c',
	'presentmon.c',
	'protobuf.c',
)
