#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# urja and PAPI's names, with counters, energy and frequencies.
# shellcheck disable=SC2016,SC2154 # jq and inner shells expand; the loaded files set variables
# bats file_tags=once,x86

load dvfs
load ../urja

export URJA_INTERVAL_MS=200

# The second row, since the first may be short.
watts_are_the_models() {
	read_rows energy.csv
	timed holds "map(select(.domain == \"INTEL-RAPL-1-PACKAGE\")) | (.[1:] | map(.value) | add) / (.[-1].timestamp - .[0].timestamp)
		| near($package_w * 1000; 0.15)"
	holds 'map(.domain) | unique | contains(["INTEL-RAPL-0-PACKAGE", "INTEL-RAPL-0-0-CORE", "INTEL-RAPL-1-1-DRAM"])'
}

@test "both energy backends name the zones alike, and a user gets energy and counters from the module" {
	hardware
	for backend in sysfs shell; do
		URJA_ENERGY_BACKEND=$backend urja sleep 2 2>errors
		[ ! -s errors ] || { cat errors && false; }
		watts_are_the_models
	done

	mkdir -p /run/public/{bin,lib} && rm ./*.csv
	cp "$build/bin/urja" /run/public/bin && cp "$liburja" /run/public/lib
	load_module measure_gid=1000 energy_gid=1000
	as_user env LD_PRELOAD=/run/public/lib/liburja.so URJA_LOGGER=csv sh -c 'plain short-threads 8 5000; sleep 2'
	watts_are_the_models
	read_rows
	holds 'totals("THREAD") | length == 24 and all(.value > 0) and all(select(.counter == "PAPI_TOT_INS").value > 1e7)'

	rmmod perfvar
	URJA_PAPI_EVENTS=perf::TASK-CLOCK as_user /run/public/bin/urja plain short-threads 8 5000
	read_rows
	holds 'totals("THREAD") | length == 8 and all(.value > 1e6)'
}

@test "each policy prints its line, and the frequency is restored however the program ends" {
	local show=(taskset -c 1 urja sh -c 'plain workers 1 900; cat "$1"' - "$cpufreq/policy1/cpuinfo_cur_freq")
	local counts='TOT_CYC: [0-9]+, TOT_INS: [0-9]+, L3_TCM: [0-9]+'

	machine
	URJA_LOGGER=naive URJA_NAIVE_MIN_FREQ=1200000 URJA_NAIVE_MAX_FREQ=3900000 "${show[@]}" >out
	grep -x 1200000 out
	grep -E "\]\[PAPI\]\[AGGREGATED\]> $counts, RATIO: 0.0(5|49)[0-9]+, STATUS: C, FREQ: 1200000$" out
	grep -F '][ENERGY]> INTEL-RAPL-0-PACKAGE: ' out
	[ "$(cat "$cpufreq/policy1/scaling_max_freq")" = 3200000 ]

	load_module
	URJA_LOGGER=trident "${show[@]}" >out
	grep -x 800000 out
	grep -E "\]\[TRIDENT\]\[AGGREGATED\]> $counts, RATIO: [0-9.]{8}, AVG: [0-9.]{8}, EFF: [0-9.]{8}, TRN: 0, STAT: CF, FREQ: 0.80 GHz$" out

	URJA_FSLLCM_PSTATES=3200000,2000000,800000 taskset -c 1 urja fsllcm sh -c 'while :; do :; done' >out 3>&- &
	reaches 1 2000000
	kill -KILL $!
	reaches 1 3200000
	grep -E '\]\[FSLLCM\]\[AGGREGATED\]> TOT_INS: [0-9]+, LLC_MISS: [0-9]+, MPKI: [0-9.]{7}, STATE: P_1/P_2, FREQ: 2.000 GHz$' out
}

@test "PAPI's presets, native names and derived events are counted" {
	hardware
	paranoid 1
	printf '%s\n' CPU,nhm 'EVENT,MIXED,DERIVED_POSTFIX,N0|3|*|N1|-|,INSTRUCTION_RETIRED,UNHALTED_CORE_CYCLES' \
		'EVENT,RATIO,DERIVED_POSTFIX,N0|N1|/|,INSTRUCTION_RETIRED,UNHALTED_CORE_CYCLES' >events
	PAPI_USER_EVENTS_FILE=events record -e PAPI_TOT_CYC,nhm::INSTRUCTION_RETIRED,MIXED,RATIO -- plain workers 1 300
	holds '.totals.counters | (3 * .["nhm::INSTRUCTION_RETIRED"] - .PAPI_TOT_CYC) as $sum | .MIXED | . > 1e8 and near($sum; 0.05)'
	holds 'why("RATIO") | contains("a ratio")'
}
