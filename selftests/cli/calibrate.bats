#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run --timer and --calibrate, and the report's verdicts.
# shellcheck disable=SC2016 # awk and jq expand

load ../helpers

@test "regions can be timed by every timer" {
	for timer in $(perfvar timers --json | jq -r '.timers[] | select(.available).name'); do
		record --timer "$timer" -- gauged nested 50 4 20000
		holds ".timer == \"$timer\" and region(\"inner\").count == 200"
		timed holds 'region("inner").median_ns | near(20000; 0.3)'
		holds 'region("outer").min_ns > 3 * region("inner").min_ns'
		[ "$timer" != gettimeofday ] || holds 'region("inner").sum_ns % 1000 == 0'
	done
}

@test "a timer that a program cannot have is reported, and its regions are kept" {
	record --timer omp_get_wtime -- instrumented_static calls 10 0
	holds 'region("call").count == 10 and (why("the chosen timer") | contains("library cannot be loaded"))'
}

@test "without --calibrate the report warns of regions that are short beside the timer" {
	record -- gauged nested 5 2000 100
	timed holds '[region("inner", "outer").timing | .verdict, .noise_samples] == ["too_short", 0, null, 0]'
	run -0 perfvar report run
	says "The calls of \`inner\` are too short for the timer."
	run -1 perfvar filter run
	says 'record it with perfvar run --calibrate'
}

@test "gauges take at most 2%, are no calls, and are taken out of enclosing regions" {
	record --calibrate -- gauged nested 20 5000 3000
	holds '[region("inner", "outer").count] == [100000, 20] and .complete and region("inner").timing.noise_samples > 100'

	# Key 49 is the time taken out, and 50 marks a gauge.
	dump_rows <run/regions.bin >rows
	timed awk -v reported="$(jq '.regions[] | select(.name == "outer").sum_ns' report.json)" '
		$8 == 50 { gauges += $9; if ($9 < 2000 || $9 > 4500) odd++; count++; next }
		$1 == "outer" { whole += $5 - $4; for (i = 8; i < NF; i += 3) if ($i == 49) paused += $(i + 1) }
		END {
			print gauges, paused, whole, odd, count
			exit !(gauges > 0.002 * whole && gauges < 0.02 * whole && paused > 0.9 * gauges && whole - paused == reported && odd < count / 10)
		}' rows
}

@test "on Vkern the verdicts are right, and filtering helps" {
	while read -r timer ns count verdict; do
		record --calibrate --timer "$timer" -- perfvar vkern --timer page --length "$ns" -n "$count" -o run/vkern
		timed holds "region(\"vkern\").timing.verdict | IN($verdict)"
		[ "$verdict" = '"trusted"' ] ||
			timed holds "region(\"vkern\").timing | .needed_ns > $ns and (.quantiles[3] | (.filtered_ns - $ns | fabs) < 0.6 * (.measured_ns - $ns))"
	done <<-'EOF'
		page 200 200000 "too_short"
		papi_get_real_nsec 3000 100000 "filtered", "too_short"
		page 400000 500 "trusted"
	EOF
}

@test "the report and perfvar filter show the same filtered times" {
	record --calibrate --every 2 -- gauged nested 20 5000 1500
	median=$(jq '.regions[] | select(.name == "inner").timing.quantiles[3].filtered_ns' report.json)
	run -0 perfvar report run
	says $'\n       filtered '
	run -1 perfvar filter run --region iner
	says "did you mean 'inner'"
	perfvar filter run --region inner --json >report.json
	holds ".measurements == 50000 and .quantiles[3].filtered_ns == $median"
}
