cli_files += files(
	'command.c',
	'csv.c',
	'perfetto.c',
	'protobuf.c',
)
