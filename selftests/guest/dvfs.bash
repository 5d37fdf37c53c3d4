# SPDX-License-Identifier: GPL-2.0-or-later
# Shared by the tests of frequency control.
# shellcheck disable=SC2034,SC2154 # for the tests; guest sets variables

load guest

cpufreq=/sys/devices/system/cpu/cpufreq
fakehw=/sys/module/perfvar_fakehw/parameters

governors() {
	local file

	for file in "$cpufreq"/policy*/scaling_governor; do
		[ ! -e "$file" ] || echo "$1" >"$file"
	done
}

# machine [PARAMETER]...: the fake hardware at its top frequency, running code that misses often.
machine() {
	governors performance
	hardware cpufreq=1 mpki=50 "$@"
	governors performance
}

teardown() {
	chcpu -e 1-3 >/dev/null
	governors performance
	paranoid 3
}

# reaches CPU KHZ: keeps that CPU busy until the hardware runs at that frequency.
reaches() {
	local file=/sys/devices/system/cpu/cpu$1/cpufreq/cpuinfo_cur_freq

	# shellcheck disable=SC2016 # the inner shell expands
	timeout 20 taskset -c "$1" sh -c 'until read -r khz <"$1" && [ "$khz" = "$2" ]; do :; done' \
		- "$file" "$2" && return
	echo "CPU $1 runs at $(cat "$file") kHz, not $2"
	return 1
}
