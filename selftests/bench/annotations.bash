# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --annotations and of the Python module, for selftests/bench/run.
# shellcheck disable=SC2154 # run sets scratch

# mark_row LABEL SCENARIO NAME: a figure counts only if all calls were recorded.
mark_row() {
	for _ in $(seq "$REPEATS"); do
		perfvar run -o "$scratch/run" --annotations -- build/selftests/annotations/marks_cost "$2" "$3"
		perfvar report --json "$scratch/run" | jq -e '.regions[0].count == 1000001' >/dev/null
		rm -r "$scratch/run"
	done >"$scratch/marks"
	row "$1 / 130 ns" "$(median "$scratch/marks" 1)" 130 ns 1
}

# The figures include the calls of the real LIKWID and PAPI, which here have nothing to count.
bench_annotations() {
	local name=compute_pair_forces

	mark_row 'Kokkos kernel' kokkos "$name"
	mark_row '  with a name of 200 bytes' kokkos "$(printf '%0200d' 0)"
	mark_row 'NVTX push and pop' nvtx-push "$name"
	mark_row 'NVTX start and end' nvtx-start "$name"
	mark_row 'LIKWID marker' likwid "$name"
	PAPI_EVENTS=NONE mark_row 'PAPI region' papi "$name"
}

bench_python() {
	for _ in $(seq "$REPEATS"); do
		PYTHONPATH=lib/runtime/python LD_LIBRARY_PATH=build/lib/runtime/core \
			perfvar run -o "$scratch/run" -- python3 -B selftests/annotations/python_cost.py
		perfvar report --json "$scratch/run" | jq -e '[.regions[].count] | add == 600001' >/dev/null
		rm -r "$scratch/run"
	done >"$scratch/python"
	row 'Python, with perfvar.region() / 650 ns' "$(median "$scratch/python" 1)" 650 ns 1
	row 'Python, a decorated function / 650 ns' "$(median "$scratch/python" 2)" 650 ns 1
}
