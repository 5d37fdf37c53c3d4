#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The commands that stand in for scorsa's. Expected values are worked out by hand.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers
load ../sim

schedule() {
	scorsa-sched -c config.ini -l layout.csv -w jobs.json
}

@test "nodes go back to their pools, are reused, and are broken up when needed" {
	make_config 10 time=5 reuse=yes
	make_jobs '0 10 2 up' '0 10 3 out' '15 10 2 up' '25 10 7 no'
	run -0 schedule
	[ -z "$output" ]
	gives schedule.json '[.[] | [.start, .end, .nodes, .reused]]' \
		'[[0,20,[[0,1]],false],[0,10,[[2],[3],[4]],true],[20,30,[[0,1]],true],[30,50,[[5],[6],[7],[2],[3],[4],[0]],false]]'
	gives stats.json '[length, (.[0] | keys), .[0].reuse, .[9].time]' \
		'[10,["backscale","dist","frag","reuse","time"],0.375,90]'
	# Job 2 spans the racks where 10 would do. Job 4 has 0, 2 and 3 of the first rack.
	gives stats.json '[.[0].dist, (.[3].frag * 48 * 1e9 | round / 1e9)]' '[0.495,7]'
}

@test "backscaling is exact, and only scorsa-sched shrinks a rigid job" {
	make_config 120 backscale=yes range='[0, 3]' length=9000
	make_jobs '0 1080 11 no'
	schedule
	gives schedule.json '.["1"] | [.end, .backscaled]' '[3960,true]'
	simulate -c config.ini -l layout.csv -w jobs.json
	holds '.jobs == 0 and .left_out.too_large == 1'
}

@test "steps of a tenth do not drift, and an empty job frees its sockets" {
	make_config 0.1 length=2
	make_jobs '0 0.3 8' '0 0 8' '1.1 0.1 8'
	schedule
	gives schedule.json '[.[] | [.start, .end]]' '[[0,0.3],[0.3,0.3],[1.1,1.2]]'
	gives stats.json length 20
	make_config 0.5 digits=0
	run -1 schedule
	says 'config.ini: line 3: period = 0.5: it cannot be written with digits = 0'
}

@test "a job that is too large or too late is named, and blocks nothing" {
	make_config 10
	make_jobs '0 10 9' '0 10 8' '100 10 1'
	run -0 schedule
	says '1 of 3 jobs rejected: larger than any family: 1'
	says '1 of 3 jobs not started before the end of the simulation: 3'
	gives schedule.json keys '["2"]'
}

@test "bad input names file, line and cause, and leaves the earlier results" {
	make_config 10
	make_jobs '0 10 1' '0 10 2'
	schedule
	mkdir good && cp ./*.* good
	while IFS='|' read -r file edit message; do
		sed -i "$edit" "$file"
		run -1 schedule
		says "$message"
		cp "good/$file" .
		diff -r -x good . good
	done <<-'EOF'
		jobs.json|s/"tasks": 2/"tasks": 0/|jobs.json: line 2: job 2 of the list needs "tasks"
		jobs.json|2s/"no"/"sideways"/|jobs.json: line 2: job 2 of the list needs "scale"
		jobs.json|s/"id": "2"/"id": "1"/|jobs.json: line 2: the id 1 is used twice, first in line 1
		jobs.json|2s/"arrival": 0/"arrival": -10/|jobs.json: line 2: job 2 arrives before time zero
		jobs.json|2s/}]//|jobs.json: line 3: this is not JSON
		layout.csv|s/07/06/|layout.csv: line 1:
		layout.csv|s/07/seven/|layout.csv: line 1:
		config.ini|s/0, 8/0, 9/|config.ini: line 13: the range [0, 9] has socket 8
		config.ini|/period/d|config.ini: [simulator] lacks the key period
		config.ini|s/reuse = no/reuse = maybe/|config.ini: line 7: reuse = maybe: give true or false
		config.ini|s/length = 100/length = 1e9/|over 50000000 steps
	EOF
}

@test "files from Windows give the same schedule" {
	make_config 10
	make_jobs '0 10 3' '5 10 6'
	schedule
	mv schedule.json expected
	for file in config.ini layout.csv jobs.json; do
		sed 's/$/\r/' "$file" | iconv -t UTF-16 >converted && mv converted "$file"
	done
	schedule
	cmp schedule.json expected
}

@test "layouts are generated and measured, also uneven ones" {
	run -0 gen-layout -n 8 -r 2 -d 2 -s 2
	[ "$output" = $'00+01,|,04+05\n-----,|,-----\n02+03,|,06+07' ]
	run -2 gen-layout -n 10 -r 2 -d 2 -s 1
	says 'multiple of 4'

	printf '3-4, 5, |, 9\n--\n7,-1\n' >layout.csv
	run -0 test-distance -l layout.csv
	[ "${lines[0]}" = '- 3 4 5 7 9' ]
	[ "${lines[1]}" = '3 0 1 10 100 1000 ' ]
}

@test "swf2workload keeps the jobs that ran, counts the rest, and repeats itself" {
	make_trace 8 '100 50 2 60' '110 0 2 60' '120 70 4 -1'
	run -0 --separate-stderr swf2workload <trace.swf
	says 'dropped 1 with no run time'
	[ "$output" = "$(gzip <trace.swf | perfvar sim convert)" ]
	echo "$output" >jobs.json
	gives jobs.json 'map([.id, .arrival, .time, .tasks, .mem, .scale, .requested_time])' \
		'[["1",0,50,2,4,"no",60],["3",20,70,4,8,"both",null]]'
}

@test "the samples run and are plotted" {
	cp "$top"/sim/samples/* .
	scorsa-sched -c config.ini -l layout.csv -w workload.json
	gives schedule.json '[length, (map(.family) | unique)]' '[80,["new","old"]]'
	run -0 scorsa-plot -c config.ini -w workload.json -s schedule.json -t stats.json
	[ -z "$output" ]
	[ "$(head -c 4 plot.pdf)" = %PDF ]

	make_jobs '0 1 1'
	run -1 scorsa-plot -c config.ini -w jobs.json -s schedule.json -t stats.json
	says 'schedule.json: line 3: job 2 is not in jobs.json'
}
