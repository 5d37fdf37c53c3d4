#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run --mpi, ranks on several hosts, and our own workloads.
# shellcheck disable=SC2016,SC2154 # jq and inner shells expand; helpers sets top

load ../helpers

export OMP_NUM_THREADS=1

@test "every workload checks its answer, on threads and on ranks" {
	for workload in stencil cg triad chase compute phases syscall; do
		OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive record -- perfvar-workload "$workload" -n 61 -s 45
		holds "region(\"$workload step\").count == 45"
	done
	for workload in stencil cg; do
		private_mpirun -n 3 perfvar-workload-mpi "$workload" -n 61 -s 45 | grep '= SUCCESSFUL'
	done
	[ "$(ls)" = $'report.json\nrun' ]
	run -2 perfvar-workload cg -n 0
}

@test "a C program's collectives become regions by call site" {
	private_mpirun -n 2 perfvar run -o run --mpi -- perfvar-workload-mpi stencil -n 64 -s 10
	perfvar report --json run >report.json
	holds '[.regions[] | [(.name | sub("\\+0x[0-9a-f]+$"; "")), .count, .unmatched]] | sort
		== [["after MPI_Allreduce at perfvar-workload-mpi", 24, 0], ["after MPI_Init_thread at perfvar-workload-mpi", 2, 0],
		["in MPI_Allreduce at perfvar-workload-mpi", 24, 0], ["in MPI_Sendrecv at perfvar-workload-mpi", 20, 0],
		["in MPI_Sendrecv at perfvar-workload-mpi", 20, 0], ["stencil step", 20, 0], ["stencil total", 2, 0]]'
	holds '.clocks | map([.source, .offset_ns, .error_ns]) == [["barriers", 0, 0], ["barriers", 0, 0]]'
}

@test "on two hosts, a Fortran program's late rank is found, and each host has its metrics once" {
	mpif90 "$top/selftests/suites/uneven.f90" -o uneven
	"$top/selftests/suites/on_hosts" -n 2 perfvar run -o run --mpi --metric /proc/loadavg+ -- ./uneven
	perfvar report --json run >report.json
	holds '.complete and [.metrics[].host] == ["one", "two"]'
	holds '.clocks[1] | .source == "barriers" and (.offset_ns + 1e12 | fabs) <= .error_ns + 1000'
	timed holds '.clocks[1].error_ns < 1e7'
	timed holds '.regions[] | select(.name | startswith("after MPI_Barrier at uneven+")).ranks
		| .late_ranks == [0, 1, 0, 1, 0, 1] and .imbalance > 0.8 and (.lost_ns | near(6 * 15e6; 0.5))'
	holds '.regions[] | select(.name | startswith("in MPI_Allreduce")) | .count == 12 and .sum_ns > 1e8 and .ranks == null'
	run -0 perfvar report run
	says 'times were aligned by barriers, to within'
}

@test "without --mpi the hosts' wall clocks align them" {
	"$top/selftests/suites/on_hosts" -n 2 perfvar run -o run -- instrumented calls 5 0
	perfvar report --json run >report.json
	holds '.clocks[1] | .source == "wall clocks"'
	timed holds '.clocks[1] | (.offset_ns + 1e12 | fabs) < 1e6'
}

@test "a node's metrics are recorded once, and go on when their rank ends" {
	local step=(env SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2)
	local record=(perfvar run -o run -i 20 --metric 'm:value+' --)

	echo 1 >value
	"${step[@]}" SLURM_PROCID=0 "${record[@]}" sh -c 'echo up >first; until [ -e second ]; do sleep 0.05; done; sleep 0.3' 3>&- &
	wait_for up first
	"${step[@]}" SLURM_PROCID=1 "${record[@]}" sh -c 'touch second; until [ -e third ]; do sleep 0.05; done; sleep 0.2' 3>&- &
	wait %1
	echo 2 >new && mv new value && touch third
	wait
	[ "$(tail -n 1 run/rank-0.metrics.csv | cut -d, -f1)" -lt "$(sed -n 2p run/rank-1.metrics.csv | cut -d, -f1)" ]
	perfvar report --json run >report.json
	holds '.metrics | length == 1 and .[0].first == 1 and .[0].last == 2'
}

@test "a rank's sampler moves to a spare core, and leaves the rank where it was" {
	[ "$(lscpu -p=core | grep -v '#' | sort -u | wc -l)" -gt 1 ] || skip 'this machine has one core'
	SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 taskset -c 0 perfvar run -o run -i 10 -- \
		sh -c 'sleep 0.3; awk "/Cpus_allowed_list/ { print \$2 }" /proc/$$/status /proc/$PPID/status' >cpus
	[[ $(xargs <cpus) =~ ^0\ [1-9] ]]
}

@test "a job in which only some ranks have --mpi runs to its end, and is told so" {
	local program=(perfvar-workload-mpi stencil -n 64 -s 10)

	run -0 private_mpirun --timeout 60 -n 1 "${program[@]}" : -n 2 perfvar run -o run --mpi -- "${program[@]}"
	says SUCCESSFUL
	[ "$(grep -c 'not every rank is recorded with --mpi' <<<"$output")" -eq 1 ]
	perfvar report --json run >report.json
	holds '(.complete | not) and .ranks == 2 and (.clocks | all(.source == "wall clocks"))'

	run -0 private_mpirun --timeout 60 -n 1 perfvar run -o both --mpi -- "${program[@]}" : -n 1 perfvar run -o both -- "${program[@]}"
	says 'not every rank'
	[ -z "$(find run both -name 'mpi-roll*')" ]
}

@test "--mpi before the launcher is refused, or if a script hides that, owned up to" {
	run -2 perfvar run -o run --mpi -- mpirun -np 2 ./solver input
	says 'mpirun -np 2 perfvar run --mpi -- ./solver ...'
	run -2 perfvar run -o run --mpi -- flux run -n 2 ./solver input
	says 'flux run -n 2 perfvar run --mpi -- ./solver ...'
	[ ! -e run ]

	run -0 private_network perfvar run -o run --mpi -- \
		sh -c 'mpirun --allow-run-as-root --oversubscribe -n 2 perfvar-workload-mpi stencil -n 64 -s 10'
	perfvar report --json run >report.json
	says 'put the launcher first'
	holds '.complete and why("the ranks") != "" and (.regions | all(.name | startswith("(") | not))'
	run -0 record --mpi -- true
	says 'no process called MPI_Init'
}

# bats test_tags=plain
@test "--mpi brings no MPI of its own, and suits a plugin, another profiler and a sanitizer" {
	run ! grep libmpi <(readelf -d "$build/lib/libperfvar-mpi.so")
	cat >solver.c <<-'EOF'
		#include <mpi.h>
		int main(void)
		{
			return MPI_Init(0, 0) || MPI_Barrier(MPI_COMM_WORLD) || MPI_Finalize();
		}
	EOF
	cat >profiler.c <<-'EOF'
		#include <mpi.h>
		#include <stdio.h>
		int MPI_Barrier(MPI_Comm all)
		{
			puts("profiled");
			return PMPI_Barrier(all);
		}
	EOF
	cc -x c -o host - <<-'EOF'
		#include <dlfcn.h>
		int main(void)
		{
			return ((int (*)(void))dlsym(dlopen("./solver.so", RTLD_NOW | RTLD_LOCAL), "main"))();
		}
	EOF
	mpicc -shared -fPIC solver.c -o solver.so
	mpicc -shared -fPIC profiler.c -o profiler.so
	mpicc solver.c -o solver
	mpicc -fsanitize=address solver.c -o sanitized
	for program in host sanitized solver; do
		rm -rf run
		private_mpirun -n 2 env "LD_PRELOAD=$([ "$program" != solver ] || echo ./profiler.so)" \
			perfvar run -o run --mpi -- setarch -R "./$program" >said
		perfvar report --json run >report.json
		holds '.clocks[1].source == "barriers" and (.regions[] | select(.name | startswith("in MPI_Barrier")).count == 2)'
	done
	[ "$(xargs <said)" = 'profiled profiled' ]
}
