#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run --openmp, on programs of GCC and Clang that know nothing of perfvar.
# The programs have no sanitizer, and so cannot load an adapter that has one.
# bats file_tags=plain
# shellcheck disable=SC2016,SC2154 # jq expands; helpers.bash sets top

load ../helpers

setup_file() {
	export sources=$top/selftests/openmp

	cd "$BATS_FILE_TMPDIR" || return
	gcc -O2 -g -fopenmp "$sources/constructs.c" -o gcc
	gcc -O2 -g -fopenmp -shared -fPIC "$sources/constructs.c" -o plugin.so
	# Clang would name a construct that ends its function after that function's caller.
	clang -O2 -g -fopenmp -fno-optimize-sibling-calls "$sources/constructs.c" -o clang
	gcc -shared -fPIC "$sources/other_tool.c" -o tool.so
	export programs=$PWD OMP_WAIT_POLICY=passive
}

# record_openmp [OPTION]... -- COMMAND...: every begin must have had its end.
record_openmp() {
	record --openmp "$@"
	holds '.complete and (.regions | all(.unmatched == 0))'
}

# counts ROLE LIST: the numbers of calls of the regions "omp ROLE", in rising order.
counts() {
	holds "[.regions[] | select(.name | startswith(\"omp $1 at \")).count] | sort == $2"
}

# team EXPRESSION: it holds of the first construct's balance.
team() {
	holds ".regions[0].threads | $1"
}

@test "a thread with three times the work gives an imbalance of 50%, and the other one waits" {
	for compiler in gcc clang; do
		record_openmp -- "$programs/$compiler" uneven
		counts parallel '[5]'
		counts share '[10]'
		holds '.regions[0].label | test("^omp parallel at uneven \\(constructs.c:[0-9]+\\)$")'
		team '.size == 2 and .steps == 5 and .inner_wait_ns == 0'
		timed team '.imbalance | near(0.5; 0.2)'
		timed team '.late_tid as $late | .each[] | select(.tid == $late) | .tid != .pid and .closing_wait_ns < 3e7'
		timed team '.each[] | select(.tid == .pid).closing_wait_ns | near(1e8; 0.3)'
	done

	perfvar report run >text
	grep -Eq '^Across threads +threads +steps +imbalance +lost +waiting +most often late$' text
	[ "$(grep -Ec '^  thread [0-9]+ ' text)" -eq 2 ]
	perfvar report --html page.html run
	has_table page.html 'Balance across threads'
}

@test "an imbalance between inner barriers shows, although the threads' totals are equal" {
	for compiler in gcc clang; do
		record_openmp -- "$programs/$compiler" phases
		counts barrier '[20]'
		team '.steps == 11'
		timed team '(.imbalance | near(0.5; 0.2)) and (.each | all(.inner_wait_ns | near(1e8; 0.3)))'
	done
}

@test "tasks that run in a barrier are work, and not waiting" {
	for compiler in gcc clang; do
		record_openmp -- "$programs/$compiler" tasks
		team '.work_ns > 2e8'
		span=$(perfvar export run | awk -F, '/^omp parallel/ { print $7 - $6 }')
		team ".each | all(.start_delay_ns + .work_ns + .inner_wait_ns + .closing_wait_ns == $span)"
		timed team '.inner_wait_ns + .closing_wait_ns < 5e7'
	done
}

@test "every kind of construct and barrier gives its usual result, and is counted once" {
	export OMP_CANCELLATION=true
	libomp=$(clang -print-file-name=libomp.so.5)
	# The last of these is GCC's code on LLVM's runtime.
	for command in "$programs/gcc" "$programs/clang" "env LD_LIBRARY_PATH=. $programs/gcc"; do
		ln -sf "$libomp" libgomp.so.1
		read -ra words <<<"$command"
		record_openmp -- "${words[@]}" kinds
		counts parallel '[range(10) | 1]'
		counts share '[range(10) | 3]'
		record_openmp -- "${words[@]}" barriers
		counts barrier '[12]'
		record_openmp -- "${words[@]}" old
		counts share '[3]'
		record_openmp -- "${words[@]}" cancelled
		counts share '[3]'
	done
	env LD_LIBRARY_PATH=. KMP_VERSION=1 "$programs/gcc" old 2>&1 | grep -q LLVM
}

@test "teams that change in size are matched, also in a forked child" {
	record_openmp -- "$programs/gcc" forked
	counts share '[100]'
	team '.size == 4 and .calls == 30 and ([.each[].pid] | unique | length) == 2'
	record_openmp -- "$programs/clang" forked
	counts share '[10, 90]'
}

@test "nested constructs are recorded, and teams that run at once get no made-up balance" {
	for compiler in gcc clang; do
		record_openmp -- "$programs/$compiler" nested 1
		counts share '[2, 2]'
		record_openmp -- "$programs/$compiler" nested 2
		counts share '[2, 4]'
		counts barrier '[2, 4]'
		timed holds '[.regions[].threads | select(.).size] == [2]'
		run -0 perfvar report run
		says 'leaves out 2 calls'
	done
}

@test "the balance is given under --every only while the threads skip the same calls" {
	record_openmp --every 2 -- "$programs/gcc" uneven
	team '.calls == 3'
	for scenario in sizes phases; do
		record_openmp --every 3 -- "$programs/gcc" "$scenario"
		team '. == null'
		run -0 perfvar report run
		says 'constructs whose calls were not all recorded'
	done
}

@test "the teams of all ranks are summed up, and what they lose is that of one rank" {
	private_mpirun -n 2 perfvar run -o run --openmp -- "$programs/gcc" uneven
	perfvar report --json run >report.json
	team '.size == 2 and .calls == 10 and [.each[].rank] == [0, 0, 1, 1]'
	timed team '.lost_ns | near(5e7; 0.3)'
}

@test "many constructs are matched in a temporary file, and the report does not depend on it" {
	record_openmp --ring-rows 1048576 -- "$programs/clang" cost 2
	team '.calls == 101000'
	TMPDIR=absent perfvar report --json run >report.json
	holds '.regions[0] | .count == 101000 and .threads == null'
	holds 'why("the balance across threads") | contains("set TMPDIR")'
}

@test "C++ and Fortran constructs are named as their authors know them" {
	g++ -x c++ -O2 -g -fopenmp "$sources/constructs.c" -o c++
	record_openmp -- ./c++ throws
	holds '.regions[1] | .count == 2 and (.label | startswith("omp share at throws (constructs.c:"))'

	gfortran -O2 -g -fopenmp "$sources/uneven.f90" -o fortran
	record_openmp -- ./fortran
	holds '.regions[0] | .count == 5 and .label == "omp parallel at grid::relax (uneven.f90:15)"'
	timed team '.imbalance | near(0.5; 0.2)'
}

# Each copy knows only its own threads, and the plugin checks the numbers that they get.
@test "each plugin keeps its own copy of libgomp, even if another becomes global" {
	LC_ALL=C sed 's/libgomp\.so/libcopy.so/g' "$(gcc -print-file-name=libgomp.so.1)" >libcopy.so.1
	LC_ALL=C sed 's/libgomp\.so/libcopy.so/g' "$programs/plugin.so" >other.so
	LD_LIBRARY_PATH=. record_openmp -- python3 -c 'import ctypes, sys
plugins = [ctypes.CDLL(sys.argv[1]), ctypes.CDLL("./other.so", ctypes.RTLD_GLOBAL)]
for scenario in b"sizes", b"barriers":
	for plugin in plugins:
		assert plugin.run_constructs(2, (ctypes.c_char_p * 2)(b"", scenario)) == 0' "$programs/plugin.so"
	counts share '[3, 3, 50, 50]'
	counts barrier '[12, 12]'
}

@test "a plugin may run constructs while it is being loaded" {
	gcc -O2 -fopenmp -shared -fPIC -DAT_LOAD "$sources/constructs.c" -o early.so
	record_openmp -- timeout 20 python3 -c 'import ctypes; ctypes.CDLL("./early.so")'
	counts share '[2, 3]'
}

@test "the user's own OMPT tool keeps its place, and perfvar says so" {
	clang -fopenmp "$sources"/{constructs,other_tool}.c -o built_in
	for way in "OMP_TOOL_LIBRARIES=absent.so:$programs/tool.so" "LD_PRELOAD=$programs/tool.so" built_in; do
		rm -rf run
		if [ "$way" = built_in ]; then
			run -0 perfvar run -o run --openmp -- ./built_in old
		else
			run -0 env "$way" perfvar run -o run --openmp -- "$programs/clang" sizes
		fi
		says 'the other tool runs'
		says 'takes only one OMPT tool'
	done

	DECLINE=1 OMP_TOOL_LIBRARIES=$programs/tool.so record_openmp -- "$programs/clang" barriers
	counts share '[3]'
}

@test "a run without any construct says why that may be" {
	run -0 perfvar run -o none --openmp -- true
	says 'regions of OpenMP: no parallel construct was seen'
	OMP_TOOL=disabled run -0 perfvar run -o disabled --openmp -- "$programs/clang" sizes
	says 'fix: unset OMP_TOOL'
	run -0 perfvar run -o some --openmp -- "$programs/clang" sizes
	[[ $output != *OpenMP* ]]
}

@test "Debian's par2 writes the same files, and each of its blocks is a call" {
	mkdir alone recorded
	seq 300000 | tee alone/data >recorded/data
	par2 create -q -q -t2 -b200 alone/data
	record_openmp -- par2 create -q -q -t2 -b200 recorded/data
	diff -r alone recorded
	holds '.regions | max_by(.threads.calls) | .count == 200 and .threads.size == 2 and .threads.calls == 200'
}
