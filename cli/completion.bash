#!/bin/bash
# Completion for gpuprof. Commands, options and counters come from the command
# itself, so they cannot go out of date. Files are offered when nothing else is.

_gpuprof_counters() {
	echo default light geometry fragment shader memory
	"$1" list --json 2>/dev/null | sed -n 's/^ *"name": *"\([A-Za-z0-9_.]*\)",$/\1/p'
}

_gpuprof() {
	local gpuprof=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} words='' prefix=''
	if [ "$COMP_CWORD" -eq 1 ]; then
		words="--help --version $("$gpuprof" --help | awk '/^  [a-z]/ { print $1 }')"
	elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD-1} " == *" -- "* ]]; then
		return
	elif [ "$previous" = --to ]; then
		words="perfetto mangohud presentmon folded"
	elif [[ $word == -* ]]; then
		words="--help $("$gpuprof" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')"
	elif [[ $previous == -c || $previous == --counters || $command == list ]]; then
		prefix=${word%"${word##*,}"}
		words=$(_gpuprof_counters "$gpuprof")
	elif [[ $command == run && $word != */* && ($previous == run || $previous == --) ]]; then
		mapfile -t COMPREPLY < <(compgen -c -- "$word")
		return
	fi
	mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$words" -- "${word#"$prefix"}")
}

complete -o default -F _gpuprof gpuprof
