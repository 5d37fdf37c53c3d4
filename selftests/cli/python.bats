#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Tests the Python module. install.bats tests how it is found in an installed tree.
# shellcheck disable=SC2016,SC2154 # an inner shell expands; helpers sets top and build
# bats file_tags=plain

load ../helpers

export PYTHONPATH=$top/lib/runtime/python PYTHONDONTWRITEBYTECODE=1
export LD_LIBRARY_PATH=$build/lib/runtime/core

# scenario NAME: it must pass its own checks in silence, both alone and recorded.
scenario() {
	local command=(python3 -X dev "$top/selftests/annotations/python_regions.py" "$1")

	run -0 "${command[@]}"
	[ -z "$output" ]
	record -- sh -c '"$@" >said 2>&1' - "${command[@]}"
	diff said /dev/null
	holds '.regions | all(.unmatched == 0)'
}

@test "blocks, functions and methods are timed, through recursion and exceptions" {
	scenario plain
	holds '[.regions[] | select(.count > 0) | {(.name): .count}] | add
		== {descend: 10, "Solver.solve": 1, static: 1, failing: 1, "failing block": 2, "sleep €": 1}'
	holds 'region("sleep €").min_ns >= 2e6'
}

@test "threads and processes can share a region" {
	scenario parallel
	holds '[.regions[] | select(.count > 0) | {(.name): .count}] | add == {threads: 400, fork: 100, spawn: 100}'
}

@test "a generator is timed only while it runs" {
	scenario generators
	holds 'region("echo").count == 6'
	timed holds 'region("echo").sum_ns < 4e7'
}

@test "coroutines and asynchronous generators are timed only while they run" {
	scenario coroutines
	holds 'region("wait").count == 6 and region("ticks").count == 10'
	timed holds 'region("wait").sum_ns < 4e7 and region("ticks").sum_ns < 4e7'
}

@test "outside perfvar run the module loads no library and leaves functions as they are" {
	python3 - <<-'EOF'
		import perfvar
		assert perfvar.region(len) is len
		assert "libperfvar" not in open("/proc/self/maps").read()
	EOF
}

@test "without its library the module warns, and the program runs on" {
	run -0 env -u LD_LIBRARY_PATH perfvar run -o run -- \
		python3 "$top/selftests/annotations/python_regions.py" plain
	says "Python's regions are not recorded"
}
