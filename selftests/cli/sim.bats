#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar sim run and plot. Expected values are worked out by hand.
# shellcheck disable=SC2016 # jq expands

load ../helpers
load ../sim

@test "each policy backfills as it is defined" {
	make_trace 10 '0 100 6 100' '1 100 8 100' '2 100 9 100' '3 300 2 300' '4 90 4 90' '5 50 4 50'
	simulate -w trace.swf --policy all
	gives out/fcfs/schedule.json '[.[].start]' '[0,100,200,300,300,300]'
	gives out/easy/schedule.json 'map_values(.start)' '{"1":0,"4":3,"2":100,"5":200,"6":200,"3":303}'
	gives out/conservative/schedule.json 'map_values(.start)' '{"1":0,"5":4,"2":100,"3":200,"4":300,"6":300}'
	holds '.policies[0] | .jobs == 6 and .makespan_s == 600 and (.mean_wait_s | near(1185 / 6; 1e-9))
		and (.utilization | near(3460 / 6000; 1e-9))
		and (.mean_bounded_slowdown | near((1 + 1.99 + 2.98 + 1.99 + 386 / 90 + 6.9) / 6; 1e-9))'

	make_trace 10 '0 100 6 100' '0 10 4 10' '1 100 10 100' '2 80 4 80' '3 50 4 50'
	simulate -w trace.swf --policy easy,easy-sjf
	gives out/easy/schedule.json '[.["4", "5"].start]' '[10,200]'
	gives out/easy-sjf/schedule.json '[.["4", "5"].start]' '[200,10]'
	run -0 perfvar sim run -w trace.swf --policy easy,easy-sjf
	[[ $output =~ policy\ +easy\ +easy-sjf ]]
}

@test "a trace is cleaned, and what is dropped is counted" {
	make_trace 8 '0 50 2 20' '0 0 2 20' '0 5 9 20' '0 5 -1 20' '0 5 1 -1' '-1 5 1 20'
	gzip trace.swf
	simulate -w trace.swf.gz
	holds '.jobs == 1 and .makespan_s == 20 and .cut_to_request == 1 and (.dropped | add) == 5
		and (.dropped | .no_run_time * .too_large * .no_size * .no_requested_time * .no_submit_time) == 1'

	make_trace 8 '0 50 2 -1'
	run -0 perfvar sim run -w trace.swf
	says 'no requested times, so its run times stand in'
	sed -i 1d trace.swf
	run -1 perfvar sim run -w trace.swf
	says 'give --sockets N'
}

@test "sacct's output is read, less its steps and unfinished jobs" {
	cat >jobs.txt <<-'EOF'
		JobID|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|State
		7|2026-02-28T23:59:00|2026-02-28T23:59:00|2026-03-02T00:59:00|1-01:00:00|2-00:00:00|4|COMPLETED
		7.batch|2026-02-28T23:59:00|2026-02-28T23:59:00|2026-03-02T00:59:00|1-01:00:00||4|COMPLETED
		8_1|2026-03-01T00:00:00|2026-03-02T00:59:00|2026-03-02T01:00:00|00:01:00|UNLIMITED|4|CANCELLED by 5
		9|2026-03-01T00:00:00|Unknown|Unknown|00:00:00|01:00:00|2|PENDING
	EOF
	simulate -w jobs.txt
	holds '.jobs == 2 and .sockets == 4 and (.dropped | add) == 1'
	gives out/schedule.json 'map_values([.start, .end])' '{"7":[0,90000],"8_1":[90000,90060]}'
	# Blanks around a cell are ignored, whether its line has quotes or not.
	for edit in 's/|/ \t| /g' 's/|/ \t /g' 's/|/ \t; /g; s/COMPLETED/"&"/'; do
		simulate -w <(sed "$edit" jobs.txt)
		gives out/schedule.json 'map_values(.end)' '{"7":90000,"8_1":90060}'
	done
	run -1 perfvar sim run -w <(sed -n '1p; s/^7|/7.0|/p' jobs.txt)
	says "has no jobs, since an id such as 7.0 is a step's"
	run -1 perfvar sim run -w <(head -n 1 jobs.txt)
	says 'has no jobs below its header'
}

@test "a configuration may have comments after its values" {
	make_config '7 # seconds' 'length=100 ; the same'
	make_jobs '1 7 1'
	simulate -c config.ini -w jobs.json
	gives out/schedule.json '.["1"] | [.start, .end] | map(. + 0)' '[7,14]'
}

@test "jobs.csv has Batsim's columns and every job's fate, with ids as text" {
	make_jobs '0 10 3' '2 10 9'
	sed -i 's/"id": "1"/"id": "=1,2"/' jobs.json
	simulate -w jobs.json --sockets 8
	diff out/jobs.csv - <<-'EOF'
		job_id,workload_name,profile,submission_time,requested_number_of_resources,requested_time,success,final_state,starting_time,execution_time,finish_time,waiting_time,turnaround_time,stretch,allocated_resources,consumed_energy,metadata
		"'=1,2",jobs.json,,0.0,3,-1.0,1,COMPLETED_SUCCESSFULLY,0.0,10.0,10.0,0.0,10.0,1.0,0-2,4800.0,
		2,jobs.json,,2.0,9,-1.0,0,REJECTED,,,,,,,,,too_large
	EOF
	run -1 perfvar sim run -w jobs.json --sockets 9 -o out
	says 'out already holds summary.json'
	gives out/summary.json .jobs 1
}

@test "topology keeps a job in one rack, and packing fills sockets" {
	make_config 0
	make_jobs '0 10 2' '0 10 4'
	simulate -w jobs.json -l layout.csv
	holds '.mean_spread == 0.25'
	simulate -w jobs.json -l layout.csv --placement topology
	gives out/schedule.json '.["2"].nodes | flatten' '[4,5,6,7]'
	holds '.mean_spread == 0'

	make_jobs '0 10 9' '0 10 1'
	sed -i '2s/"tasks"/"mem": 4097, &/' jobs.json
	simulate -w jobs.json -c config.ini --pack
	gives out/schedule.json '[.[].nodes | length]' '[3,5]'
}

@test "under a cap a job starts slower, waits or is rejected, and the cost is told" {
	make_trace 8 '0 100 2 100' '0 100 2 100' '0 100 2 100' '0 100 8 100'
	simulate -w trace.swf --busy-power 100 --idle-power 10 --memory-bound 50% --power-cap 350
	# 90 W are left for job 2: two sockets at 1.5 GHz draw 2 * (30 + 60 * 0.5 * 0.49).
	gives out/schedule.json '[.[] | [.start, .end]]' '[[0,100],[0,150],[100,200]]'
	holds '.slowed_jobs == 1 and .left_out.over_power_cap == 1 and .peak_power_w == 349.4
		and (.energy_j | near(80 * 200 + 180 * 200 + 89.4 * 150; 1e-9))
		and .without_power_control.peak_power_w == 800'
	run -0 perfvar sim run -w trace.swf --power-cap 900 --governor budget --set slowdown=10
	says 'change from governor and cap'
	[[ $output =~ under\ budget:\ 1\.(09|10) ]]
	run -1 perfvar sim run -w trace.swf --power-cap 300
	says 'draw 320 W when idle'
}

@test "jobs take their profile by name or by a seeded draw" {
	perfvar run -o short -- instrumented calls 200 1000
	perfvar run -o plain -- true
	make_jobs '0 1 4 no plain' '0 1 4 no 5' '0 1 4 no short'
	simulate -w jobs.json --sockets 12 --profile short/ --profile plain --profile 5=plain
	holds '[.profiles[] | [.name, .jobs, .steps]] == [["short", 1, 200], ["plain", 1, 0], ["5", 1, 0]]'
	holds '.makespan_s > 1 and .without_variability.makespan_s == 1 and (.intervals.makespan_s | .[0] < .[1])'
	gives out/schedule.json '[.["1", "2"].end]' '[1,1]'
	run -1 perfvar sim run -w jobs.json --sockets 12 --profile short
	says "jobs.json: line 1: job 1 has the profile 'plain', which is not given"
	run -1 perfvar sim run -w jobs.json --sockets 12 --profile short --step nothing
	says "short has no region 'nothing'"

	mapfile -t jobs < <(seq -f '%g 1 4 1' 200)
	make_trace 8 "${jobs[@]}"
	for seed in 1 2 1; do
		perfvar sim run -w trace.swf --profile short --profile plain --seed "$seed" --json | tee report.json | cksum
		holds '.profiles | all(.jobs > 70)' >&2
	done >sums
	[ "$(sort -u sums | wc -l)" -eq 2 ]
}

@test "one rank's steps predict what two ranks lose at their barriers" {
	private_mpirun -n 1 perfvar run -o one -- sleeping_ranks
	private_mpirun -n 2 perfvar run -o two -- sleeping_ranks
	measured=$(perfvar report --json two | jq '.regions[0].ranks.imbalance + 1')
	make_trace 2 '0 2 2 2'
	simulate -w trace.swf --profile one
	timed holds ".profiles[0].scaling[0] | .tasks == 2 and (.slowdown | near($measured; 0.06)) and .slowdown > 1.15
		and .interval[0] < .slowdown and .slowdown < .interval[1] and (.lower_bound | not)"
	timed holds "(.makespan_s | near(2 * $measured; 0.08)) and .profiles[0].scaling[-1].lower_bound"
}

@test "a plot shows which sockets were held, in each format" {
	make_trace 2 '0 10 1 10' '0 10 2 10'
	simulate -w trace.swf
	perfvar sim plot out
	[ "$(head -c 4 out/plot.png | tail -c 3)$(head -c 4 out/plot.pdf)" = PNG%PDF ]
	grep -q 'power (kW)' out/plot.svg
	# Socket 1 is free for the first half, which is a quarter of the picture.
	[ "$(od -An -v -tx1 -w3 out/plot-data/plot.rgb | grep -c 'ff ff ff')" -eq $((1200 * 512 / 4)) ]

	perfvar sim plot out -o "it's \`x\`.svg" --from 10
	[ "$(od -An -v -tx1 -w3 it*-data/plot.rgb | sort -u | wc -l)" -eq 1 ]
	run -1 perfvar sim plot .
	says 'is not a folder of perfvar sim run'
}

@test "a plot reads quoted cells and very long rows, and names a damaged one" {
	make_trace 2 '0 10 1 10' '0 10 2 10'
	mv trace.swf 'a, "b".swf'
	simulate -w 'a, "b".swf'
	perfvar sim plot out -o quoted.svg
	[ "$(od -An -v -tx1 -w3 quoted-data/plot.rgb | grep -c 'ff ff ff')" -eq $((1200 * 512 / 4)) ]

	sed -i "2s/\$/$(printf '%070000d' 0)/" out/jobs.csv
	perfvar sim plot out -o long.svg
	cmp quoted-data/plot.rgb long-data/plot.rgb

	sed -i '3s/,0-1,.*//' out/jobs.csv
	run -1 perfvar sim plot out
	says 'out/jobs.csv: line 3 has 14 cells where the header has 17'
	sed -i '1s/finish_time/end/' out/jobs.csv
	run -1 perfvar sim plot out
	says 'out/jobs.csv: its header has no finish_time column'
}
