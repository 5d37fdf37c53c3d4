# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --mpi, for selftests/bench/run.
# shellcheck disable=SC2154 # run sets scratch

# Open MPI listens on every interface, so it gets a network of its own.
in_own_network() {
	unshare -rn sh -c 'ip link set lo up && exec "$@"' - "$@"
}

bench_mpi() {
	local column=0 label
	# Without mpirun, Open MPI would start a daemon that outlives the program.
	local -x OMPI_MCA_ess_singleton_isolated=1

	for _ in 1 2 3 4 5; do
		in_own_network perfvar run -o "$scratch/run" --mpi -- "$PWD/build/selftests/mpi/mpi_costs" >>"$scratch/wrapped"
		rm -r "$scratch/run"
		in_own_network "$PWD/build/selftests/mpi/mpi_costs" >>"$scratch/unwrapped"
	done
	for label in 'MPI_Barrier with --mpi / without' '  MPI_Send' '  MPI_Iprobe in a loop' '  MPI_Iprobe on its own'; do
		column=$((column + 1))
		row "$label" "$(median "$scratch/wrapped" "$column")" "$(median "$scratch/unwrapped" "$column")" ns
	done
}
