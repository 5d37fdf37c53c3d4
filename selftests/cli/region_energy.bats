#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# A region's energy from the samples, without the module. The program itself advances the counter of
# a stand-in powercap zone, so that the true energy of each region is known.
# shellcheck disable=SC2016 # the inner shell and jq expand

load ../helpers

# record_powered [OPTION]...: into the folder "run", with its report in report.json.
record_powered() {
	local zone=sys/class/powercap/intel-rapl:0

	[ ! -e /dev/perfvar ] || skip 'the module would be used in place of the stand-in'
	rm -rf run
	mkdir -p "$zone"
	echo package-0 >"$zone/name"
	echo 000000000000 >"$zone/energy_uj"
	echo 262143328850 >"$zone/max_energy_range_uj"
	unshare -rm sh -c 'mount --bind sys/class /sys/class && mount -t tmpfs none /sys/bus && exec "$@"' - \
		perfvar run -o run "$@" -- instrumented powered "$zone/energy_uj"
	perfvar report --json run >report.json
}

@test "long calls get their energy within the stated error, in every form of the report" {
	record_powered -i 10
	holds '.sources.energy == "powercap" and .sampled_energy_sources == {rapl: {needed_call_ns: 5e7, from_power: false}}'
	holds 'region("hot") | .energy_uj == null and .sampled_energy.rapl.ns == .sum_ns'
	holds 'region("brief").sampled_energy == null'
	for used in hot=80e6 cool=24e6 step=104e6; do
		timed holds "region(\"${used%=*}\").sampled_energy.rapl
			| (.energy_uj - ${used#*=} | fabs) <= .error_uj and .error_uj < 0.25 * .energy_uj"
	done

	run -0 perfvar report run
	says 'from samples that are 10.0 ms apart'
	says 'no energy for calls under 50.0 ms, such as those of brief; fix: mark a longer region'
	perfvar report --html page.html run
	has_table page.html 'Energy of the regions, from the samples'
	grep -q '<tr><th>Region</th>.*<th>max error</th>' page.html
}

@test "calls that are too short are explained only to those who ask" {
	record_powered -i 60000
	holds '.regions | all(.sampled_energy == null)'
	run -0 perfvar report run
	[[ $output != *"From samples"* && $output != *"give no energy"* ]]
	run -0 perfvar report --all run
	says 'such as those of step; fix: perfvar run -i '

	run -0 record_powered -i 60000 --region-energy
	says 'the report uses those for calls that are much longer than -i'
	run -0 perfvar report run
	says 'such as those of step; fix: perfvar run -i '
}

@test "missing samples and skipped calls give a lower bound, and no samples give no figure" {
	record_powered -i 10 --every 2
	run -0 perfvar report run
	says 'at least'
	says 'No error is given where some calls were not recorded.'

	record_powered -i 10
	sed -i '2~2s/[0-9]*$//' run/energy.csv
	perfvar report --json run >report.json
	holds 'region("step").sampled_energy.rapl | .has_gaps and .error_uj == null and .energy_uj < 104e6 and .power_w > 0'
	run -0 perfvar report run
	says "No error is given where the samples lack some of a region's time."

	sed -i '2,$s/[0-9]*$//' run/energy.csv
	perfvar report --json run >report.json
	holds 'region("step").sampled_energy.rapl | .has_gaps and .energy_uj == null and .power_w == null'
}

@test "GPUs and the node get rows of their own, where their sources are fast enough" {
	record_powered -i 10
	# The GPU draws three times as much as the package, and its source gives only power.
	awk -F, 'NR == 1 { print "begin_ns,end_ns,energy_uj,domain"; next }
		{ print $1 "," $2 "," 3 * $3 ",amdgpu-0" }' run/energy.csv >run/node-energy.csv
	for period_ns in 2e7 6e10; do
		jq ".node_energy = {since_ns: .start_ns, total: \"sum\", lacks: [], domains: [
			{name: \"package-0\", kind: \"cpu\", source: \"powercap\", in_node_total: true},
			{name: \"amdgpu-0\", kind: \"gpu\", source: \"hwmon\", in_node_total: true,
			 from_power: true, period_ns: ($period_ns | floor)}]}" run/run.json >manifest
		mv manifest run/run.json
		perfvar report --json run >"$period_ns.json"
		perfvar report run >"$period_ns.txt"
	done

	cp 2e7.json report.json
	holds '.sampled_energy_sources.gpus == {needed_call_ns: 1e8, from_power: true}'
	holds 'region("hot").sampled_energy | .rapl.power_w as $watts
		| (.gpus.power_w | near(3 * $watts; 1e-6)) and (.node.power_w | near(4 * $watts; 1e-6))'
	grep -q '^hot  *GPUs ' 2e7.txt
	grep -q "^The node's energy is the sum of the parts" 2e7.txt
	grep -q '^The figures for the GPUs come from readings of power' 2e7.txt

	cp 6e10.json report.json
	holds 'region("hot").sampled_energy | keys == ["rapl"]'
	run cat 6e10.txt
	says 'no energy of the GPUs for calls under 300 s, such as those of step; fix: mark a longer'
	[ "$(grep -c '^The samples give no' 2e7.txt)" -eq 1 ]
	run -1 grep "^The node's energy" 6e10.txt
}
