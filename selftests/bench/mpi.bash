# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --mpi, for selftests/bench/run.
