#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Tests the parts of perfvar governor that need no cpufreq: replay, and the checks of settings.

load ../helpers

three=(--set min_freq=800000 --set mid_freq=1400000 --set max_freq=2000000)

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%s\n' instructions,llc_misses 1000000,2500 1000000,100 0,0 1000000,50000 \
		1000000,45000 1000000,20000 >trace.csv
}

# frequencies ARGUMENT...: prints the column freq_khz of a replay on one line.
frequencies() {
	perfvar governor replay "$@" 2>/dev/null | awk -F, 'NR > 1 { print $NF }' | paste -sd' '
}

@test "it prints a row for each interval, and says that it is open-loop" {
	run -0 --separate-stderr perfvar governor replay --policy trident "${three[@]}" trace.csv
	says open-loop
	[ "$output" = $'interval,freq_khz\n1,1400000\n2,2000000\n3,2000000\n4,800000\n5,800000\n6,1400000' ]

	[ "$(frequencies --policy fsllcm --set pstates=3000000,2000000,1000000 --set max=80 - <trace.csv)" = \
		'3000000 3000000 3000000 2000000 2000000 2000000' ]
	perfvar governor replay --json --policy fixed --set freq=1000000 trace.csv >report.json
	holds '.open_loop and .groups[0].freq_khz == [range(6) | 1000000]'
}

@test "a trace as a spreadsheet saves it gives the same" {
	printf '\xef\xbb\xbfMy trace;;\r\n;;\r\nLLC_Misses;"Instructions";note\r\n' >saved.csv
	printf '2500;1,00E+06;a\r\n100;1e6;\r\n\r\n0;0;\r\n50000;1000000;\r\n45000;1000000;\r\n20000;1000000;' >>saved.csv
	[ "$(frequencies --policy trident "${three[@]}" saved.csv)" = '1400000 2000000 2000000 800000 800000 1400000' ]
}

@test "budget slows code that waits for memory, within the frequencies that were in force" {
	awk 'BEGIN {
		print "duration_ms,freq_khz,cycles,instructions,llc_misses"
		for (i = 0; i < 200; i++) {
			khz = i % 2 ? 1500000 : 3000000
			print "10," khz "," 10 * khz "," (i < 100 ? "3000000,150000" : 20 * khz ",0")
		}
	}' >budget.csv
	perfvar governor replay --json --policy budget budget.csv >report.json
	holds '.groups[0].freq_khz | unique == [1500000, 3000000]
		and (.[50:100] | add / length < 2000000) and (.[150:] | add / length > 2900000)'
}

@test "a bad trace is refused with the place and the cause" {
	while IFS='|' read -r content message; do
		printf '%b' "$content" >bad.csv
		run -1 --separate-stderr perfvar governor replay --policy trident "${three[@]}" bad.csv
		says "$message"
		[ -z "$output" ]
	done <<-'EOF'
		|bad.csv: it has no header with the column instructions
		instructions,llc_misses\n|bad.csv has no intervals
		instructions,cycles\n1,2\n|no llc_misses column
		instructions,llc_misses\n1,2\n5,\n|line 3, column llc_misses: '' is not a whole number
		instructions,llc_misses\n-1,2\n|line 2, column instructions
		instructions;llc_misses\n1.000;2\n|'1.000' is not a whole number
	EOF
	run -1 perfvar governor replay --policy budget trace.csv
	says 'budget also needs'
	perfvar run -o run -e task-clock -- true
	run -1 perfvar governor replay --policy naive run
	says 'no counts of instructions'
}

@test "wrong settings exit 2 with the reason" {
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086 # split on purpose
		run -2 perfvar $arguments
		says "$message"
	done <<-'EOF'
		governor|usage:
		governor replya|did you mean 'replay'
		governor replay trace.csv|no --policy
		governor replay --policy naive trace.csv|must be given
		governor replay --policy tridnet trace.csv|trident
		governor set naive treshold=1|threshold
		governor set naive --cpus x|such as 0-3
		governor sweep --set freq=800000 true|a sweep can set
		governor sweep --set slowdown=much true|slowdown=much
		governor restore now|unexpected argument
		run --set slowdown=3 true|--set needs --governor
		run --governor trident --set hysteresis=0.003 true|below lower_threshold
		run --governor naive --set max_freq=2.8 true|in kHz
	EOF
}
