#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Tests "perfvar run --annotations", on the real Kokkos, LIKWID and PAPI and a stand-in for NVTX.
# shellcheck disable=SC2016,SC2154 # inner shells and jq expand; helpers sets top and build

load ../helpers

sources=$top/selftests/annotations
other_tool=$build/selftests/annotations/libother_tool.so
PATH=$build/selftests/annotations:$PATH

# annotated COMMAND...: records it, and leaves what it and perfvar printed in $output.
annotated() {
	run -0 record --annotations -- "$@"
}

# counts_are OBJECT: the report has exactly these regions and calls, and no unmatched ones.
counts_are() {
	holds "([.regions[] | {(.name): .count}] | add // {}) == $1 and ([.regions[].unmatched] | add // 0) == 0"
}

# Kokkos's headers take seconds to compile, so the tests share one program.
build_kokkos() {
	kokkos=$BATS_FILE_TMPDIR/kokkos
	[ -e "$kokkos" ] || c++ -isystem /usr/include/trilinos "$sources/kokkos_kernels.cpp" -o "$kokkos" \
		-ltrilinos_kokkoscore
}

@test "NVTX's ranges are recorded, with domains and every kind of string" {
	annotated nvtx_ranges kinds
	[ -z "$output" ]
	counts_are '{narrow: 10, "wide é€𝄞": 10, attributes: 10, "solver:registered": 10, started: 30,
		"io:started": 10, "io:read": 10, "buffer 0": 5, "buffer 1": 5}'
}

@test "NVTX's ranges keep their own lengths when they overlap" {
	annotated nvtx_ranges overlapping
	counts_are '{first: 1, "other:second": 1, copy: 4}'
	holds 'region("other:second").min_ns >= 1e6 and region("copy").min_ns >= 2e7'
	timed holds 'region("first").max_ns < 1e6 and region("copy").max_ns < 4e7'
}

@test "a range that another thread ends is left out with a note, and spoils no other" {
	annotated nvtx_ranges handed-over
	says '"request" was ended by a thread that did not have it open'
	counts_are '{request: 3, outer: 1}'
	holds 'why("long-lived NVTX ranges") == ""'
}

# bats test_tags=threaded
@test "threads that meet the same names at once lose no call" {
	annotated nvtx_ranges threads
	holds '.regions | length == 100 and all(.count == 160 and .unmatched == 0)'
}

@test "a range that is open at a fork ends in both processes" {
	annotated nvtx_ranges forked
	counts_are '{both: 2, child: 1}'
}

@test "empty and long names are recorded, with a note" {
	annotated nvtx_ranges odd-names
	says 'some marks have no name'
	says 'more than 255 bytes'
	holds 'region("(unnamed)").count == 3 and (.regions | length == 4)'
	holds '[.regions[] | select(.name | test("^é+\\.\\.\\.é+ #[0-9a-f]{8}$")).count] == [2, 2]'
}

@test "names without end leave the earlier ones exact, with a note" {
	annotated nvtx_ranges numbered
	says '"step 3071" and later new names were not recorded'
	holds '(.regions | length == 3072 and all(.unmatched == 0)) and region("step").count == 20000
		and region("step 3070").count == 2'
}

@test "pushes and pops that do not match are harmless, and get notes" {
	annotated nvtx_ranges unbalanced
	says 'popped more ranges than it had pushed'
	says 'pushed more than 512 ranges'
	says 'more than 256 ranges started at once'
	holds '[.regions[] | select(.count + .unmatched > 0) | [.name, .count]]
		| sort == [["afterwards", 1], ["deep", 511], ["outermost", 1]]'
}

# bats test_tags=plain
@test "Kokkos's kernels, regions and sections are recorded, and unnamed kernels are demangled" {
	build_kokkos
	annotated "$kokkos"
	says 'sum 4950'
	says 'some kernels have no label'
	counts_are '{step: 5, section: 5, sleep: 5, sum: 5, scan: 5, "5point": 5,
		"main::{lambda(int)#5}": 5, "mesh::Sweep/mesh::Inner": 5}'
	holds 'region("sleep").min_ns >= 2e6 and region("step").min_ns > region("sleep").min_ns'
}

# bats test_tags=plain
@test "another tool for Kokkos keeps all its calls, however it was chosen, and perfvar says so" {
	kept() {
		[ "$(grep -c '^other tool: ' <<<"$output")" -eq 25 ]
		says "$other_tool chooses another tool"
		counts_are '{}'
	}
	build_kokkos
	KOKKOS_PROFILE_LIBRARY=$other_tool annotated "$kokkos"
	kept
	annotated bash -c 'KOKKOS_PROFILE_LIBRARY=$1 bash -c "$0"' "$kokkos" "$other_tool"
	kept
	annotated "$kokkos" --kokkos-tools-library="$other_tool"
	kept
}

# Newer versions of Kokkos warn about the old variable, and abort if the two differ.
# bats test_tags=plain
@test "Kokkos's two variables never differ, and a newer Kokkos gets only the new one" {
	local ours

	ours=$(realpath "$build/lib/libperfvar-annotations.so")
	KOKKOS_TOOLS_LIBS='' annotated env
	says "KOKKOS_TOOLS_LIBS=$ours"
	says "KOKKOS_PROFILE_LIBRARY=$ours"
	annotated env KOKKOS_TOOLS_LIBS=other.so env
	[ "$(grep ^KOKKOS_ <<<"$output")" = KOKKOS_TOOLS_LIBS=other.so ]

	c++ -x c++ -c -fPIC - -o newer.o <<-'EOF'
		#include <cstdlib>
		namespace Kokkos {
		class InitializationSettings;
		void initialize(const InitializationSettings &) { std::getenv("KOKKOS_TOOLS_LIBS"); }
		}
	EOF
	echo 'int system(const char *); int main(void) { return system("env"); }' >main.c
	cc -shared newer.o -o libnewer.so
	cc main.c newer.o -o built_in
	cc main.c -Wl,--no-as-needed ./libnewer.so -o shared
	for program in built_in shared; do
		annotated "./$program"
		[ "$(grep ^KOKKOS_ <<<"$output")" = "KOKKOS_TOOLS_LIBS=$ours" ]
	done
}

@test "another tool for NVTX stays in place, and perfvar says so" {
	NVTX_INJECTION64_PATH=$other_tool annotated nvtx_ranges kinds
	says 'other tool: NVTX'
	says "NVTX_INJECTION64_PATH=$other_tool chooses another tool"
	holds 'why("regions of NVTX") != "" and why("regions of annotations") == ""'
}

# bats test_tags=plain
@test "likwid-bench's marker agrees with its own timing, and still reaches LIKWID" {
	LD_PRELOAD=$other_tool annotated likwid-bench -t copy -w N:100kB:1 -i 100000
	says 'other tool: start bench'
	says 'other tool: stop bench'
	annotated likwid-bench -t copy -w N:100kB:1 -i 100000
	counts_are '{bench: 1}'
	timed holds "region(\"bench\").sum_ns / 1e9 | near($(awk '/^Time:/ { print $2 }' <<<"$output"); 0.03)"
}

# bats test_tags=plain
@test "Fortran's markers are recorded once, and PAPI still writes its own results" {
	gfortran "$sources/markers.f90" "$top/selftests/lib/default_pmu.c" -o markers -llikwid -lpapi
	PAPI_EVENTS=perf::TASK-CLOCK ./markers >alone
	rm -r papi_hl_output
	PAPI_EVENTS=perf::TASK-CLOCK annotated ./markers
	[ "$output" = "$(cat alone)" ]
	counts_are '{likwid: 7, papi: 7}'
	[ "$(grep -c '"name": *"papi"' papi_hl_output/*.json)" -eq 7 ]
}

# bats test_tags=plain
@test "a plugin's markers get the libraries' own results, also after tail calls and a reload" {
	cc -O2 -shared -fPIC -x c - -o plugin.so -llikwid -lpapi <<-'EOF'
		#include <likwid.h>
		#include <papi.h>
		int start(void) { return likwid_markerStartRegion("likwid"); }
		int stop(void) { return likwid_markerStopRegion("likwid"); }
		int begin(void) { return PAPI_hl_region_begin("papi"); }
		int end(void) { return PAPI_hl_region_end("papi"); }
	EOF
	cat >host.py <<-'EOF'
		import ctypes, _ctypes
		for _ in range(2):
		    plugin = ctypes.CDLL("./plugin.so")
		    print(plugin.start(), plugin.begin(), plugin.end(), plugin.stop())
		    _ctypes.dlclose(plugin._handle)
	EOF
	export PAPI_EVENTS=NONE
	python3 host.py >alone
	grep -q -- '^-14 ' alone
	annotated python3 host.py
	[ "${lines[0]}" = "$(head -n 1 alone)" ]
	counts_are '{likwid: 2, papi: 2}'
}

@test "a program without marks gets a clear message, also if it has other regions" {
	annotated perfvar-stencil -n 20 -s 10
	says 'no mark of Kokkos, NVTX, LIKWID or PAPI reached perfvar'
	holds 'why("regions of annotations") | contains("--function")'
}

# bats test_tags=plain
@test "a static program is not made to load the adapter" {
	cc -static -I"$top/selftests" -I"$top/lib" "$sources"/nvtx_{ranges,client}.c -o static 2>/dev/null
	annotated ./static kinds
	says 'no tool serves NVTX'
	says 'linked statically'
	holds 'why("regions of annotations") == ""'
}
