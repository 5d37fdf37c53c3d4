# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --function, for selftests/bench/run.
# shellcheck shell=bash disable=SC2154 # run sets scratch

# elapsed_ms COMMAND...
elapsed_ms() {
	local start=$EPOCHREALTIME

	"$@" >/dev/null 2>&1
	awk "BEGIN { print ($EPOCHREALTIME - $start) * 1000 }"
}

bench_functions() {
	local program=(build/selftests/functions/callee cost 2000000) with without
	local lammps=$scratch/lammps

	for _ in $(seq "$REPEATS"); do
		echo "$(perfvar run -o "$scratch/run" --function tiny -- "${program[@]}")" \
			"$(uftrace record -d "$scratch/uftrace" --no-libcall -P '^tiny$' "${program[@]}")"
		# The baseline counts only if it has recorded the calls too.
		uftrace report -d "$scratch/uftrace" | grep -q ' 2000000  tiny'
		rm -r "$scratch/run" "$scratch/uftrace"
	done >"$scratch/functions"
	pair_row 'call with --function / uftrace record -P' "$scratch/functions" ns 0.5

	# This program has all the libraries of LAMMPS, and leaves out the start of MPI, whose time varies.
	echo 'int main(void) { return 0; }' | cc -x c - -Wl,--no-as-needed -l:liblammps.so.0 -o "$lammps"
	for _ in $(seq "$REPEATS"); do
		with=$(elapsed_ms perfvar run -o "$scratch/run" --function '*::Neighbor::build' \
			--function '*::PairLJCut::compute' --step '*::Neighbor::decide' -- "$lammps")
		without=$(elapsed_ms perfvar run -o "$scratch/plain" -- "$lammps")
		awk "BEGIN { print $with - $without, 20 }"
		rm -r "$scratch/run" "$scratch/plain"
	done >"$scratch/startup"
	pair_row 'start-up of LAMMPS with three names / 20 ms' "$scratch/startup" ms 1
}
