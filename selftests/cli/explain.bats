#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The report's findings: on real runs without the module, and on invented ones.
# shellcheck disable=SC2016,SC2154 # jq expands; helpers sets top

load ../helpers

# finds SCENARIO FILTER: a busy machine adds troubles of its own, which may hide the planted one.
finds() {
	record -- troubled "$1"
	timed holds "[.findings[] | select($2)] | map(.region) == [\"solve\"]"
}

invent() {
	rm -rf run
	invent_run run "$@"
	perfvar report --json run >report.json
}

@test "planted sleeps are named, in the innermost region" {
	finds sleeps '.cause == "blocked" and .share > 0.9 and .calls >= 55 and .period_ns == null'
	holds 'region("solve").excess | .causes_ns.blocked > 55 * 3e6 and ((.causes_ns | add) - .ns | fabs) < 10
		and (.causes_ns | has("irq") | not)'
}

@test "a finding never costs more than the region has taken" {
	invent skewed 1 2000
	holds '.regions[0].sum_ns as $sum | .findings | length == 1 and .[0].lost_ns <= $sum and .[0].lost_ns > 0.95 * $sum'
}

@test "planted page faults are named" {
	finds faults '.cause == "page_fault" and .share > 0.7'
}

@test "a planted preemption is named, with its CPU and period" {
	finds preempted '.cause == "preempted" and .share > 0.8 and .cpu == 1 and (.period_ns // 0 | near(25e6; 0.02))'
	run -0 perfvar report run
	[[ ${output//$'\n     '/ } =~ \`solve\`\ take\ [0-9.]+\ times\ as\ long\ as\ usual\;\ [0-9]+%\ of\ the\ extra\ time\ is\ due\ to\ preemption\.\ The\ slow\ calls\ occur\ on\ CPU\ 1,\ every\ 2[45] ]]
	says 'Without the module, perfvar cannot time the interrupts'
}

@test "a warm-up is named" {
	finds warms '.cause == "warm_up" and .calls >= 55 and .calls < 70'
}

@test "a drift is named" {
	finds drifts '.cause == "drift" and .slow_ns > 2 * .usual_ns'
}

@test "two modes are named" {
	finds modes '.cause == "modes" and (.modes[1].share | near(0.4; 0.2)) and (.modes[1].ns | near(1e6; 0.2))'
}

@test "a slow thread is named" {
	finds slow-thread '.cause == "slow_thread" and .cpu == 1 and .tid != null'
}

@test "a slow CPU is named" {
	finds slow-cpu '.cause == "slow_cpu" and .cpu == 1'
}

@test "counts tell more work, cache misses, frequency and migration apart" {
	for pair in instructions:instructions misses:cache_misses frequency:frequency migration:migration; do
		for seed in 1 2 3; do
			invent "${pair%:*}" "$seed" 2000
			holds ".findings | length == 1 and .[0].cause == \"${pair#*:}\" and .[0].share > 0.9"
		done
	done
}

@test "a slow rank or node is found, also among many" {
	invent rank 1 100 300
	holds '.findings | map([.cause, .rank, .host]) == [["slow_rank", 2, "node1"]]'
	invent node 1 500 8
	holds '.findings | map([.cause, .rank, .host]) == [["slow_node", null, "node1"]]'
}

@test "a sample of a long run gives the same shares" {
	invent instructions 1 1000000
	holds '.findings[0] | .cause == "instructions" and (.calls | near(5e4; 0.03))'
	holds 'region("solve").excess | .causes_ns.irq / .ns | near(0.067; 0.1)'
}

@test "quiet runs have no findings" {
	for seed in $(seq 40); do
		rm -rf run
		invent_run run quiet "$seed" $((12 * seed * seed)) $((seed % 4 + 1))
		perfvar report --json run
	done | jq -s . >report.json
	holds 'length == 40 and all(.findings == [] and .regions[0].excess.ns > 0)'

	# What a real machine does to a quiet program was measured, and is no pattern.
	record -- troubled quiet
	timed holds 'all(.findings[]; .pattern == "slow_calls" and .cause != "page_fault" and .cause != "blocked")'
}

@test "waiting at a barrier is no finding, but the partner's delay is, and so is a sleep of one's own" {
	finds waits '.slow_ns > 4 * .usual_ns and .calls > 40'
	finds sleeps-beside-another '.cause == "blocked" and .calls > 40'
}

@test "faults in every call get an estimated cost, which is labelled" {
	finds churns '.cause == "page_fault" and .pattern == "every_call"'
	holds '.user_ns > 0 and .system_ns > 0'
	holds '.sources.noise == "module" or (.findings[0] | .estimated and (.summary | contains("an estimated")))'
	# All but 500 us of a call is faults.
	timed holds '.findings[0] | .lost_ns / .calls / (.slow_ns - 5e5) | . > 0.5 and . < 1.5'
}

@test "a program without regions is told of faults that it repeats, and not of those that it needs" {
	record -- sh -c 'unset PERFVAR_RECORDER; exec troubled churns 1 200'
	timed holds '.findings | length == 1 and (.[0] | .region == null and .pattern == "whole_run" and .estimated and .run_share > 0.3)'
	run -0 perfvar report run --html page.html
	grep 'loses an estimated' page.html
	record -- dd if=/dev/zero of=/dev/null bs=200M count=1
	holds '.findings == []'
	record -- sh -c 'for _ in $(seq 200); do /bin/true; done'
	holds '.findings == []'
}

@test "findings are ranked by their share of the run, and a small one is left out" {
	invent instructions 1 2000 8
	holds '.findings | length == 1 and (.[0].run_share | near(0.085; 0.15))'
	for manifest in run/rank-*.run.json; do
		jq '.end.end_ns += 3e9' "$manifest" >edited && mv edited "$manifest"
	done
	perfvar report --json run >report.json
	holds '.findings == []'
	# All wait for one slow rank, however many there are.
	invent rank 1 200 16
	holds '.findings[0].run_share | near(1 / 3; 0.1)'
}

@test "advice is limited to what the machine and the account can do" {
	invent spike 1 100
	advice() {
		jq ".end.can = {$1} | .rows.events = []" run/run.json >edited && mv edited run/run.json
		perfvar report --json run | jq -er '.findings[0].advice'
	}
	[[ $(advice 'count_hardware: true') = *cycles* ]]
	[[ $(advice 'count_hardware: false') = 'Run the program again.'* ]]

	record -e task-clock,cycles -- troubled quiet 1 1
	holds "(.totals.counters | has(\"cycles\")) == $(jq .end.can.count_hardware run/run.json)"
}

# bats test_tags=plain
@test "perfvar owns up to its own preemption" {
	# The metric is at the end of a long file, since on a fast machine a usual sample slows no call enough.
	seq 50000 >numbers
	taskset -c 0 perfvar run -o run -i 4 --metric numbers+r=49999 -- troubled quiet 1 3000
	perfvar report --json run >report.json
	timed holds '.sources.noise == "proc" or (.findings[0] | .by_perfvar and (.summary | contains("by perfvar itself")))'
}

@test "the manual names every cause and pattern" {
	sed -n '/^const char \*\(cause\|pattern\)_name/,/^}/p' "$top/lib/analysis/explain/explain.c" >names
	sed -n '/noise_names.*= {/,/};/p' "$top/lib/runfile/noise.c" >>names
	grep -oE '"[a-z_]+"' names | tr -d '"' >words
	[ "$(wc -l <words)" -ge 22 ]
	while read -r word; do
		grep -F "\`\`$word\`\`" "$top/Documentation/explaining.rst"
	done <words
}
