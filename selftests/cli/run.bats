#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run as a stand-in for its command.
# shellcheck disable=SC2016,SC2154 # inner shells expand; bats sets stderr

load ../helpers

@test "streams and exit status pass through" {
	run -7 --separate-stderr perfvar run -o run -- sh -c 'cat; echo to-stderr >&2; exit 7' <<<to-stdin
	[ "$output" = to-stdin ]
	[ "$stderr" = to-stderr ]
	perfvar report --json run >report.json
	holds '.exit_status == 7 and .signal == null and .complete'
}

@test "the command inherits descriptors, limits and signal settings unchanged" {
	local probe='ls /proc/$$/fd; ulimit -n; grep -E "^Sig(Blk|Ign)" /proc/self/status'

	ulimit -Sn 256
	env --ignore-signal=CHLD,USR2 --block-signal=USR1 bash -c "$probe" >direct <&-
	env --ignore-signal=CHLD,USR2 --block-signal=USR1 perfvar run -o run -- bash -c "$probe" >recorded <&-
	diff direct recorded
}

@test "a closed standard error does not spoil the folder" {
	perfvar run -o run -e task-clock,node-loads -- true 2>&-
	perfvar report --json run >report.json
	holds .complete
}

@test "death by a signal is passed on as death by that signal" {
	run perl -e 'system @ARGV; print $? & 127' perfvar run -o run -- sh -c 'kill -TERM $$'
	[ "$output" = 15 ]
	perfvar report --json run >report.json
	holds '.exit_status == 143 and .signal == 15'
}

@test "signals sent to perfvar reach the command" {
	perfvar run -o run -- plain signals >log 3>&- &
	wait_for ready log
	kill -USR1 $!
	wait_for USR1 log
	kill -HUP $!
	wait_for HUP log
	kill -TERM $!
	wait $!
	[ "$(grep -c got log)" -eq 3 ]
}

# shellcheck disable=SC2094 # the typist watches the screen
@test "Ctrl-C reaches the command once, and the run is kept" {
	{
		wait_for ready log
		read -r _ command recorder < <(tr -d '\r' <log)
		# Stopped, so that a second SIGINT could not merge with the first.
		kill -STOP "$recorder"
		printf '\003'
		wait_for INT log
		kill -CONT "$recorder"
		sleep 0.3
		kill -TERM "$command"
	} | SHELL=/bin/sh script -qfc 'trap : INT; perfvar run -o run -- plain signals; true' /dev/null >log
	[ "$(grep -c 'got INT' log)" -eq 1 ]
	perfvar report --json run >report.json
	holds '.exit_status == 0 and .complete'
}

@test "a job can be stopped and continued through perfvar" {
	# A group of its own, since the kernel ignores SIGTSTP in an orphaned one.
	set -m
	perfvar run -o run -- plain signals >log 3>&- &
	set +m
	wait_for ready log
	read -r _ command _ <log

	kill -TSTP $!
	wait_for 'State:.T' "/proc/$!/status"
	wait_for 'State:.T' "/proc/$command/status"
	kill -CONT $!
	kill -TERM $!
	wait_for 'got TERM' log
	wait -f $!
}

@test "without -o each run gets a new folder, and names it" {
	run -0 perfvar run -- true
	perfvar report "${output##* }"
	perfvar run true
	perfvar run true
	[ "$(find . -name run.json | wc -l)" -eq 3 ]
}

@test "elapsed time is the command's, whatever the interval" {
	record -i 60000 -- sleep 0.3
	timed holds '.elapsed_ns > 3e8 and .elapsed_ns < 5e9'
}

@test "samples come at the interval" {
	record -i 50 -- sleep 1
	rows=$(grep -c ,job, run/counters.csv)
	timed [ "$rows" -ge 10 ]
	holds "$rows <= .elapsed_ns / 5e7 + 2"
}

@test "a process that outlives the command is reported, and not waited for" {
	record -- sh -c 'sleep 30 >/dev/null 2>&1 3>&- & echo $! >pid'
	kill "$(cat pid)"
	holds '.elapsed_ns < 2e10 and (why("the rest of some processes") | contains("still running"))'
}
