#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# urja and liburja.so, with what a machine that has no PMU and no RAPL can count.
# shellcheck disable=SC2016,SC2154 # jq and inner shells expand; helpers and bats set variables

load ../helpers
load ../urja

export URJA_PAPI_EVENTS=perf::TASK-CLOCK URJA_INTERVAL_MS=20

# monitor_of PID: the helper of that process.
monitor_of() {
	pgrep -f "^urja-monitor $1 "
}

has_ended() {
	timeout 20 tail --pid "$1" -s 0.05 -f /dev/null || [ "$(ps -o state= -p "$1")" = Z ]
}

# start_waiting COMMAND...: leaves "plain signals" running as $program.
start_waiting() {
	"$@" plain signals >said 2>errors 3>&- &
	wait_for ready said
	read -r _ program _ <said
}

@test "csv: each thread's intervals add up to its totals, in files that the wrapper names" {
	unset URJA_CSV_PAPI_FILE URJA_CSV_ENERGY_FILE
	URJA_PAPI_EVENTS=perf::TASK-CLOCK,perf::PAGE-FAULTS urja plain workers 3 100
	[[ $(echo urja_*) =~ ^urja_plain_[0-9]{8}_[0-9]{6}_[0-9]+_energy.csv\ urja_plain_.*_papi.csv$ ]]
	[ "$(head -qn 1 urja_*)" = $'timestamp,tag,domain,value\ntimestamp,tag,tid,pthread_id,counter,value' ]
	read_rows urja_*_papi.csv
	holds 'totals("THREAD") | map(select(.counter == "perf::TASK-CLOCK")) | length == 3 and all(.value > 9e7 and .pthread_id > 0)'
	timed holds 'totals("THREAD") | map(select(.counter == "perf::TASK-CLOCK")) | all(.value < 3e8)'
	holds '(totals("MAIN") | length) == 2 and (totals("MONITOR") | length) == 2'
	holds 'group_by([.tid, .counter]) | length == 10 and all(length > 3 and .[-1].value == (.[:-1] | map(.value) | add))'
	holds 'map(.timestamp) | . == sort'
}

@test "stdio and file: the lines, also of a run shorter than an interval" {
	local thread='\[[0-9]+\|[0-9]+\]> perf::TASK-CLOCK: [0-9]+, perf::CS: [0-9]+$'

	export URJA_PAPI_EVENTS='perf::TASK-CLOCK, perf::CS' URJA_INTERVAL_MS=60000 URJA_LOG_FILE=log
	LD_PRELOAD=$liburja plain workers 1 1 >out
	echo earlier >log
	URJA_LOGGER=stdio urja file -- plain workers 1 1
	[ "$(head -n 1 log)" = earlier ]
	for file in out log; do
		for tag in {,'CUMULATIVE\]\['}{MAIN,THREAD,MONITOR}; do
			[ "$(grep -Ec "^\[URJA\]\[[0-9]+\]\[$tag\]$thread" "$file")" -eq 1 ]
		done
	done
}

@test "however threads and the program end, the totals are written by the time it has" {
	run -3 --separate-stderr env LD_PRELOAD="$liburja" URJA_LOGGER=csv unruly endings
	read_rows
	holds "totals(\"THREAD\") | length == 5 and all(.value > 1.9e7) and .[-1].pthread_id == $output"
	urja unruly headless
	read_rows
	holds 'totals("THREAD") | length == 1 and .[0].value > 1.9e7'
}

@test "a program may close its descriptors, and change its locale, folder and environment" {
	comma_locale
	LC_ALL=comma urja unruly rearranges
	read_rows
	holds 'totals("THREAD") | length == 2 and all(.value > 1.9e7)'
	urja sh -c 'ls /proc/$$/fd' <&- >monitored 2>&-
	sh -c 'ls /proc/$$/fd' <&- 2>&- | cmp - monitored
}

@test "wait never sees the helper, not even in a subreaper or a namespace's first process" {
	# The leak checker starts a task of its own, which would be counted.
	export URJA_LOGGER=csv LSAN_OPTIONS=detect_leaks=0
	for start in 'env' 'unruly reaper env' 'unshare -rpf --mount-proc env'; do
		for front in "LD_PRELOAD=$liburja" urja; do
			# shellcheck disable=SC2086 # split on purpose
			timeout 20 $start "$front" unruly alone
			read_rows
			holds '(totals("MAIN") | length) == 2 and (totals("THREAD") | length) == 1'
		done
	done
}

# bats test_tags=plain
@test "children share the files through fork and exec, static ones too, and other preloads are kept" {
	LD_PRELOAD=libm.so.6 urja bash -c 'plain short-processes 20 2000; plain_static workers 2 200
		echo "$LD_PRELOAD" >preload; exec plain workers 1 50'
	[ "$(cat preload)" = "libm.so.6:$liburja" ]
	read_rows
	holds 'totals("MAIN") | map(select(.value > 1.9e6)) | length >= 20 and (map(.tid) | sort == unique)'
	holds 'totals("THREAD") | length == 3'
	[ "$(echo ./*.csv)" = './energy.csv ./papi.csv' ]
}

@test "a static program is measured from outside, and keeps its status and signals" {
	urja plain_static workers 2 200
	read_rows
	holds 'totals("THREAD") | length == 2 and all(.value > 1e8)'
	run -1 urja plain_static no-such-scenario
	urja plain_static signals >said 3>&- &
	wait_for ready said
	kill $!
	wait $!
	grep 'got TERM' said
}

# bats test_tags=plain
@test "ten thousand short threads each get their row, and nothing leaks" {
	ulimit -n 200
	URJA_INTERVAL_MS=60000 urja sh -c 'plain short-threads 10000 20; m=${URJA_MONITOR%%:*}
		ls /proc/$m/fd | wc -l >fds; awk "/VmHWM/ { print \$2 }" /proc/$m/status >kb' 2>errors
	[ "$(grep -c 'CUMULATIVE/THREAD,[0-9]*,[1-9][0-9]*,perf::TASK-CLOCK,[1-9]' papi.csv)" -eq 10000 ]
	[ "$(cat fds)" -lt 120 ]
	[ "$(cat kb)" -lt 12000 ]
	run ! grep threads errors
}

@test "ranks, and programs that run at once, never share a file" {
	private_mpirun -n 3 urja plain workers 1 20
	for file in papi.csv papi.rank{1,2}.csv; do
		read_rows "$file"
		holds 'totals("THREAD") | length == 1'
	done
	rm ./*.csv

	start_waiting urja
	urja plain workers 2 20
	kill "$program"
	wait
	read_rows papi.*-*.csv
	holds 'totals("THREAD") | length == 2'
	read_rows
	holds "totals(\"MAIN\") | map(.tid) == [$program]"
}

@test "a killed program keeps its rows, and a program outlives its killed helper" {
	start_waiting urja
	helper=$(monitor_of "$program")
	wait_for ",MAIN,$program," papi.csv
	kill -KILL "$program"
	has_ended "$helper"
	grep "CUMULATIVE/MAIN,$program," papi.csv

	run -7 timeout 20 urja sh -c 'kill -KILL ${URJA_MONITOR%%:*}; (exit 0); (exit 0); exit 7'
}

@test "a child that stays behind is followed, and holds up nobody who reads the output" {
	mkfifo gate
	output=$(timeout 20 urja sh -c '(read -r _ <gate; exec plain workers 1 20) >/dev/null 2>&1 & echo $$' 2>&1 3>&-)
	grep "CUMULATIVE/MAIN,${output##*$'\n'}," papi.csv
	echo >gate
	wait_for CUMULATIVE/MONITOR papi.csv
	grep CUMULATIVE/THREAD papi.csv
}

@test "each fault is one message, and the program runs on" {
	while IFS='|' read -r settings message; do
		# shellcheck disable=SC2086 # split on purpose
		run -5 --separate-stderr env LD_PRELOAD="$liburja" URJA_LOGGER=csv $settings \
			sh -c 'sleep 0.1; env true; exit 5'
		[ "$(grep -c -- "$message" <<<"$stderr")" -eq 1 ] || { echo "$settings: $stderr" && false; }
	done <<-'EOF'
		URJA_PAPI_EVENTS=perf::NOTHING,perf::TASK-CLOCK|perf::NOTHING is left out
		URJA_PAPI_EVENTS=rapl:::PACKAGE_ENERGY:PACKAGE0|another PAPI component
		URJA_CSV_PAPI_FILE=none/papi.csv|cannot write none/papi.csv: No such
		URJA_CSV_PAPI_FILE=/dev/full|cannot write /dev/full: No space
		URJA_LOGGER=file URJA_LOG_FILE=.|cannot write .: Is a directory
		URJA_LOGGER=xml|URJA_LOGGER=xml is taken as stdio
		URJA_INTERVAL_MS=-3|URJA_INTERVAL_MS=-3 is taken as 500
		URJA_ENERGY_BACKEND=msr|URJA_ENERGY_BACKEND=msr
		URJA_ENERGY_BACKEND=shell URJA_RAPL_SCRIPT=./none|cannot run ./none
		URJA_LOGGER=naive URJA_NAIVE_MAX_FREQ=2.80|URJA_NAIVE_MAX_FREQ=2.80
		URJA_LOGGER=trident URJA_TRIDENT_HYSTERESIS=0.5|hysteresis must be below
	EOF
}

@test "the shell backend takes a user's script, and follows its counters through a wrap" {
	cat >'my script' <<-'EOF'
		#!/bin/sh
		case $1 in
		-n) printf '%s\n' intel-rapl:0-package-0 intel-rapl:0:0-dram ;;
		-m) printf '%s\n' 100000000000 100000000000 ;;
		-i) cat counts ;;
		esac
	EOF
	chmod +x 'my script'
	printf '%s\n' 99999999000 5 >counts
	URJA_INTERVAL_MS=60000 URJA_ENERGY_BACKEND=shell URJA_RAPL_SCRIPT='./my script' \
		urja stdio sh -c 'printf "%s\n" 234 12 >counts' >out
	grep -E '^\[URJA\]\[[0-9]+\]\[ENERGY\]> INTEL-RAPL-0-PACKAGE: 1234, INTEL-RAPL-0-0-DRAM: 7$' out
}

# bats test_tags=plain
@test "real programs give the same output under it" {
	head -c 4000000 /dev/zero >data
	urja xz -T2 --block-size=1000000 -c data | xz -d | cmp - data
	read_rows
	holds 'totals("THREAD") | length >= 1'
	printf 'all: a b\na b:\n\t@echo made\n' >Makefile
	[ "$(MAKEFLAGS='' urja make -s -j2)" = $'made\nmade' ]
	[ "$(urja setarch -R scorep_host_address "$build/selftests/libfileparser_address.so" 'echo ran')" = ran ]
}

@test "wrong usage exits 1, and a command that cannot start leaves no file" {
	run -0 urja --help
	says Example:
	run -1 urja csv
	run -1 urja --mode true
	URJA_LOGGER=xml run -1 urja true
	run -127 urja no-such-command
	touch text
	run -126 urja ./text
	[ ! -e papi.csv ]
}
