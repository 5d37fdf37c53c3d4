#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Stored runs keep their reports and exports. They cover energy, a governor and metrics on the fake
# hardware, threads, ranks, calibration, TacVar's data and damage.
# shellcheck disable=SC2016 # jq's variables

load ../helpers
load pinned

@test "the text of stored runs stays as it is" {
	copy_pinned_runs
	print_texts | diff "$BATS_TEST_DIRNAME/pinned/reports.txt" -
}

@test "their JSON keeps every key and value, and may only gain keys" {
	copy_pinned_runs
	print_json | jq -s . >new.json
	run -0 jq -c --slurpfile old "$BATS_TEST_DIRNAME/pinned/reports.json" '
		def shape: if type == "object" then {} elif type == "array" then [length] else . end;
		. as $new | $old | [paths as $path | (getpath($path) | shape) as $was
			| select(($new | getpath($path[:-1]) | has($path[-1]) | not) or ($new | getpath($path) | shape) != $was)
			| $path]' new.json
	[ "$output" = '[]' ]
}

@test "their exports stay as they are" {
	copy_pinned_runs
	print_export_sums | diff "$BATS_TEST_DIRNAME/pinned/exports.sha256" -
}

@test "the page has the same tables as the text" {
	copy_pinned_runs
	for name in governed ranks calibrated; do
		perfvar report --html "$name.html" "$name"
	done
	for heading in Thread Domain Metric Frequency Region Noise Counts; do
		grep -q "<tr><th>$heading</th>" governed.html
	done
	grep -q '<td>package-0</td>' governed.html
	grep -q '<tr><th>Across ranks</th>' ranks.html
	grep -q '<tr><th>Timer</th>' calibrated.html
}
