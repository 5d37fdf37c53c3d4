#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar config, TacVar's library, and reports of its data folders.
# shellcheck disable=SC2046,SC2154 # pkg-config's words are split; helpers sets variables

load ../helpers

setup_file() {
	install_for_file
}

# build CONFIG_LINE...: the program "measured", with the compiler in $compiler.
build() {
	printf '%s\n' "$@" >tacvar.conf
	perfvar config tacvar.conf --consumer npb-omp -o generated
	${compiler:-cc} -Wall -Wextra -Wconversion -Wshadow -Werror -Igenerated \
		"$top/selftests/suites/measured.c" -o measured $(pkg-config --cflags --libs perfvar-tacvar)
}

has_all_rows() {
	perfvar report --json "$@" >report.json
	holds '[.regions[] | [.name, .count, .migrated]] | sort
		== [["demo.S nap, short", 3, 1], ["demo.S region 2", 2, 1], ["demo.S region 3", 5000, 1]]'
	holds 'region("demo.S nap, short") | .min_ns >= 2e7 and .min_ns < 1e8'
}

@test "each process and thread has its own file, with TacVar's name and columns" {
	build TACVAR_OUTPUT_ROOT='"out put"'
	./measured
	cd 'out put'
	[[ $(echo */*) =~ ^(data_[0-9]{8}T[0-9]{6}/own_demo_S_r0002_t000[01]_p[0-9]+.csv\ ){3}data_[0-9T]+/region_info.csv$ ]]
	file=$(grep -l say ./*/*.csv)
	[ "$(head -n 1 "$file")" = seq,suite,benchmark,class,test_tag,region_id,timer,raw_start,raw_stop,elapsed_ns,rank,thread,pid,cpu_start,cpu_stop,migrated,valid,source ]
	[[ $(sed -n 3p "$file") =~ ^2,own,demo,S,,1,omp_get_wtime,[0-9]+,[0-9]+,[0-9]+,2,0,[0-9]+,0,1,1,0,\"\'=say\ \"\"a,b\"\"\"$ ]]
	[ "$(tail -n 1 ./*/region_info.csv)" = 'own,demo,S,,1,"nap, short",a.c:main:1-2,,always,1' ]
	has_all_rows data_*
	holds '.complete and .timer == "omp_get_wtime" and .ranks == 1 and .elapsed_ns == null'
}

@test "counters come in triples, in C++ too, and two runs never share a folder" {
	compiler='c++' build TACVAR_TIMER=page TACVAR_COUNTER_BACKEND=perf_event_open \
		'TACVAR_COUNTER_NAMES=task-clock, faults' TACVAR_COUNTER_COUNT=2
	./measured
	./measured
	folders=(data_*)
	[ ${#folders[@]} -eq 2 ]
	head -qn 1 "${folders[1]}"/own* | uniq | grep -x '.*,source,counter_backend,task-clock_start,task-clock_stop,task-clock_delta,faults_start,faults_stop,faults_delta'
	awk -F, 'FNR > 1 && ($NF != $(NF - 1) - $(NF - 2) || $(NF - 3) <= 0) { exit 1 }' "${folders[1]}"/own*
	has_all_rows "${folders[1]}"
	holds '.regions | all(.counters["task-clock"] > 0)'
}

@test "rows survive a crash, and a journal that is cut off gives what it has" {
	build TACVAR_TIMER=clock_gettime
	TACVAR_DATA_DIR=my/data run -137 ./measured crash
	has_all_rows my/data
	holds '(.complete | not) and (why("the end of some processes") | contains("journals"))'
	truncate -s 100000 my/data/*_t0001_*.journal
	perfvar report --json my/data >report.json
	holds 'region("demo.S region 3").count | . > 2000 and . < 2500'
}

@test "a journal of format 1, and TacVar's own files, are read" {
	cp -r "$BATS_TEST_DIRNAME/journal-1" data
	printf '%s\r\n' seq,suite,benchmark,class,test_tag,region_id,loc_id,timer,elapsed_ns,rank,migrated,valid,counter_backend,cycles_delta \
		1,npb-mpi,dt,A,BH,0,0,rdtsc,700,1,0,1,asm,50 2,npb-mpi,dt,A,BH,0,0,rdtsc,700,1,1,0,asm,99999 >data/npb-mpi_dt_A_r0001_t0000_p7.csv
	perfvar report --json data >report.json
	holds 'region("dt.A.BH region 0") | .count == 2 and .counters.cycles == 100 and .coverage.cycles == 0.5'
	holds '.ranks == 2 and (region("demo.S region 1") | .count == 3 and .min_ns > 2e7 and .counters["task-clock"] > 0)'
}

@test "a program that cannot measure is told why" {
	build TACVAR_COUNTER_BACKEND=asm TACVAR_COUNTER_NAMES=cylces
	run -1 ./measured
	says 'cannot count cylces'
	build TACVAR_OUTPUT_ROOT=/dev/null
	run -1 ./measured
	says 'cannot create /dev/null/data_'
}

@test "config refuses what TacVar's table does, by line, and keeps the last header" {
	printf '\xef\xbb\xbf# mine\r\nexport TACVAR_TIMER = native  # whichever\r\nPAPI_HOME=/opt\r\n' >good
	perfvar config good --consumer lmbench
	while IFS='|' read -r options text message; do
		printf '\n%b\n' "$text" >bad
		# shellcheck disable=SC2086 # split on purpose
		run -1 perfvar config bad --consumer $options
		says "bad: line 2: "
		says "$message"
	done <<-'EOF'
		npb-mpi|TACVAR_TIMER=gettimeofday|only for lmbench
		lmbench|TACVAR_TIMER=omp_get_wtime|only for npb-omp
		npb-omp|TACVAR_TIMER=mpi_wtime|only for npb-mpi
		lmbench --arch aarch64|TACVAR_TIMER=rdtscp|only for x86_64
		lmbench --arch x86_64|TACVAR_TIMER=cntvct_el0\nTACVAR_NSTP=10|only for aarch64
		lmbench --arch aarch64|TACVAR_TIMER=cntvct_el0_dmb|needs TACVAR_NSTP
		lmbench|TACVAR_NSTP=fast|nanoseconds per tick
		lmbench|TACVAR_COUNTER_COUNT=2\nTACVAR_COUNTER_NAMES=cycles|number of names is 1
		lmbench|TACVAR_COUNTER_BACKEND=asm|needs TACVAR_COUNTER_NAMES
		lmbench|TACVAR_COUNTER_NAMES=cycles|need a TACVAR_COUNTER_BACKEND
		lmbench|TACVAR_ENABLE_PER_STEP_TIMING=yes|give 0 or 1
		lmbench|TACVAR_TIMRE=page|unknown key TACVAR_TIMRE
		lmbench|TACVAR_TIMER page|KEY=VALUE
	EOF
	grep -x '#define TACVAR_TIMER_NAME "gettimeofday"' tacvar_generated_config.h
	run -2 perfvar config good --consumer npb
}

@test "Fortran programs mark regions through the module" {
	sed -n '/^    program /,/^    end program/s/^    //p' "$top/Documentation/regions.rst" >example.f90
	gfortran -std=f2008 -Wall -Werror "$(pkg-config --variable=fortran perfvar)" example.f90 -o example $(pkg-config --libs perfvar)
	record -- ./example
	holds 'region("solve").count == 100'
}
