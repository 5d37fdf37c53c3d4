# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of perfvar explain, for selftests/bench/run.
# shellcheck shell=bash disable=SC2154 # run sets scratch

# lammps_ms [LAUNCHER]... [PERFVAR]...: prints the time of the steps, as LAMMPS itself measures it.
lammps_ms() {
	in_own_network "$@" lmp -in selftests/culprits/crystal.in -var rebuild 20 -var steps 2000 -log none |
		awk '/^Loop time/ { print $4 * 1000 }'
}

# slowdown_row LABEL [LAUNCHER]...: the host's speed drifts, so each run under perfvar is
# compared with the mean of the runs before and after it.
slowdown_row() {
	local label=$1 alone

	shift
	{
		lammps_ms "$@"
		for _ in $(seq $((2 * REPEATS - 1))); do
			lammps_ms "$@" perfvar explain -o "$scratch/run" --
			rm -r "$scratch/run"
			lammps_ms "$@"
		done
	} | awk 'NR % 2 && NR > 1 { print 2 * last / (before + $1), $1 } { before = last; last = $1 }' >"$scratch/slowdown"
	alone=$(median "$scratch/slowdown" 2)
	row "$label" "$(awk "BEGIN { print $alone * $(median "$scratch/slowdown" 1) }")" "$alone" ms 1.02
	sort -g "$scratch/slowdown" | awk '{ ratio[NR] = $1 }
		END { printf "    half of the %d ratios lie from %.3f to %.3f\n", NR, ratio[int(NR / 4) + 1], ratio[NR - int(NR / 4)] }'
}

bench_explain() {
	slowdown_row 'LAMMPS under perfvar explain / alone'
	slowdown_row '  with a rank on every CPU' mpirun --allow-run-as-root --oversubscribe -np "$(nproc)"
}

# These programs have no planted trouble, so each finding is a false alarm or the machine's fault.
count_quiet_findings() {
	local programs=('perfvar-workload '{'cg -s 3000','chase -n 16384 -s 6000','compute -s 1000'}
		'perfvar-stencil -t 1 -s 3000' "$PWD/build/selftests/culprits/stepper quiet 600 1000")
	local program

	for program in "${programs[@]}"; do
		for _ in $(seq 20); do
			# shellcheck disable=SC2086 # split on purpose
			OMP_NUM_THREADS=1 perfvar explain -o "$scratch/run" --json -- $program 2>/dev/null
			rm -r "$scratch/run"
		done
	done | jq -s 'map(select(.findings != [])) | length'
}

bench_culprits() {
	local count

	row 'quiet explained runs with a finding / 100' "$(count_quiet_findings)" 100 '' 0.02
	if [ "$(id -u)" -ne 0 ]; then
		echo 'planted culprits: not measured, since planting them needs root'
		return
	fi
	{
		selftests/culprits/run root
		selftests/culprits/run user
		selftests/vm/run -- env CULPRITS_DISK=/run selftests/culprits/run guest
	} >"$scratch/culprits"
	count=$(wc -l <"$scratch/culprits")
	row 'planted runs with a wrong first culprit / all' "$(grep -c ^wrong "$scratch/culprits")" "$count" '' 0.05
	row '  with a certain one that was not planted' "$(grep -vc '^[a-z]* 0' "$scratch/culprits")" "$count" '' 0
	grep -v '^right 0' "$scratch/culprits" | sed 's/^/  /' || true
}
