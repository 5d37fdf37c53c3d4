#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# A program that works alone works the same under perfvar, and what is lost is owned up to.
# shellcheck disable=SC2016,SC2154 # inner shells and jq expand; bats sets stderr

load ../helpers

EVENTS=task-clock,page-faults,minor-faults,major-faults

need_perf() {
	record -- true
	jq -e '.sources.noise != "proc"' report.json >/dev/null || skip 'perf refuses this user'
}

# loses CALLS REASON COMMAND...: the command succeeds, and both perfvar run and the report own up.
loses() {
	rm -rf run
	run -0 --separate-stderr perfvar run -o run -- "${@:3}"
	[[ $stderr = *"$1 calls were not recorded"*"$2"* && $stderr = *fix:* ]]
	perfvar report --json run >report.json
	holds "(.complete | not) and .lost_calls == $1 and (why(\"regions of some threads\") | contains(\"$2\"))"
}

first_cpu() {
	awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status
}

# run_paced CALL_NS CALLS_PER_THREAD: for 3 s. The file "under" gets the preemptions in a second.
run_paced() {
	taskset -c "$(first_cpu)" perfvar run -o run -- demanding paced 3 "$@" >under
	perfvar report --json run >report.json
	holds 'region("paced") | .recorded == .count and .count > 100'
}

# bats test_tags=plain
@test "on a shared CPU, perfvar preempts a program at most 15 times a second" {
	alone=$(taskset -c "$(first_cpu)" demanding paced 1 1000 0)
	run_paced 1000 0
	timed is "$(cat under) - $alone <= 15"
}

# Reading a CPU clock lets the scheduler end perfvar's time slice, which splits a sample in two.
# bats test_tags=plain
@test "while it samples, perfvar does not read its CPU clock" {
	strace -o calls perfvar run -o run -i 10 -- demanding paced 1 100000 0
	# The one reading is for run.json, at the end.
	[ "$(sed -n '/^epoll_p\?wait/,$p' calls | grep -cE 'CPUTIME|getrusage')" -eq 1 ]
}

# The kernel frees the ended threads in ksoftirqd, which preempts the program from 2 to 80 times a
# second with or without perfvar. So this counts the preemptions that have perfvar as their culprit.
# bats test_tags=plain
@test "a program that keeps starting threads wakes perfvar only for the first few" {
	run_paced 100000 20
	count=$(awk -F, -v pid="$(jq .recorder_pid run/run.json)" '$6 == "task" && $11 == pid' run/delays.csv | wc -l)
	timed is "$count >= 10 && $count <= 3 * 35"
}

# bats test_tags=plain
@test "a thread with one call takes little memory and time, however many regions there are" {
	record -- demanding crowd 256 4000 0 >costs
	read -r kb us _ <costs
	((kb <= 256))
	holds 'region("work").recorded == 256'
	timed is "$us <= 300"
}

@test "4000 threads keep every call under a hard limit of 1024 descriptors" {
	ulimit -n 1024
	demanding crowd 1 0 0 >alone
	record -- demanding crowd 4000 0 1 >under
	holds '.complete and region("work").recorded == 4000'
	[ "$(cut -d' ' -f3 alone)" -eq "$(cut -d' ' -f3 under)" ]
}

@test "more processes than perfvar has descriptors keep every call" {
	ulimit -n 64
	record -- bash -c 'for _ in $(seq 100); do instrumented calls 2 400000 & done; wait'
	holds '.complete and region("call").recorded == 200'
}

# bats test_tags=plain
@test "so do processes whose connections use up those descriptors before they send their rings" {
	ulimit -n 64
	record -- strace -f -o /dev/null -e trace=sendmsg -e inject=sendmsg:delay_enter=700000 \
		bash -c 'for _ in $(seq 60); do instrumented calls 2 0 & done; wait'
	holds '.complete and region("call").recorded == 120'
}

# bats test_tags=plain
@test "a ring grows, a stack gets deep and names are added, with no fault in any call" {
	need_perf
	record --every 1 -- demanding growing 400000
	holds 'region("inner").count == 400000 and region("name 999").count == 1'
	holds '[.regions[] | select(.name != "warm-up").noise.page_fault.count] | add == 0'
	record --every 3 --region-events page-faults -- demanding growing 30000
	holds 'region("outer") | .noise.page_fault.count == 0'

	# Key 49 is the time that was taken out.
	dump_rows <run/regions.bin | awk '$1 == "outer" { for (i = 8; i < NF; i += 3) if ($i == 49) print $5 - $4 - $(i + 1) }' >ns
	holds "region(\"outer\").sum_ns == $(cat ns)"
}

@test "the rings of a program are let go when it executes another" {
	record -i 20 -- demanding executes 50 sh -c 'for _ in $(seq 200); do
		grep -q perfvar-ring /proc/$PPID/maps || exit 0; sleep 0.05; done; exit 1'
	holds '.complete and region("image").recorded == 51'
}

@test "counters of regions take no descriptor below the soft limit if the hard one leaves room" {
	need_perf
	ulimit -Sn 1024 && ulimit -Hn 4096
	demanding crowd 1 0 0 >alone
	record --region-events "$EVENTS" -- demanding crowd 256 0 1 >under
	[ "$(cut -d' ' -f3 alone)" -eq "$(cut -d' ' -f3 under)" ]
	holds 'region("work").counted_calls == 256 and why("counters of some calls") == ""'
}

@test "with no such room they take a sixteenth, and the threads left out are counted" {
	need_perf
	ulimit -n 1024
	demanding crowd 1 0 0 >alone
	record --region-events "$EVENTS" -- demanding crowd 256 0 0 >under 2>errors
	[ "$(cut -d' ' -f3 under)" -eq "$(($(cut -d' ' -f3 alone) - 64))" ]
	grep 'counters of some calls: in 240 threads, .*ulimit -Sn' errors
	holds 'region("work") | .recorded == 256 and .counted_calls == 16'
	run -0 perfvar report run
	says 'The counts of work cover 16 of its 256 calls'
}

@test "a file that takes a counter's number is neither read nor closed" {
	need_perf
	for limits in '256 256' '256 1024'; do
		(ulimit -Sn "${limits% *}" && ulimit -Hn "${limits#* }" &&
			record --region-events "$EVENTS" -- demanding reuses)
		holds 'region("work") | .recorded == 4 and .counted_calls == 1'
		holds 'why("counters of some calls") | contains("in 1 thread, the program closed")'
	done
}

# bats test_tags=plain
@test "a program without a free descriptor has its calls counted, or kept if it made one before" {
	ulimit -Sn 256
	loses 6 'no two free descriptors' demanding exhausted 0
	record -- demanding exhausted 1
	holds '.complete and region("work").recorded == 6'
}

@test "under a limit on file size, rings are small, or the calls are counted" {
	loses 5 'ulimit -f' bash -c 'ulimit -f 100; instrumented calls 5 0'
	record -- bash -c 'ulimit -f 4000; instrumented calls 5 0'
	holds '.complete and region("call").recorded == 5'
}

# bats test_tags=plain
@test "under a limit on address space, rings leave the program nine tenths of it" {
	record -- bash -c 'ulimit -v 2097152; demanding spacious 32 1850'
	holds '.complete and region("work").recorded == 32'
	run -0 perfvar run -o small -- bash -c 'ulimit -v 262144; demanding spacious 32 220'
	says 'raise ulimit -v'
	perfvar report --json small >report.json
	holds '(.complete | not) and .lost_calls > 0 and .lost_calls + region("work").recorded == 32'
}

# bats test_tags=plain
@test "a program that locks its future memory does not get a whole ring locked" {
	demanding locked || skip 'this user may not lock memory'
	record -- demanding locked >kb
	holds 'region("work").recorded == 1'
	[ "$(cat kb)" -lt 1000 ]
}

@test "calls in another network namespace are counted, and with another IPC namespace kept" {
	loses 20 'another network namespace' unshare -rn instrumented calls 20 0
	record -i 60000 --ring-rows 1024 -- unshare -ri instrumented calls 4000 100
	holds '.complete and region("call").count == 4000'
	timed holds 'region("call").recorded > 2048'
	record -i 10 -- unshare -rni instrumented calls 20 10000
	holds '.regions == [] and (.complete | not) and why("any regions in another network namespace") != ""'
}

@test "a program whose environment is cleared is named, however short it is or where it hides" {
	local program

	for program in "$(command -v instrumented)" "$(command -v instrumented_static)"; do
		printf '#!/bin/sh\ninstrumented calls 1 0\nenv -i %s calls 30 10000\n' "$program" >script
		chmod +x script
		for command in "env -i $program calls 1 0" ./script; do
			run -0 record -i 20 -- sh -c "$command"
			says "$(basename "$program") links libperfvar, but ran without PERFVAR_RECORDER"
			holds '.complete | not'
		done
	done
	run -0 record -i 20 -- env -i sleep 0.1
	[ -z "$output" ]
	holds .complete
}

@test "a program that links the library and makes no call is told apart from one without it" {
	run -0 record -- instrumented names
	[ -z "$output" ]
	holds '.complete and (why("regions") | contains("never called perfvar_begin"))'
	record -- env LC_ALL=C ls -l "$(command -v instrumented)"
	holds '.complete and why("regions") == "" and why("regions of some programs") == ""'
}

@test "a run is not complete if a process with regions outlives the command" {
	run -0 record -- sh -c 'instrumented calls 100 100000 >/dev/null 2>&1 3>&- & echo $! >pid
		until grep -q perfvar-ring /proc/$!/maps; do sleep 0.05; done; sleep 0.2'
	kill "$(cat pid)"
	says 'later calls'
	holds '.complete | not'
}

@test "perfvar run tells of dropped rows, and compare of a run that lost calls" {
	run -0 perfvar run -o dropped --no-noise --ring-rows 100 -- instrumented stall 5000
	says 'the rows of 4875 calls were dropped'
	perfvar run -o whole -- instrumented calls 5 0
	perfvar run -o lossy -- bash -c 'instrumented calls 5 0; ulimit -f 100; instrumented calls 7 0'
	run -4 perfvar compare whole lossy --fail-above 10000%
	says 'lossy lacks regions of some threads: 7 calls were not recorded'
}

# bats test_tags=plain
@test "a program runs under a tracer, which makes every system call a switch" {
	timeout 60 perfvar run -o run -- strace -f -o /dev/null instrumented calls 2000 1
	perfvar report --json run >report.json
	holds 'region("call").recorded == 2000'
}

@test "a stall of perfvar at the command's end is not the command's time" {
	for interval in 100 60000; do
		record -i "$interval" -- sh -c 'recorder=$PPID; sleep 0.2; kill -STOP $recorder
			setsid -f sh -c "sleep 1.5; kill -CONT $recorder" >/dev/null 2>&1 3>&-; sleep 0.1'
		holds '.elapsed_ns > 3e8'
		# Where perf refuses this user, perfvar can only say that it was stopped.
		timed holds '.elapsed_ns < 1e9 or (.sources.counters != "perf" and (.complete | not))'
	done
}
