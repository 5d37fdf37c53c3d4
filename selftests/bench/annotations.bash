# SPDX-License-Identifier: GPL-2.0-or-later
# The benchmarks of --annotations, for selftests/bench/run.
