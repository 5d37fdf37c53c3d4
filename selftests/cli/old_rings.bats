#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Programs that were linked statically with the first release, and so keep its ring protocol.
# shellcheck disable=SC2016 # awk expands

load ../helpers

@test "a writer of version 1 has its rows, details and tallies recorded" {
	record -- ring_1_writer 300000 0 >rows
	[ "$(cat rows)" -eq 262144 ]
	holds '.complete and .exit_status == 0 and (region("frozen")
		| [.count, .recorded, .dropped, .skipped, .unmatched, .median_ns, .max_ns, .sum_ns]
		== [300005, 300000, 2, 3, 4, 1000, 7000, 300009000])'
	dump_rows <run/regions.bin >rows
	[ "$(awk '$1 == "frozen" && $2 == $3 { print $8, $9, $10 }' rows | uniq -c | xargs)" = '300000 3 1 400' ]
	[ "$(jq -r .sources.clock report.json)" = clock_gettime ] || grep -E '^in cycles .* 3 5$' rows
}

@test "a writer of version 1 cannot wake perfvar, and is drained whatever the interval" {
	record -i 600000 --ring-rows 64 -- ring_1_writer 2000 10 >rows
	[ "$(cat rows)" -eq 64 ]
	holds '.exit_status == 0 and region("frozen").recorded == 2000'
}

@test "a writer of a later version is refused by name" {
	record -- ring_1_writer 1 0 99
	holds '.regions == [] and (why("regions of some threads") | contains("newer libperfvar"))'
}
