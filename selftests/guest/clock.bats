#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The run's clock under each source, and when the clocksource changes.
# shellcheck disable=SC2016,SC2154 # inner shells expand; guest.bash sets variables

load guest

# row_is_on_the_clock [OFFSET_NS [SLACK_NS]]: the program's clock was ahead of perfvar's by that offset.
row_is_on_the_clock() {
	local slack=${2:-500000} before_begin after_begin before_end after_end begin end

	read -r before_begin after_begin before_end after_end <clock.txt
	read -r _ _ _ begin end _ < <(dump_rows <run/regions.bin | grep bracket)
	((begin += ${1:-0}, end += ${1:-0}))
	((begin > before_begin - slack && begin < after_begin + slack))
	((end > before_end - slack && end < after_end + slack))
}

@test "without the module the library calibrates its own clock" {
	unload
	clock_test
}

# bats test_tags=arm64
@test "rows are right with the module and without, and know their CPUs" {
	for name in calibrated module; do
		unload
		[ "$name" = calibrated ] || load_module
		record -- instrumented bracket >clock.txt
		row_is_on_the_clock
		holds ".sources.clock == \"$name\""
	done
	for rseq in 0 1; do
		GLIBC_TUNABLES=glibc.pthread.rseq=$rseq record -- instrumented migrate 2 3
		[ "$(dump_rows <run/regions.bin | cut -d' ' -f1,6,7 | xargs)" = 'move 2 3 stay 3 3' ]
	done
}

# bats test_tags=x86
@test "rows are right with every source, in and across time namespaces" {
	for setting in 'no tsc calibrated' 'yes tsc module' 'yes hpet clock_gettime'; do
		read -r loaded source name <<<"$setting"
		unload
		[ "$loaded" = no ] || load_module
		echo "$source" >"$clocksource"

		rm -rf run
		unshare -fT --monotonic 500 perfvar run -o run -- unshare -fT --monotonic 507 instrumented bracket >clock.txt
		row_is_on_the_clock 7000000000
		[ "$(jq -r .sources.clock run/run.json)" = "$name" ]
	done
}

# bats test_tags=x86
@test "a run survives the kernel's dropping of the TSC, and says so" {
	for loaded in no yes; do
		unload
		[ "$loaded" = no ] || load_module
		echo tsc >"$clocksource"

		record -- sh -c 'instrumented calls 300 10000 & sleep 0.5; echo hpet >"$1"; wait; instrumented bracket' \
			- "$clocksource" >clock.txt
		holds '(region("call") | .recorded == 300 and .min_ns > 9e6) and why("a steady clock") != ""'
		# A process that starts after the change reads the system's clock from its first call.
		row_is_on_the_clock 0 1
	done
}
