#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The report's own times and its tree of regions, on recorded programs.
# shellcheck disable=SC2016,SC2154 # jq expands; helpers.bash sets top and build

load ../helpers

# build BODY: a program with the marks B("name") and E("name").
build() {
	cc -x c - -o program -I"$top/lib/runtime/core/include" -I"$top/uapi" -L"$build/lib/runtime/core" -lperfvar \
		-Wl,-rpath,"$build/lib/runtime/core" <<-EOF
		#include <perfvar.h>
		#include <stdio.h>
		#include <unistd.h>
		#define B(name) perfvar_begin(perfvar_region(name))
		#define E(name) perfvar_end(perfvar_region(name))
		int main(void) { $1 return 0; }
	EOF
}

STEPS='B("run"); for (int i = 0; i < 10; i++) {
	B("step"); B("solve"); usleep(2000); B("io"); E("io"); E("solve"); B("io"); E("io"); E("step");
} E("run");'

# bats test_tags=plain
@test "own times add up to the outermost region, and the tree has each path" {
	build "$STEPS"
	record -- ./program
	holds '([.regions[].own_ns] | add) == region("run").sum_ns'
	holds 'region("solve").own_ns >= 2e7 and region("io").own_ns == region("io").sum_ns'
	holds '.nesting_complete and [.nesting[] | [.name, .depth, .parent, .count]]
		== [["run", 0, null, 1], ["step", 1, 0, 10], ["solve", 2, 1, 10], ["io", 3, 2, 10], ["io", 2, 1, 10]]'

	perfvar report run >text
	grep -Eq '^Region +calls +sum +own +min' text
	grep -Eq '^    solve +10 .*%$' text
	perfvar report --html page.html run
	grep -q '<tr><th>Nesting</th>' page.html
}

@test "a flat run has no column of own times and no tree" {
	record -- instrumented calls 5 1000
	holds '.nesting == [] and (.regions | all(.own_ns == .sum_ns))'
	perfvar report run >text
	run -1 grep -Ew 'own|Nesting' text
}

# bats test_tags=plain
@test "own times are not guessed when calls have left no rows" {
	build "$STEPS"
	record --every 3 -- ./program
	holds '.nesting == null and (.nesting_complete | not) and (.regions | all(.own_ns == null))'
	run -0 perfvar report run
	says 'record without --every'

	build 'B("first"); E("first"); B("outer"); for (int i = 0; i < 3000000; i++) { B("inner"); E("inner"); }
		usleep(200000); E("outer");'
	record --ring-rows 1024 -- ./program
	holds 'region("inner").dropped > 0 and region("outer").own_ns == null and (.nesting_complete | not)'
	holds 'region("first") | .own_ns == .sum_ns'
}

# bats test_tags=plain
@test "the region that does the work is shown, however many larger ones are around it" {
	build 'char name[30][9]; for (int i = 0; i < 30; i++) { sprintf(name[i], "level%d", i); B(name[i]); }
		B("leaf"); usleep(200000); E("leaf"); for (int i = 30; i--;) E(name[i]);'
	record -- ./program
	run -0 perfvar report run
	grep -q '^leaf ' <<<"$output"
	says '11 smaller paths are left out'
	perfvar report --all run | grep -q '^ *\[30\] leaf '
}

# bats test_tags=plain
@test "the stretches between MPI calls take no time from the program's regions" {
	build 'B("solve"); B("after MPI_Init at a+0x1"); B("pack"); E("pack"); E("after MPI_Init at a+0x1");
		B("in MPI_Barrier at a+0x2"); E("in MPI_Barrier at a+0x2"); E("solve");'
	record -- ./program
	holds '[.nesting[].depth] == [0, 1, 1] and ([.regions[].own_ns] | add) == region("solve").sum_ns'
}
