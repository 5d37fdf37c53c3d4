# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --openmp, for selftests/bench/run.
# shellcheck disable=SC2154 # selftests/bench/run sets scratch

# What --openmp adds to an empty construct, against the same program under perfvar run without it.
bench_openmp() {
	local compiler threads with without

	for compiler in gcc clang; do
		"$compiler" -O2 -fopenmp selftests/openmp/constructs.c -o "$scratch/constructs"
		for threads in 1 2; do
			for _ in $(seq "$REPEATS"); do
				with=$(perfvar run -o "$scratch/with" --openmp -- "$scratch/constructs" cost "$threads")
				without=$(perfvar run -o "$scratch/without" -- "$scratch/constructs" cost "$threads")
				rm -r "$scratch"/{with,without}
				awk "BEGIN { print $with - $without, $without }"
			done >"$scratch/openmp"
			row "--openmp, $compiler, team of $threads / 500 ns" "$(median "$scratch/openmp" 1)" 500 ns 1
			echo "  the construct alone: $(median "$scratch/openmp" 2) ns"
		done
	done
}
