#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar report, on a stored folder of format 1 whose right answers are known.
# Its figures are made up. It must stay readable by every later release.
# shellcheck disable=SC2016 # jq expands

load ../helpers

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$BATS_TEST_DIRNAME/format-1" run
	perfvar report --json run >clean.json
}

report() {
	run -0 --separate-stderr perfvar report --json run
	echo "$output" >report.json
}

# edit FILE COMMAND...: passes the clean file through a filter.
edit() {
	"${@:2}" <"$BATS_TEST_DIRNAME/format-1/$1" >"run/$1"
}

@test "the JSON has the right values" {
	report
	holds '.complete and .exit_status == 3 and .elapsed_ns == 2e9 and .sources == {clock: "module", counters: "perf", energy: "module"}'
	holds '[.threads[] | [.pid, .tid, .name, .counters["task-clock"]]] == [[10, 10, "solver", 1.5e9], [10, 11, "=a,b", 4e8], [10, 11, "reused", 5e7], [null, null, "other", 5e7]]'
	holds '.totals == {counters: {"task-clock": 2e9, cycles: 6e9}, coverage: {cycles: 0.75}} and (.threads[2].counters | has("cycles") | not)'
	holds '.energy_uj == {"package-0": 6e7, "cores-0": 4e7, "dram-0": 4e6, "gpu-0": null, psys: 9e7}'
	holds '.energy_total_uj == 6.4e7 and .energy_has_gaps and .power_w["dram-0"] == 4 and .power_total_w == 34'
	holds 'region("solve") | [.count, .recorded, .dropped, .migrated, .sum_ns, .min_ns, .median_ns, .max_ns] == [7, 5, 2, 1, 25000, 1000, 3000, 9000]'
}

@test "the text fits one screen" {
	perfvar report run | diff "$BATS_TEST_DIRNAME/format-1.txt" -
}

@test "long tables are cut to the largest rows, unless --all" {
	# shellcheck disable=SC2046 # one name for each number
	record -- instrumented names $(seq -f 'name%g' 25)
	run -0 perfvar report run
	says '15 smaller regions are left out'
	[ "$(grep -c '^name' <<<"$output")" -eq 10 ]
	[ "$(perfvar report --all run | grep -c '^name')" -eq 25 ]

	# shellcheck disable=SC2046 # one name for each number
	record -- instrumented names $(seq -f 'name%g' 11)
	run -0 perfvar report run
	says '1 smaller region is left out; --all lists it.'
}

@test "what is not a run folder is refused by name" {
	run -1 perfvar report nowhere
	says 'cannot open the run folder nowhere'
	run -1 perfvar report .
	says 'is not a run folder: it has no run.json'
}

@test "a newer format is refused by name" {
	edit run.json jq '.format_version = 2'
	run -1 perfvar report run
	says 'has format version 2, and this perfvar reads up to version 1'
}

@test "a damaged manifest is refused with the place" {
	edit run.json head -n 5
	run -1 perfvar report run
	says 'run/run.json is damaged or cut off at line 6'
	edit run.json jq '.start_ns = "soon"'
	run -1 perfvar report run
	says '"start_ns" is missing or has the wrong type'
	edit run.json iconv -t UTF-16
	run -1 perfvar report run
	says 'save it as UTF-8'
	truncate -s 1G run/run.json
	run -1 perfvar report run
	says 'larger than the limit'
}

@test "unknown columns and keys are ignored" {
	edit counters.csv sed '1s/^/later,/; 2,$s/^/x,/'
	edit energy.csv sed '1s/$/,later/; 2,$s/$/,x/'
	edit run.json jq '.later = {}'
	perfvar report --json run | diff clean.json -
}

@test "files saved again by an editor or a spreadsheet give the same report" {
	for script in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/,/;/g; s/a;b/a,b/' 's/,/\t/g; s/a\tb/a,b/' \
		'1s/^/My run\n\n/' 's/$/\n,,\n/' '1s/.*/\U&/' 's/$/,,/' \
		's/00,/00.0,/g' 's/^6000000000/6.000000000E+09/'; do
		edit counters.csv sed "$script"
		edit energy.csv sed "$script"
		perfvar report --json run | diff clean.json -
	done
	edit run.json sed '1s/^/\xef\xbb\xbf/; s/$/\r/'
	perfvar report --json run | diff clean.json -
}

@test "a bad cell is named, and the other rows are used" {
	edit energy.csv sed '2s/,30000000,/,3.0E+07,/'
	report
	says "run/energy.csv is damaged: line 2, column package-0_uj: '3.0E+07' is not a whole number"
	holds '(.complete | not) and .energy_uj["package-0"] == 3e7 and .energy_has_gaps'
}

@test "a lost column is named, and does not pass for a lower total" {
	edit energy.csv cut -d, -f1,2,4-
	report
	says 'its header has no package-0_uj column'
	holds '.energy_total_uj == null'
}

@test "a file that is cut off is named, wherever the cut is" {
	edit counters.csv head -c -3
	report
	says 'run/counters.csv is damaged: line 8 has no line end'
	edit counters.csv head -n 4
	report
	says 'it is cut off; 3 of its 7 rows are used'
	holds '.totals.counters["task-clock"] == 1e9'

	edit regions.bin head -c 329
	report
	says 'run/regions.bin is damaged: it is cut off at byte 329; 2 of its 5 rows are used'
	holds 'region("solve").recorded == 2'
}

@test "damaged blocks are named and skipped" {
	printf X | dd of=run/regions.bin bs=1 seek=40 conv=notrunc
	report
	says 'fail their checksum, the first at byte 0'
	holds '.regions[0] | .recorded == 5 and (.name | contains("name lost"))'
}

@test "a missing file is named, and the rest is reported" {
	rm run/counters.csv run/energy.csv
	mkfifo run/energy.csv
	report
	says 'cannot read run/counters.csv: No such file'
	says 'cannot read run/energy.csv'
	holds '.threads == [] and .energy_uj == null and region("solve").count == 7'
}

@test "an overlong line costs only itself, whatever the line ends" {
	perfvar report --json run | jq -c .totals >expected
	{ head -n 1 run/counters.csv; printf '%070000d\n' 0; tail -n +2 run/counters.csv; } >spoilt
	for end in '\n' '\r' '\r\n'; do
		awk -v ORS="$end" 1 spoilt >run/counters.csv
		perfvar report --json run | jq -c .totals | diff expected -
	done
}

@test "a file from another run is named, even if it has as many rows" {
	rm -r run
	perfvar run -o first -i 60000 --metric memory -- instrumented calls 5 5000
	perfvar run -o second -i 60000 --metric memory -- instrumented calls 5 5000
	perfvar run -o longer -i 5 --metric memory -- instrumented calls 9 5000
	for file in {second,longer}/{regions.bin,counters.csv,metrics.csv}; do
		# The first release stored no checksum.
		for filter in . 'del(.end.regions_checksum)'; do
			rm -rf run && cp -r first run && cp "$file" run
			jq "$filter" first/run.json >run/run.json
			report
			says "run/${file#*/} is not the file that this run wrote"
			holds '.complete | not'
		done
	done
}

@test "several folders are reported in turn, and one that fails does not hide the others" {
	cp -r run second
	run -0 perfvar report run second
	[ "$(grep -c '^Command' <<<"$output")" -eq 2 ]
	says $'==> second <==\nCommand'
	run -1 --separate-stderr perfvar report --json run nowhere second
	echo "$output" >report.json
	holds 'map([.folder, .exit_status]) == [["run", 3], ["second", 3]]'
	run -2 perfvar report --html page.html run second
}
