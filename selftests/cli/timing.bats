#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Tests the experiments on timers: perfvar timers, vkern and partes.
# shellcheck disable=SC2016 # awk and jq expand

# bats file_tags=threaded

load ../helpers

median_of() {
	sort -n "$1" | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

@test "timers lists every timer, and recommends one that waits for the work" {
	perfvar timers --json >report.json
	holds '[.timers[] | select(.available)] | length >= 9 and all(.cost_ns > 1 and .resolution_ns > 0 and .jitter_ns >= 0)'
	holds '.timers[0] | .name == "gettimeofday" and .resolution_ns == 1000 and .error_ns > 100'
	holds '.recommended as $name | .timers[] | select(.name == $name) | .ordered and .name != "gettimeofday"'
	holds "all(.timers[] | select(.available); .skew_error_ns > 0) or $(nproc) == 1"
	timed holds "(.cpuid_traps == (.cpuid_ns > 200)) or $(grep -c hypervisor /proc/cpuinfo) == 0"
	run -0 taskset -c "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" perfvar timers
	says Recommended:
}

@test "vkern's files hold what was intended and measured, and filtering helps" {
	perfvar vkern --json --timer clock_gettime,papi_get_real_nsec --length 500 >report.json
	holds '.samples == 10000'
	timed holds '.intended_median_ns | near(500; 0.02)'
	timed holds '.timers | all(.filtered_error_ns < .error_ns and .median_ns > .filtered_median_ns and (.filtered_median_ns | near(500; 0.1)))'
	[ "$(cat {met,tf}{,-papi_get_real_nsec}.csv intended.csv | grep -cE '^-?[0-9]+$')" -eq 50000 ]
	median=$(jq '.timers[0].filtered_median_ns' report.json)
	perfvar filter --json >report.json
	holds ".quantiles[3].filtered_ns == $median"
}

@test "vkern's lengths follow the distribution, the seed or the file" {
	lengths() {
		rm -rf out
		perfvar vkern --timer page -n 1000 -o out "$@" >/dev/null && cat out/intended.csv
	}

	[ "$(lengths --distribution constant --length 70 | uniq -c | xargs)" = '1000 70' ]
	[ "$(lengths --distribution uniform --length 100 --spread 300% --levels 4 | sort | uniq -c | xargs)" = '250 100 250 200 250 300 250 400' ]
	lengths --distribution pareto --shape 1 --max 8000 | awk '$1 < 1000 || $1 > 8000 { exit 1 } { long += $1 > 2000 } END { exit long < 380 || long > 480 }'
	[ "$(lengths --seed 5 | md5sum)" = "$(lengths --seed 5 | md5sum)" ]
	[ "$(lengths --seed 5 | md5sum)" != "$(lengths --seed 0 | md5sum)" ]
	printf 'length\r\n300\r\n100\r\n' >walk.csv
	[ "$(lengths --file walk.csv --threads 2 | xargs)" = '300 100 300 100' ]
	lengths --distribution constant --length 10000 --iterations --kernel triad --size 64 >/dev/null
	timed [ "$(median_of out/met.csv)" -lt 10000 ]

	run -1 perfvar vkern --min 5000
	says 'hardly any length'
	run -1 perfvar vkern --file <(echo -5)
	says 'must be from 0'
}

@test "neither overwrites an earlier run, but the old name does" {
	perfvar vkern -n 10 --timer page
	perfvar partes --ta 100 --tb 200 --ntests 10
	md5sum ./*.csv >sums
	run -0 perfvar vkern -n 20 --timer page
	says 'the files go into perfvar-vkern-'
	run -1 perfvar partes --ta 100 --tb 200 -o .
	says 'already holds'
	md5sum -c sums
	partes-mpi.x --ta 100 --tb 200 --ntests 7
	[ "$(wc -l <partes_ta_r0.csv)" -eq 7 ]
}

@test "partes-mpi.x prints and writes what the original does, for each rank" {
	run -0 private_mpirun -n 2 partes-mpi.x --ta 2000 --tb 4000 --ntests 200 --ntiles 50 --timer mpi_wtime \
		--fkern-a mpi_bcast --fsize-a 8 --rkern-b dgemm --rsize-b 10
	says $'Front kernel: MPI_BCAST, size: 8 KiB, real size: 8 KiB\n'
	says $'Rear kernel: DGEMM, size: 10 KiB, real size: 9 KiB\n'
	says '[Rank 1] Gauge info: gpns='
	says $'Quantile, W(Ta), W(Tb), W(Tb)-W(Ta)\n0, '"$(head -1 partes_ta_cdf.csv)"
	says "Wasserstein distance: $(paste partes_t{a,b}_cdf.csv | awk '{ sum += $2 > $1 ? $2 - $1 : $1 - $2 } END { printf "%f", sum / 50 }')"
	[ "$(cat partes_t[ab]_r[01].csv | wc -l)" -eq 800 ]
	[ "$(sort -n partes_tb_r?.csv | tail -1)" = "$(sed -n 50p partes_tb_cdf.csv)" ]

	private_mpirun -n 3 perfvar vkern -n 100 --timer page --json >report.json
	holds '.members == 3 and .samples == 300'
	run -1 private_mpirun -n 2 perfvar vkern -o .
	[ "$(grep -c 'already holds' <<<"$output")" -eq 1 ]
}

@test "every gauge that the processor has takes the time asked for, under every kernel" {
	for gauge in sub_scalar:fpu fma_scalar:fma fma_avx2:avx2 fma_avx512:avx512f; do
		run perfvar partes --json --ta 5000 --tb 10000 --ntests 300 --gauge "${gauge%:*}" -o "$gauge"
		grep -qw "${gauge#*:}" /proc/cpuinfo || [ "$status" -eq 0 ] || says 'cannot run the gauge'
		grep -qw "${gauge#*:}" /proc/cpuinfo || continue
		echo "$output" >report.json
		timed holds '.quantiles[1] | (.a_ns | near(5000; 0.2)) and (.b_ns | near(10000; 0.2))'
	done
	for kernel in triad scale copy add pow dgemm mpi_bcast init; do
		run -0 partes-mpi.x --ta 100 --tb 100 --ntests 20 --threads 2 --fkern-b "$kernel" --fsize-b 96
		says "${kernel^^}, size: 96 KiB, real size: 96 KiB"
	done
}

@test "--find gives a coarse timer a longer interval than a fine one" {
	perfvar partes --find --tolerance 20% --cut-p 0.9 --json >report.json
	holds 'has("shortest_ns")'
	timed holds '.shortest_ns as $ns | $ns != null and $ns > 15 and $ns < 4000 and any(.probes[]; .interval_ns == $ns and .error_ns <= 0.2 * $ns)'
	perfvar partes --find --tolerance 0.02 --cut-p 0.9 --json --timer gettimeofday --threads 2 >report.json
	# A busy machine holds no interval that closely. The search must then have tried long ones in vain.
	holds 'has("shortest_ns") and (.probes | length > 0)'
	timed holds '(.shortest_ns // ([.probes[].interval_ns] | max)) > 4000'
	[ "$(ls)" = report.json ]
}

@test "wrong usage exits 2 and names the choices" {
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086 # split on purpose
		run -2 perfvar $arguments
		says "$message"
	done <<-'EOF'
		partes --ta 5|give --ta and --tb
		partes --ta 5 --tb 4|must not be above
		partes --ta 1 --tb 2 --cut-p 0|--cut-p takes a share
		partes --ta 1 --tb 2 --fkern-a fft|there are: none, triad
		partes --find --gauge fma|there are: sub_scalar
		vkern --distribution gauss|there are: constant
		vkern --length 1us|--length takes a number
		run --timer tsc true|unknown timer 'tsc'
	EOF
}
