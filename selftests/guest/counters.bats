#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Hardware counters, and what is left of them for an ordinary user.
# shellcheck disable=SC2016 # jq expands

# The model counts cycles and instructions only there.
# bats file_tags=x86

load guest

# The model runs at 3.2 GHz, takes 256.25 ns per 1000 instructions, and misses twice in them.
counts_match_the_model() {
	timed holds '.totals.counters | .instructions as $instructions | .cycles as $cycles
		| ($cycles / .["task-clock"] | near(3.2; 0.25))
		and ($instructions / $cycles | near(1000 / 820; 0.2))
		and (.["llc-misses"] / $instructions | near(0.002; 0.2))'
}

software_counts_are_whole() {
	holds '.totals.counters | .["task-clock"] > 7e8 and .["context-switches"] >= 40 and .["page-faults"] >= 1000'
	holds 'named("worker") | length == 2 and all(.counters | .["task-clock"] > 1e8 and .["context-switches"] > 0 and .["page-faults"] > 0)'
}

@test "root gets all six default events for each thread" {
	hardware counters=8
	record -- plain workers 2 400
	software_counts_are_whole
	counts_match_the_model
	holds '.totals.coverage == {} and (named("worker") | all(.counters | length == 6 and .cycles > 1e8))'
	holds '[.missing[].what] == []'
}

@test "multiplexed counts are scaled and show their coverage" {
	hardware counters=2
	record -- plain workers 1 2000
	counts_match_the_model
	holds '[.totals, .threads[] | .coverage[]] | length > 0 and all(. < 1)'
	run -0 perfvar report run
	says 'scaled up'
}

@test "the default events are not multiplexed on five counters, through perf or the module" {
	hardware counters=5
	load_module measure_gid=1000
	for recorder in record record_as_user; do
		$recorder -i 20 -- plain workers 2 1500
		software_counts_are_whole
		counts_match_the_model
		holds '(named("worker") | all(.coverage == {} and (.counters | length == 6)))
			and (.totals.coverage | keys - ["llc-misses"] == [])'
		# That total lacks the time before the workers were found, which is the row "other".
		holds '(named("other")[0].counters["task-clock"] // 0) as $unseen | .totals
			| (.coverage["llc-misses"] // 1) < 1.02 - $unseen / .counters["task-clock"]'
		timed holds '(.totals.coverage["llc-misses"] // 1) > 0.8'
		$recorder -- instrumented_static calls 30 10000
		holds '[.totals, .threads[] | .coverage] | all(. == {})'
	done
}

@test "a total that is summed from the threads owns up to those that it has missed" {
	hardware counters=5
	record -i 60000 -- plain short-threads 300 3000
	counts_match_the_model
	holds '.totals.coverage | keys == ["llc-misses"] and .["llc-misses"] < 0.9'
}

@test "an event that never gets a counter is missing, not zero" {
	hardware counters=0
	record -e task-clock,cycles -- plain workers 1 50
	holds '(.totals.counters | keys == ["task-clock"]) and (why("cycles") | contains("never got"))'
}

@test "raw codes count, and an event the PMU lacks is named" {
	hardware
	record -e rc0,branches -- plain workers 1 50
	holds '.totals.counters.rc0 > 1e8 and (why("branches") | contains("no such event"))'
}

@test "at paranoid 2 a user gets user-mode counts, and switches from /proc" {
	hardware
	paranoid 2
	record_as_user -i 20 -- plain workers 2 400
	software_counts_are_whole
	counts_match_the_model
	holds '.sources.counters == "perf" and (why("kernel-mode counts") | contains("paranoid=1"))'
	holds '[.passed_over[].what | select(endswith("from perf"))] | index("context-switches from perf") and (index("counters from perf") | not)'
}

@test "at paranoid 3 a user gets time, switches and faults from /proc" {
	hardware
	record_as_user -i 20 -- plain workers 2 400
	software_counts_are_whole
	holds '.sources == {clock: "calibrated", counters: "proc", energy: null, noise: "proc", culprits: "proc"}'
	holds '(.totals.counters | has("cycles") | not) and (why("cycles") | contains("perf_event_paranoid is 3"))'
}

@test "short threads, short processes and orphans are in a user's totals" {
	for level in 2 3; do
		paranoid "$level"
		record_as_user -i 60000 -- sh -c \
			'plain short-threads 20 20000; plain short-processes 10 40000; plain orphan 1 400000; instrumented_static calls 30 1000'
		holds '.totals.counters | .["task-clock"] > 1.1e9 and .["context-switches"] >= 30'
		timed holds '.totals.counters["task-clock"] as $total | [.threads[].counters["task-clock"]] | add | near($total; 0.002)'
		holds 'region("call").count == 30'
	done
}
