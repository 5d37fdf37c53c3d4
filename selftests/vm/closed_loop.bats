#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The cpufreq governor against the simulated processor. The emulator's CPUs take turns, and
# would apply each other's limits late, so this has one CPU and the host to itself.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

@test "in a closed loop budget holds, and saves energy" {
	for workload in memory alternating; do
		"$top/selftests/vm/run" --smp 1 -- "$top/selftests/bench/governed" governor server "$workload" 8 >report.json
		holds '.slowdown_percent < 6 and .saving_percent > 2'
	done
}
