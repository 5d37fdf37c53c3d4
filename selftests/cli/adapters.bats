#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The adapters, linked into stand-ins that make the suites' calls.
# shellcheck disable=SC2046,SC2154 # pkg-config's words are split; helpers and bats set variables
# shellcheck disable=SC2030,SC2031 # each test has its own CALLS

load ../helpers

export TACVAR_ENABLE_PER_STEP_TIMING=1

setup_file() {
	install_for_file
}

# kernel mpi|omp NAME [OPTION]...: builds bin/NAME.S.x.
kernel() {
	local compiler=(cc -fopenmp)

	[ "$1" = omp ] || compiler=(mpicc -DWITH_MPI)
	mkdir -p bin
	"${compiler[@]}" "${@:3}" "$top"/selftests/suites/npb_{kernel,common}.c -o "bin/$2.S.x" \
		$(pkg-config --libs "perfvar-npb-$1")
}

# finds STEPS: one total, and that many steps with none of the naps, on each of $ranks.
finds() {
	perfvar report --json data_* >report.json
	rm -r data_*
	holds ".complete and .ranks == ${ranks:-1} and (.regions | sort_by(.name) | map(.count) == [$1 * ${ranks:-1}, ${ranks:-1}]
		and .[0].max_ns < 1e8 and .[1].min_ns >= 1e8)"
}

# Each line is a kernel, its flag, its calls, and its steps.
try_kernels() {
	while IFS='|' read -r name flag calls steps; do
		echo "$1 $name"
		kernel "$1" "$name" "-DFLAG=$flag"
		CALLS=$calls "${@:2}" "bin/$name.S.x" BH </dev/null
		finds "$steps"
	done
}

@test "NPB-MPI: every kernel's steps, from ranks that share a folder" {
	ranks=2 try_kernels mpi private_mpirun -n 2 <<-'EOF'
		bt|flag|adi +1 adi +2 nap -2 adi adi -1|3
		lu|flag|rhs +1 rhs -1 rhs +1 rhs rhs nap -1|2
		cg|__timing_MOD_timeron|?+2 ?-2 +1 nap ?+2 ?+3 ?-3 ?-2 ?+4 ?-4 ?+2 ?-2 -1|2
		mg|__mg_data_MOD_timeron|+1 ?+4 ?+7 ?+5 ?+8 ?+5 ?+3 ?+5 ?+8 ?+5 ?+4 ?+7 nap -1|2
		ft|__ft_data_MOD_timers_enabled|+1 ?+3 ?+4 ?+3 ?+5 ?-5 nap ?+4 ?-5 -1|2
		is|timeron|+0 ?+1 ?-1 ?+1 ?-1 ?+1 ?-1 nap ?+1 ?-1 ?+1 ?-1 ?+1 ?-1 -0|2
		ep|flag|random9 +1 random0 nap random9 random9 allreduce nap allreduce -1|2
	EOF
}

@test "NPB-MPI: DT is tagged, and its other ranks are timed without a timer call" {
	kernel mpi dt
	private_mpirun -n 1 env CALLS='+0 Source Sink nap -0' bin/dt.S.x WH : \
		-n 1 env CALLS='Source Sink nap' bin/dt.S.x WH : -n 1 env CALLS= bin/dt.S.x WH
	perfvar report --json data_* >report.json
	holds '.ranks == 2 and (region("dt.S.WH total") | .count == 2 and .min_ns >= 1e8)
		and (region("dt.S.WH step") | .count == 2 and .min_ns < 1e8 and .max_ns >= 1e8)'
}

@test "NPB-OMP: every kernel's steps, also where the flag is out of reach" {
	try_kernels omp env <<-'EOF'
		sp|flag|adi +1 adi nap adi -1|2
		cg|__cg_data_MOD_timeron|+1 -1 +2 nap ?+3 ?-3 ?+3 ?-3 ?+3 -2|3
		cg|flag|+1 ?+3 -1 +2 nap ?+3 ?-3 ?+3 ?-3 ?+3 -2|3
		mg|__mg_data_MOD_timeron|+2 ?+6 ?-6 ?+3 ?-3 ?+6 ?-6 nap ?+3 ?-6 -2|2
		is|flag|parallel +0 parallel nap parallel -0 parallel|2
		ep|flag|+1 batches nap batches -1|4
	EOF
}

@test "NPB's own report stays as it was, with its details and without" {
	export CALLS='+2 ?+3 ?-6 ?+3 ?-6 nap -2'
	kernel omp mg -DFLAG=__mg_data_MOD_timeron
	[ "$(bin/mg.S.x)" = 'flag 0, starts 1' ]
	finds 2
	[ "$(NPB_TIMER_FLAG=1 bin/mg.S.x)" = 'flag 1, starts 3' ]
	finds 2
}

@test "settings come from the suite's tacvar.conf and the environment, with no rebuild" {
	export CALLS='+1 adi adi -1'
	unset TACVAR_ENABLE_PER_STEP_TIMING
	kernel omp bt
	printf '%s\n' TACVAR_TIMER=clock_gettime TACVAR_DATA_DIR=first >tacvar.conf
	mkdir elsewhere && cd elsewhere
	../bin/bt.S.x
	perfvar report --json first >report.json
	holds '.timer == "clock_gettime" and [.regions[].name] == ["bt.S total"]'

	TACVAR_DATA_DIR=second TACVAR_TIMER=page TACVAR_ENABLE_PER_STEP_TIMING=1 \
		TACVAR_COUNTER_BACKEND=asm TACVAR_COUNTER_NAMES=task-clock ../bin/bt.S.x
	perfvar report --json second >report.json
	holds '.timer == "page" and (region("bt.S step") | .count == 2 and .counters["task-clock"] > 0)'

	TACVAR_TIMER=mpi_wtime run -0 ../bin/bt.S.x
	[ "${lines[*]}" = 'tacvar: nothing is recorded: TACVAR_TIMER=mpi_wtime: it is only for npb-mpi flag 0, starts 1' ]
}

@test "under perfvar run the steps are regions, without LU's warm-up; and they survive a crash" {
	kernel omp lu
	CALLS='ssor1 +1 rhs -1 ssor3 +1 rhs rhs rhs -1' record -- bin/lu.S.x
	holds '[.regions[] | [.name, .count, .unmatched]] == [["lu.S total", 1, 0], ["lu.S step", 3, 0]]'
	rm -r data_*
	CALLS='+1 rhs rhs crash' run -137 bin/lu.S.x
	perfvar report --json data_* >report.json
	holds 'region("lu.S step").count == 2'
}

@test "an adapter that saw nothing says so" {
	kernel omp bt -O2 -flto
	CALLS='+1 adi -1' run -0 bin/bt.S.x
	says -flto
	kernel omp sp
	CALLS='+1 -1' run -0 bin/sp.S.x
	says 'no step of sp'
	mv bin/sp.S.x bin/solver
	CALLS='+1 adi -1' run -0 bin/solver
	says TACVAR_BENCHMARK
}

@test "lmbench: the timed intervals of each child, and no filler" {
	cc -O2 $(pkg-config --libs perfvar-lmbench) "$top"/selftests/suites/lmbench_{program,timing}.c -o lat_fork
	TACVAR_DATA_DIR=forked record -- ./lat_fork fork
	holds 'region("lat_fork region 0") | .count == 6 and .unmatched == 0'
	[[ $(echo forked/*) =~ ^(forked/lmbench_lat_fork_X_r0000_t0000_p[0-9]+.csv\ ?){2}$ ]]
	[ "$(tail -qn +2 forked/* | cut -d, -f7,18 | sort -u | xargs)" = "$(echo gettimeofday,iterations={1,2,3}0)" ]

	TACVAR_DATA_DIR=plain ./lat_fork plain
	perfvar report --json plain >report.json
	holds '.regions | length == 1 and .[0].count == 1 and .[0].min_ns >= 1e7'
	run -0 ./lat_fork
	says 'no interval'
}
