#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# What a report says about a budget, from stored runs whose numbers are known.

load ../helpers

# edit_manifest FILTER: makes "run" a governed run with a budget of 5%, whose manifest FILTER edits.
edit_manifest() {
	rm -rf run
	cp -r "$BATS_TEST_DIRNAME/pinned/governed" run
	jq ".governor.tunables.slowdown = \"5\" | $1" "$BATS_TEST_DIRNAME/pinned/governed/run.json" >run/run.json
}

report() {
	perfvar report --json run | jq .governor >report.json
	run -0 perfvar report run
}

# estimated PERCENT BOUND [FILTER]
estimated() {
	edit_manifest "${3:-.}"
	awk -F, -v OFS=, -v estimate="${1}0000" -v bound="${2:+${2}0000}" \
		'NR == 1 { print $0, "slowdown_bound_ppm"; next } { $NF = estimate; print $0, bound }' \
		"$BATS_TEST_DIRNAME/pinned/governed/decisions.csv" >run/decisions.csv
	report
}

# measured PERCENT NOISE: 16 rounds of a second, whose slowdowns lie NOISE points above and below.
measured() {
	edit_manifest '.governor.progress = "step"'
	{
		echo begin_ns,duration_ns,steps,stretch_ppm,unseen_ppm,step_ps,reference_ps,energy_uj,reference_uw
		for round in {0..15}; do
			echo "${round}000000001,1000000000,100,200000,0,$((100 + $1 + (round % 2 ? $2 : -$2)))00,10000,80000000,104000000"
		done
	} >run/progress.csv
	report
}

@test "an estimate says that the budget held only if its bound does" {
	estimated 4 6
	holds '.budget_held and .estimated_slowdown_percent == 4 and .slowdown_bound_percent == 6'
	says 'estimated slowdown of 4.0%, and of at most 6.0%'
	estimated 5 17
	holds '.budget_held == null'
	says 'does not tell whether the budget of 5% held. To measure the slowdown, add --progress'
	says 'If no thread polls a device, --set polling=0'
	estimated 5 17 '.governor.tunables.polling = "0"'
	[[ $output != *polling* ]]
	estimated 7 8
	holds '.budget_held == false'
	says 'did NOT hold'
	estimated 4 6 '.governor.groups[0].cpus = "0-1"'
	holds '.budget_held and .slowdown_bound_percent == 6'
	estimated 0 ''
	holds '.budget_held == null and .slowdown_bound_percent == null'
}

@test "a bound of zero is a bound, and one CPU without a bound leaves the run with none" {
	estimated 0 0
	holds '.budget_held and .slowdown_bound_percent == 0'

	estimated 4 6
	tail -n 1 run/decisions.csv | awk -F, -v OFS=, '{ $2 = 9; $NF = ""; print }' >unbounded
	cat unbounded >>run/decisions.csv
	report
	holds '.budget_held == null and .slowdown_bound_percent == null'
}

@test "measured steps give the slowdown with Student's interval, and the energy for each step" {
	# The standard error is 2 / sqrt(15) points, and t is 2.131 for 15 degrees of freedom.
	measured 4 2
	holds '.measured | .steps == 1600 and (.slowdown_percent | near(4; 1e-6))
		and (.low_percent | near(2.899; 0.001)) and (.high_percent | near(5.101; 0.001))
		and .energy_per_step_uj == 800000 and (.top_energy_per_step_uj | near(1000000; 1e-6))'
	holds '.budget_held and .estimated_slowdown_percent == null'
	says '4.0% (95% interval: 2.9% to 5.1%)'
	says '0.8 J for each step, against 1 J at the top frequency'

	measured 4 8
	holds '.budget_held == null'
	says 'A longer run narrows the interval'
	measured 9 2
	holds '.budget_held == false'
}

@test "time that the steps could not judge widens the interval, and a damaged round is owned up to" {
	measured 4 0
	echo 16000000001,4000000000,1,500000,500000,,,, >>run/progress.csv
	report
	holds '.budget_held == null and (.measured.high_percent | near(13.2; 0.001))'

	echo 20000000001,1000000000,1,0,1,,,, >>run/progress.csv
	run perfvar report run
	says 'line 19 has more unseen stretch than stretch'
}

@test "--progress is refused with another policy, a running process or no name" {
	run -2 perfvar run --progress step --governor naive -- true
	says 'needs the policy budget and not naive'
	run -2 perfvar run --progress step -p $$
	says '--progress'
	run -2 perfvar run --progress '' -- true
	says 'needs the name of a region'
}
