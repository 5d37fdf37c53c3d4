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
		def without_wording: (.[0][].findings[] | .summary, .evidence, .advice) |= type;
		without_wording as $new | $old | without_wording | [paths as $path | (getpath($path) | shape) as $was
			| select(($new | getpath($path[:-1]) | has($path[-1]) | not) or ($new | getpath($path) | shape) != $was)
			| $path]' new.json
	[ "$output" = '[]' ]
}

# A finding's sentences may be reworded, so they are pinned only once, in the text.
@test "the sentences of their findings are the same in JSON as in the text" {
	copy_pinned_runs
	mapfile -t findings < <(print_json |
		jq -rs '.[0][].findings[] | "\(.summary) \(.evidence) Advice: \(.advice)"')
	[ "${#findings[@]}" -eq 3 ]
	run -0 cat "$BATS_TEST_DIRNAME/pinned/reports.txt"
	for finding in "${findings[@]}"; do
		says "$finding"
	done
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
	for title in Threads Energy 'File metrics' 'Frequency scaling' Regions Noise 'Counts in the regions'; do
		has_table governed.html "$title"
	done
	grep -q '<td>package-0</td>' governed.html
	has_table ranks.html 'Balance across ranks'
	has_table calibrated.html 'The timer.*s error'
}
