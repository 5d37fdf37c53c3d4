#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Every option of the first release still works, and stays in the help.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

# accepts VALUE OPTION COMMAND...: VALUE is "none", "required" or "optional". The command does no
# work, since it either lacks a value or is asked for its help.
accepts() {
	local value=$1 option=$2 said

	shift 2
	case $value in
	required)
		! said=$("$@" "$option" 2>&1) && [[ $said =~ needs\ a\ value|requires\ an\ argument ]]
		;;
	optional)
		"$@" "$option" --help >/dev/null && "$@" "$option=1" --help >/dev/null
		;;
	none)
		"$@" "$option" --help >/dev/null || return
		[[ $option != --* ]] || ! "$@" "$option=1" --help >/dev/null 2>&1
		;;
	*) false ;;
	esac
}

# faults_in FILE: prints each line of a file like abi/options.txt that does not hold.
faults_in() {
	local line option value listing abbreviation commands command help spelling

	while read -r line; do
		if [[ $line = \[* ]]; then
			IFS=, read -ra commands <<<"${line//[][]/}"
			continue
		fi
		read -r option value listing abbreviation <<<"$line"
		# shellcheck disable=SC2086 # commands are split on purpose
		for command in "${commands[@]# }"; do
			for spelling in $option $abbreviation; do
				accepts "$value" "$spelling" $command </dev/null ||
					echo "$command does not accept $spelling with the value '$value'"
			done
			[ "$listing" = listed ] || continue
			help=$($command --help 2>&1) || true
			[[ ${help%%Example:*} =~ [^a-z-]${option}[^a-z-] ]] ||
				echo "$command does not list $option"
		done
	done < <(grep '^[[-]' "$1")
}

@test "every option and abbreviation of the first release is accepted, and listed as it was" {
	[ "$(grep -c '^-' "$top/selftests/abi/options.txt")" -gt 250 ]
	run -0 faults_in "$top/selftests/abi/options.txt"
	[ -z "$output" ]
}

@test "that check notices an option that is gone, changed or unlisted" {
	for line in '--gone none' '--gone required' '-g none' '--json required' '--json optional' \
		'--region none' '--region optional' '--column required unlisted --c' '--usage none listed'; do
		printf '[filt.x]\n%s\n' "$line" >options.txt
		run -0 faults_in options.txt
		says 'filt.x does not'
	done
}
