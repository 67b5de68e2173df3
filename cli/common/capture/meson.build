cli_files += files(
	'capture.c',
	'cell.c',
	'csv.c',
	'header.c',
	'hitches.c',
	'mangohud.c',
	'native.c',
	'order.c',
	'presentmon.c',
	'read.c',
	'sidecar.c',
	'span.c',
)
