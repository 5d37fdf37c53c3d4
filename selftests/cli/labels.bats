#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Regions that are named after a site in the code are shown by function, file and line.
# shellcheck disable=SC2016 # jq expands

load ../helpers

SOLVE='{function: "ns::solve", file: "/src/cg.cpp", line: 12}'

# set_sites MANIFEST OBJECT
set_sites() {
	jq ".end.sites = $2" "$1" >edited.json
	mv edited.json "$1"
}

# spiky FOLDER OFFSET: a run with a finding, whose one region is at that offset.
spiky() {
	invent_run "$1" instructions 1 2000 1 "step at app+$2"
	set_sites "$1/run.json" "{\"app+$2\": $SOLVE}"
}

@test "each site gets a label of its own, from what is known of it" {
	record -- instrumented names 'a at app+0x1000' 'b at app+0x1000' 'a at app+0xf00' 'a at app+0x20' \
		'a at my app+0x20' 'app+0x30' 'a at app+0x40' 'a at app+0x50' 'a at app+0x60' 'xapp+0x30'
	set_sites run/run.json '{"app+0x1000": {function: "main"}, "app+0xf00": {function: "main.cold"},
		"app+0x20": '"$SOLVE"', "my app+0x20": {file: "b.f90", line: 3}, "app+0x30": {function: "f\u001b"},
		"app+0x40": {}, "app+0x50": {function: 7, line: "x"}, "app+0x60": {function: ("t" * 5000)}}'
	perfvar report --json run >report.json
	holds '[.regions[].label] == ["a at main #2", "b at main #2", "a at main #1", "a at ns::solve (cg.cpp:12)",
		"a at b.f90:3", "f\\x1b", "a at app+0x40", "a at app+0x50", "a at " + "t" * 160 + "...", "xapp+0x30"]'
	holds '.regions[0].name == "a at app+0x1000"'
}

@test "the rank that knows most of a site gives its label" {
	invent_run run none 1 100 3 'step at app+0x10'
	set_sites run/rank-1.run.json "{\"app+0x10\": $SOLVE}"
	set_sites run/rank-2.run.json '{"app+0x10": {function: "ns::solve"}}'
	perfvar report --json run >report.json
	holds '[.regions[].label] == ["step at ns::solve (cg.cpp:12)"]'
}

@test "people see only the label, and programs also get the stored name" {
	local label='step at ns::solve (cg.cpp:12)'

	spiky run 0x10
	perfvar report run >text
	perfvar report --html page.html run
	perfvar compare --html compared.html run run >compared
	perfvar export --format perfetto run >trace.json
	for file in text page.html compared.html trace.json; do
		grep -qF "$label" "$file"
		run -1 grep -F app+0x "$file"
	done

	perfvar report --json run >report.json
	holds ".findings[0] | .region == \"step at app+0x10\" and .label == \"$label\" and (.summary | contains(\"$label\"))"
	perfvar export --format otf2 -o trace run
	otf2-print -G trace/traces.otf2 | grep -F "Name: \"$label\"" | grep -qF 'Aka. "step at app+0x10"'
	perfvar export run | awk -F, '{ print $1 "|" $NF }' | uniq >columns
	[ "$(cat columns)" = "region|label"$'\n'"step at app+0x10|$label" ]
}

@test "an option takes the stored name or the label" {
	spiky run 0x10
	seq 100 >noise
	perfvar filter --json -o first -s noise --region 'step at app+0x10' run >by_name
	perfvar filter --json -o second -s noise --region 'step at ns::solve (cg.cpp:12)' run | diff by_name -
	run -1 perfvar filter -s noise --region 'step at ns::solve' run
	says "did you mean 'step at ns::solve (cg.cpp:12)'"
	echo '1 0 -1 10 1 -1 -1 1 10 -1 1 1 1 -1 -1 -1 -1 -1' >jobs.swf
	perfvar sim run -w jobs.swf --sockets 1 --profile run --step 'step at ns::solve (cg.cpp:12)'
}

@test "waiting at a barrier gets no finding, although the same times in a share do" {
	for role in share:1 barrier:0; do
		invent_run "${role%:*}" instructions 1 2000 1 "omp ${role%:*} at app+0x10"
		perfvar report --json "${role%:*}" >report.json
		holds ".findings | length == ${role#*:}"
	done
}

@test "compare pairs the sites of two builds, and those of a run without labels" {
	spiky old 0x10
	spiky new 0x90
	perfvar compare --json old new >report.json
	holds '[.regions[] | .name, .label] == ["step at app+0x10", "step at ns::solve (cg.cpp:12)"]'

	spiky bare 0x10
	set_sites bare/run.json null
	perfvar compare --json old bare >report.json
	holds '.regions | length == 1'

	set_sites new/run.json '{"app+0x90": {function: "other"}}'
	run -0 perfvar compare old new
	says 'only new has the region step at other'
}
