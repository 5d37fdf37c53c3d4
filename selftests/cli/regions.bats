#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Instrumented programs under perfvar run.
# shellcheck disable=SC2016 # awk and jq expand

# bats file_tags=threaded

load ../helpers

rows() {
	dump_rows <run/regions.bin
}

@test "outside perfvar run a program records nothing and says nothing" {
	run -0 instrumented nested
	[ -z "$output" ]
	[ -z "$(ls -A)" ]
}

@test "every call is a row" {
	record -- instrumented calls 20 2000
	holds 'region("call") | .count == 20 and .recorded == 20 and .dropped == 0 and .min_ns >= 2e6 and .median_ns < 1e8'
	[ "$(rows | wc -l)" -eq 20 ]
}

@test "rows are on CLOCK_MONOTONIC_RAW" {
	record -- instrumented bracket >clock.txt
	read -r before_begin after_begin before_end after_end <clock.txt
	read -r _ _ _ begin end _ < <(rows | grep bracket)
	((begin > before_begin - 2000 && begin < after_begin + 2000))
	((end > before_end - 2000 && end < after_end + 2000))
}

@test "regions nest, recurse and overlap" {
	record -- instrumented nested
	holds '[.regions[] | {(.name): .count}] | add == {outer: 1, inner: 3, deep: 1023, first: 1, second: 1}'
	holds 'region("outer").sum_ns > region("inner").sum_ns + region("deep").max_ns and (.regions | all(.unmatched == 0))'
}

@test "misuse is counted, and spoils no other region" {
	record -- instrumented misuse
	holds 'region("outer").count == 1 and region("leaked").unmatched == 100'
	holds 'region("unbegun") | .count == 0 and .unmatched == 1 and .median_ns == null'
	holds 'why("calls with an invalid id") != "" and why("unmatched calls") != ""'
}

@test "a row has its thread, and short threads share a few rings" {
	record -- instrumented threads 400 50 >rings
	holds 'region("call").recorded == 20000'
	[ "$(rows | awk '{ calls[$3]++ } END { for (tid in calls) print calls[tid] }' | uniq -c | xargs)" = '400 50' ]
	(($(cat rings) >= 1 && $(cat rings) <= 4))
}

@test "a row has the CPU at both ends" {
	read -r first second _ < <(lscpu -p=cpu --online | grep -v '#' | while read -r cpu; do
		! taskset -c "$cpu" true || echo "$cpu"
	done | xargs)
	[ -n "$second" ] || skip 'needs two CPUs'

	record -- instrumented migrate "$first" "$second"
	[ "$(rows | cut -d' ' -f1,6,7 | xargs)" = "move $first $second stay $second $second" ]
	holds 'region("move").migrated == 1 and region("stay").migrated == 0'
}

@test "children write their own rows, however they were made" {
	record -- instrumented forks
	holds '[.regions[] | {(.name): .count}] | add == {parent: 200, across: 4, child: 3000, executed: 1}'
	[ "$(rows | awk '$1 == "child" { print $2, $3 }' | uniq -c | awk '$2 == $3 { print $1 }' | xargs)" = '1000 1000 1000' ]
}

# bats test_tags=plain
@test "the hot path makes no system call in a sandbox, and takes no page fault in a call" {
	record -- true
	[ "$(jq -r .sources.clock report.json)" != clock_gettime ] || skip 'the clocksource is not the TSC'

	for count in 600000 5000000; do
		record -- instrumented sealed "$count"
		holds "region(\"call\").count == $count + 1"
		holds '.sources.noise == "proc" or ([.regions[].noise.page_fault.count] | add <= 10)'
	done
}

@test "rings are drained whatever the interval" {
	record -i 60000 --ring-rows 1024 -- instrumented calls 4000 100
	timed holds 'region("call") | .count == 4000 and .recorded > 2048'
}

@test "a full ring drops rows and marks the gap, and the totals stay exact" {
	record --no-noise --ring-rows 100 -- instrumented stall 5000
	holds '.settings.ring_rows == 128 and (region("call") | .count == 5001 and .recorded == 126 and .dropped == 4875)'
	timed holds 'region("call") | .max_ns >= 3e7 and .p99_ns < 3e7 and .sum_ns > .max_ns'
	holds 'why("rows of some calls") | contains("4875 rows were dropped in 1 gap")'
	[ "$(rows | cut -d' ' -f1 | uniq -c | xargs)" = '126 call 1 gap 5 later' ]
}

@test "--every times each Nth call, and counts them all" {
	record --every 10 -- instrumented calls 95 0
	holds 'region("call") | .count == 95 and .recorded == 10 and .skipped == 85 and .dropped == 0'
	record --every 2 -- instrumented nested
	holds 'region("deep") | .count == 1023 and .recorded == 512 and .unmatched == 0'
}

@test "every finished row survives SIGKILL of the program" {
	run -137 perfvar run -o run -i 60000 -- instrumented killed 12345
	perfvar report --json run >report.json
	holds '.complete and .signal == 9 and region("call").recorded == 12345'
}

@test "all but the last interval survives SIGKILL of perfvar, and so does the program" {
	run -137 perfvar run -o run -i 20 -- instrumented kill-recorder 777 1
	says survived
	run -0 perfvar report run
	says 'perfvar run was killed'
	perfvar report --json run >report.json
	holds '(.complete | not) and .exit_status == null and .elapsed_ns > 5e8'
	holds 'region("before").recorded == 777 and .threads[0].counters["task-clock"] > 4e7'
}

@test "a program may clear its environment and close its descriptors" {
	record -- instrumented inhospitable
	holds 'region("call").recorded == 20'
}

@test "rings from outside the job are refused" {
	record -- bash -c 'PERFVAR_RECORDER=${PERFVAR_RECORDER%%:*}:1:${PERFVAR_RECORDER#*:*:} instrumented calls 5 0'
	holds '.regions == []'
}

@test "region names stay text" {
	record -- instrumented names $'a\nb\e[2J' $'\xff"' 'größe'
	holds '[.regions[].name] == ["a\\x0ab\\x1b[2J", "\\xff\"", "größe"]'
	run -0 perfvar report run
	says 'a\x0ab\x1b[2J'
}

@test "the stencil checks its answer and has its regions" {
	record -- perfvar-stencil -t 3 -n 50 -s 40 >answer
	grep correct answer
	holds '[.regions[] | {(.name): .count}] | add == {step: 120, sweep: 120, barrier: 120}'
}
