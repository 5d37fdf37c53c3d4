#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Noise and counters in region rows, with whatever this machine offers.
# shellcheck disable=SC2016 # jq expands

# bats file_tags=threaded

load ../helpers

need_records() {
	record -- true
	jq -e '.sources.noise != "proc"' report.json >/dev/null || skip 'perf refuses this user'
}

# bats test_tags=plain
@test "faults go to the calls that were open, in threads and children too" {
	need_records
	record --region-events page-faults -- sh -c 'disturbed nested && disturbed family'
	faults_are_in_their_calls
	holds '[region("inner", "first", "second", "outer", "thread", "child") | .counters["page-faults"] - .noise.page_fault.count] | all(fabs < 30)'
}

# bats test_tags=plain
@test "an empty call has no fault, whatever has struck just before it" {
	need_records
	record -- disturbed inject 50 blocked 2000 preempted 2000 page_fault 10
	holds 'region("quiet").noise.page_fault.count == 0'
}

@test "sleeping and preemption are told apart, and timed" {
	need_records
	record -- disturbed inject 50 blocked 2000 preempted 2000
	holds 'region("blocked").noise.blocked.count == 50'
	timed holds 'region("blocked") | .noise.blocked.ns > 0.5 * .sum_ns and .noise.blocked.ns < .sum_ns'
	timed holds 'region("preempted") | .noise.preempted.calls == 50 and .noise.preempted.ns > 1e8'
	holds 'region("quiet").noise.blocked.count == 0'
	run -0 perfvar report run
	says 'blocked  '
	says '50: '
}

# bats test_tags=plain
@test "a call with more records than perf's ring holds is still counted and timed" {
	need_records
	record -- disturbed flood 3000 7 >blocked
	holds "region(\"flood\").noise.blocked.count | . >= 3000 and . == $(cat blocked)"
	holds 'region("flood").noise.page_fault.count | near(21000; 0.001)'
	timed holds '(.totals.counters["task-clock"] + (region("flood").noise | .blocked.ns + .preempted.ns)) / region("flood").sum_ns | near(1; 0.2)'
}

@test "--no-noise records none, and a program without regions hears nothing of it" {
	record --no-noise -- disturbed nested
	holds '.sources.noise == null and region("outer").noise == {}'
	[ ! -e run/interrupts.csv ]
	record -- sleep 0.2
	holds '[.missing[], .passed_over[] | select(.what | test("noise|interrupts"))] == []'
	[ ! -e run/interrupts.csv ]
}

@test "closed descriptors cost the counters, and never the program's files" {
	need_records
	record --region-events task-clock -- instrumented inhospitable
	holds 'region("call").recorded == 20 and why("counters of some calls") != ""'
}

@test "wrong options are refused, and what cannot be counted is a warning" {
	run -2 perfvar run --region-events cycels -- true
	says "did you mean 'cycles'"
	run -2 perfvar run --region-events "$(seq -s, -f 'r%g' 17)" -- true
	says 'the limit is 16'
	run -2 perfvar run --counter-backend papi -- true
	says 'use asm, perf_event_open, papi_read or none'
	run -2 perfvar run --region-energy=0 -- true
	run -0 record --region-events NO_SUCH --counter-backend papi_read -- disturbed nested
	says 'cannot count NO_SUCH in regions'
	holds 'region("outer") | .count == 1 and .counters == {}'
}

@test "stored details add up to the right values" {
	perfvar report --json "$BATS_TEST_DIRNAME/format-1-details" >report.json
	holds 'region("solve").noise == {
		irq: {count: 25, ns: null, calls: null, estimated: true},
		softirq: {count: 5, ns: null, calls: null, estimated: true},
		preempted: {count: 3, ns: 1e7, calls: 2, estimated: false},
		blocked: {count: 0, ns: 0, calls: 0, estimated: false},
		page_fault: {count: 7, ns: null, calls: 1, estimated: false},
		migration: {count: 0, ns: null, calls: 0, estimated: false}}'
	holds 'region("solve") | .counters == {cycles: 8000} and .coverage == {cycles: 0.5}'
	holds 'region("solve") | [.energy_uj, .power_w, .energy_calls, .energy_too_short] == [1.7e6, 50, 2, 1]'
	holds '.complete and (why("LLC-loads in some regions") | contains("no hardware counter"))'
}

@test "a damaged or missing interrupts.csv is named" {
	cp -r "$BATS_TEST_DIRNAME/format-1-details" run
	sed -i '2{h;d};$G' run/interrupts.csv
	run -0 perfvar report run
	says 'line 4 goes back in time'
	rm run/interrupts.csv
	perfvar report --json run >report.json
	holds '(.complete | not) and (region("solve").noise | has("irq") | not)'
}
