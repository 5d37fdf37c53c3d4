#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Culprits and periods in simulated runs of steps, whose truth is known exactly.
# shellcheck disable=SC2016,SC2154 # jq expands; helpers sets top

load ../helpers

invent() {
	rm -rf run
	"$top/selftests/culprits/invent_steps.py" run "$@"
	perfvar report --json run >report.json
}

periods_are() {
	holds "[.findings[] | select(.period_calls) | [.period_calls, .culprits[0].name, .culprits[0].certain]] | sort == $1"
}

@test "two periods are found at once, each with its function, whatever their phases" {
	seed=0
	for pair in '20 50' '7 31' '10 100' '3 40' '25 60' '13 17'; do
		for phase in '' --in-phase; do
			# shellcheck disable=SC2086 # split on purpose
			invent --seed $((++seed)) --steps 6000 --stalls 0.003 $phase --periods $pair
			periods_are "[[${pair% *}, \"first\", true], [${pair#* }, \"second\", true]]"
		done
	done
}

@test "a period's cost and lengths are those that were planted, also beside a rival" {
	invent --periods 20 --rival cron
	holds '.findings | map(.culprits[0] | [.kind, .name, .pid]) | sort == [["function", "first", null], ["task", "cron", 9]]'
	holds '.findings[] | select(.period_calls) | (.calls | near(150; 0.02)) and (.slow_ns | near(5e6; 0.02))
		and (.run_share | near(0.2 / 1.367; 0.05)) and .culprits[0].share > 0.9'
	run -0 perfvar report run
	[[ ${output//$'\n     '/ } =~ Every\ 20th\ step\ takes\ [45]\.[0-9]+\ ms\ instead\ of\ 1\.0[0-9]\ ms,\ which\ costs\ 1[45]%\ of\ the\ run ]]
	[[ ${output//$'\n     '/ } =~ [0-9]+\ steps\ lost\ [45]\.[0-9]+\ ms\ each\ to\ the\ task\ cron\ \(pid\ 9\)\ on\ CPU\ 0 ]]
}

@test "a period is found among many calls that are a little slow" {
	for seed in 1 2 3; do
		invent --seed $seed --periods 20 --jitter 0.3
		holds '.findings | any(.period_calls == 20 and (.calls | near(150; 0.05)) and .culprits[0].name == "first")'
	done
}

@test "a period is found in a run so long that only some of its slow calls are sampled" {
	invent --steps 400000 --periods 5
	periods_are '[[5, "first", true]]'
}

@test "slow steps at random have no period, and steady ones no finding" {
	for seed in $(seq 12); do
		invent --seed "$seed" --steps $((250 * seed)) --stalls "0.$((seed % 3))5"
		holds '.findings | all(.period_calls == null and .culprits == [])'
		invent --seed "$seed" --steps $((50 * seed))
		holds '.findings == [] and .step.function == "advance"'
	done
}

@test "a noisy stretch has no period, and does not hide one" {
	seed=100
	for jitter in 0.4 0.55 0.7; do
		for steps in 1000 1200 1500; do
			invent --seed $((++seed)) --jitter $jitter --jitter-steps $steps
			periods_are '[]'
			invent --seed $seed --jitter $jitter --jitter-steps $steps --periods 20
			periods_are '[[20, "first", true]]'
		done
	done
}

@test "the time slices within a rival's bursts are not its period" {
	invent --rival cron --burst 200
	holds '.findings[0] | .culprits[0].name == "cron" and (.period_ns | near(10e6; 0.02))'
	invent --rival cron --burst 40
	holds '.findings[0] | .culprits[0].name == "cron" and .period_ns == null'
}

@test "steal time is named if it matches the loss, but never as certain" {
	invent --stalls 0.04 --stolen 1
	holds '.findings[0].culprits | map([.kind, .cpu, .certain]) == [["hypervisor", 0, false]] and .[0].share > 0.9'
	for multiple in 0.2 10; do
		invent --stalls 0.04 --stolen $multiple
		holds '.findings | all(.culprits == [])'
	done
}

@test "no function is blamed if all of them are slower alike" {
	for seed in 1 2 3 4 5; do
		invent --slowed 0.07 --seed $seed
		holds '.findings | all(.culprits == [] and (.evidence | contains("No function stands out")))'
	done
}

@test "the slowest calls come with their number, time, place, cause and culprit" {
	invent --rival cron --periods 20 --in-phase
	holds '.slowest_calls | length == 10 and map(.ns) == (map(.ns) | sort | reverse)'
	holds '.slowest_calls[0] | .number % 20 == 1 and .cause == "preempted" and .culprit.name == "cron" and .tid == 7 and .cpu == 0'
	IFS=, read -r begin end _ < <(sed -n "$(jq '.slowest_calls[0].number + 1' report.json)p" run/steps.csv)
	holds ".slowest_calls[0] | .begin_ns == $begin - 1e9 and .ns == $end - $begin"
}

@test "the folded export has every sample once, and the rare function only among the slow ones" {
	invent --periods 20
	perfvar export --format folded run >both
	[ "$(awk '{ sum += $NF } END { print sum + 1 }' both)" -eq "$(wc -l <run/stacks.csv)" ]
	grep -E '^slow;main;advance;first [0-9]+$' both
	grep -E '^typical;main;advance;forces [0-9]+$' both
	run -1 grep '^typical.*first' both

	perfvar export --format folded -o stacks run
	diff <(sed -n 's/^slow;//p' both) stacks/slow.folded
	diff <(sed -n 's/^typical;//p' both) stacks/typical.folded
	run -1 perfvar export --format folded "$BATS_TEST_DIRNAME/format-1"
	says 'has no call stacks; record with perfvar explain'
}

@test "Perfetto's timeline has each delay and each slow call under its culprit's name" {
	invent --periods 20 --rival cron
	perfvar export --format perfetto run >report.json
	holds "[.traceEvents[] | select(.cat == \"culprit\" and .name == \"cron\" and .dur == 5000)] | length == $(grep -c cron run/delays.csv)"
	holds '[.traceEvents[] | select(.cat == "culprit" and .name == "first" and .args.kind == "function")] | length > 135 and length <= 150'
}

@test "a culprit's name stays text" {
	invent --rival "'=<b>\$(x)"$'\e[2J'
	holds '.findings[0].culprits[0].name == "=<b>$(x)\\x1b[2J"'
	perfvar report --html page.html run
	grep -qF '=&#60;b&#62;$(x)' page.html
	run -1 grep -F '=<b>' page.html
}

@test "a damaged row of the new files is told of, and the rest is used" {
	for file in delays steps stacks; do
		invent --periods 20 --rival cron
		sed -i '5s/^[0-9]*/x/' "run/$file.csv"
		run -0 --separate-stderr perfvar report --json run
		says "run/$file.csv is damaged: line 5"
		echo "$output" >report.json
		holds '.complete == false and (.findings | length) == 2'
	done
	invent --periods 20
	sed -i 3d run/frames.csv
	run -0 perfvar report run
	says 'sort the rows by frame'
}

@test "a folder of the first release has findings without culprits" {
	perfvar report --json "$BATS_TEST_DIRNAME/pinned/tacvar" >report.json
	holds '.step == null and (.findings | all(.culprits == [] and .period_calls == null))'
}

@test "a function in which a thread spins for its partner is not a certain culprit" {
	invent --partner --rival cron --stalls 0.03
	holds '[.findings[].culprits[] | [.name, .certain]] | index([["cron", true]]) and index([["second", false]])'
	invent --partner --stalls 0.03
	holds '.findings[0].culprits[0] | .name == "second" and .certain'
}
