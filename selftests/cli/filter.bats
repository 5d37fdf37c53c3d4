#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar filter and filt.x.
# shellcheck disable=SC2016,SC2154 # awk expands; helpers sets top

load ../helpers

outputs=(tr_hist.csv sim_cdf.csv wd.out er.out ep.out)

# The true times are normal, around 12000 with a deviation of 250.
setup() {
	cd "$BATS_TEST_TMPDIR" && filter_cases bell . 20000
}

filter() {
	perfvar filter --json "$@" >report.json
}

# is AWK_CONDITION
is() {
	awk "BEGIN { exit !($1) }" || ! echo "not true: $1"
}

@test "it finds the true quantiles, and writes FilT's files the same every time" {
	run -0 --separate-stderr filt.x
	[ -z "$stderr" ]
	md5sum "${outputs[@]}" >sums
	filter -n 5
	md5sum -c sums
	holds '.noise_explains and .enough_samples and .measurements == 20000'
	holds '.quantiles | (.[3] | .low_ns < 12000 and 12000 < .high_ns and .high_ns - .low_ns < 30)
		and (.[5].filtered_ns | near(12320; 0.002)) and .[5].measured_ns > 14000'

	awk -F', ' 'NR > 1 && $1 <= edge || $2 < 0 { exit 1 } { edge = $1; sum += $2 }
		END { exit $2 != 0 || (sum - 1) ^ 2 > 1e-12 }' tr_hist.csv
	awk -F', ' '$1 != NR - 1 || ($3 / ($2 - $3) - $4) ^ 2 > 1e-12 { exit 1 } END { exit NR != 1001 }' sim_cdf.csv
	is "($(awk -F', ' '{ sum += $3 < 0 ? -$3 : $3 } END { print sum / NR }' sim_cdf.csv) - $(cat wd.out)) ^ 2 < 1e-4"
	is "($(cat wd.out) / $(awk '{ sum += $1 } END { print sum / NR }' met.csv) / $(cat er.out) - 1) ^ 2 < 1e-6"
	is "$(cat ep.out) < 1e-6 && $(cat wd.out) < 20"
}

@test "-w and -l shape the bins, and -x, -y and -z cut" {
	filt.x -w 100
	awk -F', ' '$1 !~ /^[0-9]+00$/ || NR > 1 && $1 != edge + 100 { exit 1 } { edge = $1 }' tr_hist.csv
	filt.x -w 10 -l 0.05
	awk -F', ' '$1 % 10 || NR > 1 && share < 0.05 { exit 1 } { share = $2 } END { exit NR < 15 }' tr_hist.csv

	filt.x -z 0.5
	is "($(awk -F', ' 'NR <= 501 { sum += $3 < 0 ? -$3 : $3 } END { print sum / 501 }' sim_cdf.csv) - $(cat wd.out)) ^ 2 < 1e-4"
	filter -x 0.2 -y 0.25
	holds '.measurements == 16000 and .noise_samples == 15000 and .quantiles[6].measured_ns < 12600'
}

@test "ticks, columns and files as people save them give the same result" {
	filt.x -o clean
	awk '{ print $1 * 2.5 }' met.csv >met.ticks
	awk '{ printf "%.5E\n", $1 * 2.5 }' tf.csv >tf.ticks
	perfvar filter -g 2.5 -m met.ticks -s tf.ticks -o ticks
	{ printf '\xef\xbb\xbfMy times\r\n\r\nns;\r\n' && sed 's/.*/"&";\r/' met.csv; } >saved.csv
	tr '\n' '\r' <tf.csv | head -c -1 | perfvar filter saved.csv - -o saved
	{ echo 'rank;Time;noise' && paste -d';' met.csv tf.csv | sed 's/^/0;/; s/$/,0/'; } >table.csv
	perfvar filter --column time --noise-column noise table.csv table.csv -o table
	perfvar filter --column time table.csv -o mixed
	perfvar filter <(iconv -t utf-16 met.csv) <(gzip <tf.csv) -o wide
	for folder in ticks saved table mixed wide; do
		diff -r clean "$folder"
	done
}

@test "it says when the noise cannot explain the measurements, or there is too little" {
	run -0 perfvar filter <(seq 5000 5000 5000000 | awk '{ print 9000 + NR % 7 }') tf.csv
	says 'cannot explain the measurements'
	run -0 perfvar filter tf.csv met.csv
	says 'it is longer than they are'
	run -0 perfvar filter met.csv <(head -20 tf.csv)
	says 'too small: it has 20 values'
}

@test "bad input gets its place and cause, and earlier outputs stay" {
	filt.x
	md5sum "${outputs[@]}" >sums
	: >empty.csv
	printf '1\n2\nfast\n' >text.csv
	printf 'nan\n2\n' >nan.csv
	printf '0,100,523\n' >columns.csv
	printf 'a;b\n1.234;5\n' >thousands.csv
	echo 1700000000000000000 >stamps.csv
	mkdir -p blocked/ep.out
	while IFS='|' read -r expected arguments message; do
		# shellcheck disable=SC2086 # split on purpose
		run "-$expected" filt.x $arguments
		says "$message"
	done <<-'EOF'
		1|-m empty.csv|empty.csv is empty
		1|-s absent.csv|cannot read absent.csv
		1|-s text.csv|text.csv: line 3: 'fast' is not a number
		1|-m nan.csv|line 1: 'nan' is not a number
		1|-m columns.csv|name a column with --column
		1|-m thousands.csv --column a|line 2, column a: '1.234' could be in thousands
		1|-m thousands.csv --column c|no header with the column c
		1|-m stamps.csv|not timestamps
		1|-o blocked|cannot write blocked/ep.out
		2|-l 1.5|from 0 to 1
		2|-x -0.1|from 0 to 1
		2|-y 1|below 1
		2|-w 0|the width in ns, takes a number from
		2|-g 0|-g takes
	EOF
	run -1 filt.x -w 0.001 -m <(seq 1000 1000 10000000)
	says 'too small a width'
	run -1 bash -c 'trap "" XFSZ; ulimit -f 20; filt.x -x 0.1 -l 0.1'
	says 'File too large'
	md5sum -c sums
	[ -z "$(find . -name '*.new' -o -path './blocked/*.csv')" ]
}

# draw_from HISTOGRAM: 100000 values, evenly by probability.
draw_from() {
	awk -F', *' '{ edge[NR] = $1; below[NR + 1] = below[NR] + $2 }
		END {
			for (i = 0; i < 100000; i++) {
				p = (i + 0.5) / 100000 * below[NR]
				while (below[bin + 2] < p) bin++
				print int(edge[bin + 1] + (edge[bin + 2] - edge[bin + 1]) * (p - below[bin + 1]) / (below[bin + 2] - below[bin + 1]))
			}
		}' "$1"
}

@test "on TacVar's real measurement it agrees with FilT's result" {
	local data=$top/../shared/filter

	[ -e "$data/met_hist.csv" ] || skip "TacVar's test data is not in ../shared"
	filter <(draw_from "$data/met_hist.csv") <(draw_from "$data/tf_hist.csv")
	draw_from "$data/filt_out.csv" >theirs
	holds ".noise_explains and .relative_distance < 0.001
		and (.quantiles[2].filtered_ns | near($(sed -n 25000p theirs); 0.002))
		and (.quantiles[3].filtered_ns | near($(sed -n 50000p theirs); 0.002))
		and (.quantiles[4].filtered_ns | near($(sed -n 75000p theirs); 0.002))"
}

@test "a first line that is no number is not dropped in silence" {
	{ echo '#DIV/0!' && seq 5000 5300; } >met.csv
	seq 300 >tf.csv
	run -0 perfvar filter
	says 'met.csv: the text up to line 1 is taken as a title'
}

@test "a spreadsheet's row of totals is not taken for a measurement" {
	{ echo id,ns; seq -f '1,%g' 1000 1100; echo Total,106050; } >table.csv
	run -1 perfvar filter --column ns --noise-column ns table.csv table.csv
	says "line 103 starts with 'Total'"
}

@test "--column also serves a table of noise, whose header is no title" {
	seq -f '3,%g' 1000 1100 | sed 1irank,ns >met.csv
	seq -f '3,%g' 100 | sed 1irank,ns >tf.csv
	run -0 perfvar filter --column ns
	[[ $output != *title* ]]
}
