#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The page of a report: its contents, its size, and its controls in a browser.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers
load pinned

write_page() {
	perfvar report --json --html page.html run >report.json
}

# in_browser CHECK...: runs those checks of page.py, with no network to reach.
in_browser() {
	timeout 120 unshare -rn python3 -B "$BATS_TEST_DIRNAME/page.py" "$@"
}

invent_steps() {
	"$top/selftests/culprits/invent_steps.py" run --periods 20 --rival "$1"
}

# The Nth of 25 regions has N calls, and their order by time is another one. A run that has not chosen
# its step has a region for each function that it timed.
invent_regions() {
	invent_steps cron
	jq 'del(.end.step)' run/run.json >manifest && mv manifest run/run.json
	sed -i 1q run/{steps,stacks,delays}.csv
	awk 'BEGIN {
		now = 1e9
		for (n = 1; n <= 25; n++)
			for (call = 0; call < n; call++) {
				ns = int((n * 7 % 26) ^ 2 * 40000 / n)
				printf "%.0f,%.0f,7,7,0,0,0,name%d\n", now, now + ns, n
				now += ns
			}
	}' >>run/steps.csv
}

@test "each finding has its culprits and a figure, and the timeline and the flame graph respond" {
	invent_steps cron
	write_page
	holds '.findings | length == 2'
	in_browser findings timeline flame_graph other_media
	grep -q '@license .*dygraphs' page.html
}

@test "the names of tasks, functions and steps stay text, also in the timeline's data" {
	hostile="</script><!--<script><b>&amp;<img src=x onerror=document.title='x'>\\u003c"
	invent_steps '</script><!--<b>'
	python3 - "$hostile" <<-'END'
		import json, pathlib, sys
		for name, old in ("frames.csv", "first"), ("steps.csv", "advance"):
		    path = pathlib.Path("run", name)
		    path.write_text(path.read_text().replace(old, old + sys.argv[1]))
		manifest = json.load(open("run/run.json"))
		manifest["end"]["step"]["function"] += sys.argv[1]
		json.dump(manifest, open("run/run.json", "w"))
	END
	write_page
	holds '[.regions[0].label, .findings[].culprits[0].name] | length == 3 and all(contains("</script><!--"))'
	in_browser names findings timeline flame_graph
}

@test "tables open with their largest rows, and sort, filter and fold, also in a comparison" {
	invent_regions
	write_page
	perfvar compare --html compared.html run run >/dev/null 2>&1
	in_browser tables comparison
}

@test "the page has every row and sentence of the text" {
	copy_pinned_runs
	invent_steps cron
	for name in run governed threads ranks calibrated tacvar damaged; do
		perfvar report --all --html page.html "$name"
		perfvar report --all "$name" >text
		python3 - <<-'END'
			import html, re, sys
			page = html.unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "`", open("page.html").read())))
			page = " ".join(page.split())
			for line in open("text"):
			    # A table's first heading names the table in the text, and the column on the page.
			    line = re.sub("^(Slowest calls|Above the median|Across ranks|Timer|Times|Noise|Counts)  ",
			                  "Region ", line)
			    # The text numbers its findings, and joins notes that have the same reason.
			    for part in re.split("[,:] ", re.sub(r"^ +\d\. ", "", line).rstrip(",:\n")):
			        if " ".join(part.split()) not in page:
			            sys.exit(f"the page lacks: {line}")
		END
	done
}

@test "without dygraphs the page says so, and keeps its plain figures" {
	invent_steps cron
	PERFVAR_DYGRAPHS=$PWD/nowhere write_page
	grep -q 'did not find the chart library dygraphs' page.html
	in_browser findings without_timeline
}

# bats test_tags=plain
@test "the page stays under 5 MB with a thousand ranks, and with many regions and calls" {
	invent_run run node 1 200 1000
	write_page
	holds '.ranks == 1000 and .findings[0].pattern == "slow_node"'
	grep -q 'id="finding-1-places"' page.html
	[ "$(stat -c %s page.html)" -lt 1500000 ]

	rm -r run
	many_rows run 1000000 300 4
	write_page
	[ "$(stat -c %s page.html)" -lt 5000000 ]
}

@test "figures that would take the page over 5 MB are left out, and the page says so" {
	mkdir bin
	cat >bin/gnuplot <<-END
		#!/bin/sh
		"$(command -v gnuplot)" "\$@" && yes '' | head -n 900000 >>"\${2%.gp}.svg"
	END
	chmod +x bin/gnuplot
	invent_steps cron
	PATH=$PWD/bin:$PATH write_page
	[ "$(stat -c %s page.html)" -lt 5000000 ]
	grep -q 'id="finding-[12]-calls"' page.html
	grep -q 'A figure is left out here' page.html
}
