#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# libfileparser_plugin.so, in a stand-in for Score-P.
# shellcheck disable=SC2016,SC2154 # jq expands; helpers sets build

load ../helpers

export SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=2000

# host_as BUILD COMMAND TOKEN...: leaves the metrics in report.json, and messages in "errors".
host_as() {
	local plugin=$build/selftests/libfileparser_$1.so

	[ "$1" != plain ] || plugin=$build/lib/libfileparser_plugin.so
	# The sanitizers' runtimes cannot cope with all of a new kernel's address randomisation.
	setarch -R "scorep_host_$1" "$plugin" "${@:2}" >metrics 2>errors || { cat errors && return 1; }
	jq -s reverse metrics >report.json
}

host() {
	host_as plain "$@"
}

# bats test_tags=plain
@test "it describes, samples and lets go of every kind of metric, under both sanitizers" {
	for kind in plain address thread; do
		echo '500 2.5' | tee f g1 >g2
		SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=100 host_as "$kind" \
			'sleep 0.1; rm f; sleep 0.1; echo 490 3.5 >new; mv new f' \
			'same :uint@f+d' 'same :double@f+c=1;p;unit=V' 'uint@g?+' 'bad:f+r=x' 'gone:none+' 'g1+c=1;factor=2'
		holds 'map([.name, .type, .mode, .unit, .added]) == [["same ", 0, 5, "", true], ["same ", 2, 4, "V", true],
			["g1.r0.c0[g1]", 1, 5, "", true], ["g2.r0.c0[g2]", 1, 5, "", true], ["gone", 0, 5, "", false], ["g1.r0.c1", 2, 5, "", true]]'
		holds 'map(.values | unique) == [[-10, 0], [2.5, 3.5], [500], [500], [], [4]]'
		holds '(map(.times) | all(. == sort) and (add | all(. >= 0))) and (.[0].times | length) < (.[2].times | length)'
		[ "$(grep -c '^fileparser_plugin: ' errors)" -eq 4 ]
	done
}

@test "a run shorter than the period has a first and a last sample, also under Score-P 1" {
	export SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=60000000
	for old in '' NO_SYNCHRONISE=1; do
		echo 1 >f
		[ -z "$old" ] || export "${old?}"
		host 'echo 2 >f' a:f+ b:f+
		holds 'map(.values) == [[1, 2], [1, 2]]'
	done
}

@test "the period does not drift, and is 100 ms if it is no number" {
	echo 1 >f
	SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=5000 host 'sleep 1' f+
	timed holds 'def phase: map(. % 5000) | sort | .[10]; .[0].times | (.[1:22] | phase) - (.[-22:-1] | phase)
		| fabs | . < 1000 or . > 4000'
	SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=fast host 'sleep 0.45' f+
	timed holds '.[0].times | length >= 4 and length <= 3 + .[-1] / 1e5'
	grep PERIOD errors
}

# bats test_tags=plain
@test "within its memory the samples still cover the whole run" {
	echo 1 >f
	SCOREP_METRIC_FILEPARSER_PLUGIN_PERIOD=200 SCOREP_METRIC_FILEPARSER_PLUGIN_MEMORY_KB=1 \
		host_as address 'sleep 0.5' a:f+ b:f+
	timed holds 'all(.times | length >= 14 and length <= 32 and .[0] < 1e5 and .[-1] > 5e5
		and (.[length / 2 | floor] / .[-1] | . > 0.25 and . < 0.75))'
	[ "$(grep -c MEMORY_KB errors)" -eq 1 ]
}

@test "the program's locale changes nothing" {
	comma_locale
	echo 2.5 >f
	LC_ALL=comma host true 'double@f+factor=0.5'
	holds '.[0].values[0] == 1.25'
}
