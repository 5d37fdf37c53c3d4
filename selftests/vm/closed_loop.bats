#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The cpufreq governor against the simulated processor. The emulator's CPUs take turns, and
# would apply each other's limits late, so this has one CPU.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

# The model runs on while the host stalls the guest. No governor can make up for that.
holds_and_saves() {
	"$top/selftests/vm/run" --smp 1 -- "$top/selftests/bench/governed" governor server "$1" 8 >report.json
	timed holds '.slowdown_percent < 6 and .saving_percent > 3'
}

@test "in a closed loop budget holds and saves energy, for a program that waits for memory" {
	holds_and_saves memory
}

@test "in a closed loop budget holds and saves energy, for a program whose phases alternate" {
	holds_and_saves alternating
}
