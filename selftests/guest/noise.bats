#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Disturbances that are injected into known calls, and found there by perfvar run.
# shellcheck disable=SC2016,SC2154 # awk and jq expand; guest.bash sets variables

load guest

kinds='irq softirq nmi preempted blocked page_fault migration frequency'

# With a governor that leaves the frequency to the tests.
machine() {
	unload
	insmod "$PERFVAR_FAKEHW_KO" "machine=$PERFVAR_MACHINE" table=1
	echo performance | tee /sys/devices/system/cpu/cpu?/cpufreq/scaling_governor
	load_module measure_gid=1000
}

# rows_of KIND CONDITION: counts that region's rows for which it holds. It can use count,
# ns and length_ns.
rows_of() {
	dump_rows <run/regions.bin | awk -v kinds="$kinds" -v kind="$1" '
		BEGIN { split(kinds, names) }
		$1 == kind {
			count = ns = 0
			length_ns = $5 - $4
			for (i = 8; i < NF; i += 3)
				if (names[$i + 1] == kind) { count = $(i + 1); ns = $(i + 2) }
			rows += ('"$2"')
		}
		END { print rows + 0 }'
}

@test "each kind is attributed to the calls that it hit, and to no others" {
	local timed=(irq softirq nmi blocked preempted) kind

	is_x86 || unset 'timed[2]'
	machine
	# shellcheck disable=SC2046 # a kind and an amount each
	record -- disturbed inject 100 page_fault 20 migration 0 frequency 0 $(printf '%s 1000 ' "${timed[@]}")
	holds '.sources.noise == "module" and [.missing[].what] == []'

	# The times themselves mean something only under -icount.
	for kind in "${timed[@]}"; do
		[ "$(rows_of "$kind" 'count >= 1 && ns > 0 && ns <= length_ns')" -ge 99 ]
	done
	[ "$(rows_of page_fault 'count == 20 && ns > 0')" -ge 99 ]
	[ "$(rows_of migration 'count == 1')" -ge 99 ]
	[ "$(rows_of frequency 'count == 1')" -ge 99 ]

	holds 'region("quiet").noise | [.page_fault, .migration, .frequency, .blocked, .nmi | values.count] | add == 0'
	timed holds 'region("quiet") | .noise.irq.calls < 0.2 * .count and .noise.migration.ns == null'
	holds '[.regions[] | select(.name != "frequency" and .name != "migration").noise | .frequency.count, .migration.count] | add == 0'
	holds "region(\"quiet\").noise | has(\"nmi\") == $(is_x86 && echo true || echo false)"
}

# bats test_tags=icount
@test "under -icount, the time lost is right within 10%" {
	local timed=(irq softirq nmi blocked preempted) kind truth

	is_x86 || unset 'timed[2]'
	machine
	for us in 1000 5000; do
		# shellcheck disable=SC2046 # a kind and an amount each
		record -- disturbed inject 20 $(printf "%s $us " "${timed[@]}")
		for kind in "${timed[@]}"; do
			# A sleep lasts longer than was asked, and is all that its call does.
			truth=$((20000 * us))
			[ "$kind" != blocked ] || truth=.sum_ns
			holds "region(\"$kind\") | $truth as \$truth | .noise.$kind.ns | near(\$truth; 0.1)"
		done
	done
}

@test "a user with the measure right gets it in nested calls, threads and children" {
	machine
	record_as_user -- sh -c 'disturbed nested && disturbed family'
	holds '.sources.noise == "module"'
	faults_are_in_their_calls
}

@test "without the module, perf's records give a user what they can" {
	unload
	paranoid 2
	record_as_user -i 20 -- disturbed inject 100 page_fault 20 migration 0 blocked 1000 preempted 1000
	holds '.sources.noise == "perf" and (why("noise from module") | contains("not loaded"))'
	timed [ "$(rows_of blocked 'count == 1 && ns > 400000 && ns <= length_ns')" -ge 99 ]
	[ "$(rows_of preempted 'count >= 1 && ns > 0 && ns <= length_ns')" -ge 99 ]
	[ "$(rows_of page_fault 'count == 20')" -ge 99 ]
	[ "$(rows_of migration 'count == 1')" -ge 99 ]
}

@test "with neither, a user gets the CPUs and an estimate of interrupts" {
	unload
	record_as_user -i 20 -- disturbed wander 10 40000
	holds '.sources.noise == "proc" and (why("switches and page faults of regions") | contains("paranoid is 3"))'
	holds 'region("busy").noise | del(.nmi) | keys == ["irq", "migration", "softirq"] and .migration.count >= 9'
	# The guest ticks 250 times a second.
	holds 'region("busy").noise.irq | .estimated and .ns == null and .count > 20'
	holds 'region("empty").noise.irq | has("count")'
	timed holds 'region("empty").noise.irq.count <= 1'
}

@test "regions have energy from the page, and short ones are marked" {
	hardware
	load_module measure_gid=1000
	run -0 record_as_user --region-energy -- disturbed wander 1 0
	says 'cannot count energy in regions'
	holds 'region("busy") | .energy_uj == null and .energy_too_short == null'

	echo 1000 >"$parameters/energy_gid"
	record_as_user --region-energy=10 -- sh -c 'instrumented_static calls 4 500000; disturbed wander 3 0'
	timed holds "region(\"call\") | .energy_calls == 4 and (.power_w | near($total_w; 0.05)) and (1000 * .energy_uj / .sum_ns | near($total_w; 0.05))"
	timed holds 'region("empty") | .energy_uj == null and .energy_too_short == 3'
	run -0 perfvar report run
	says 'too short'
	holds 'why("energy of short calls") | contains("needs a call to last 20 ms")'

	# In the emulator the snapshots come late, which is not the fault of a call's length.
	record --region-energy -- disturbed wander 10 10000
	holds 'region("busy") | .energy_too_short == 0 and .count == 10'
	holds '(region("busy").energy_calls < 10) == (why("energy of some long calls") | contains("came late"))'
}

@test "long calls have energy from the samples, with the module and without" {
	local sampled='region("call").sampled_energy.rapl'

	hardware
	record -- instrumented_static calls 2 1000000
	holds ".sources.energy == \"perf\" and region(\"call\").energy_uj == null and ($sampled.has_gaps | not)"
	timed holds "$sampled | (.power_w | near($total_w; 0.05)) and (.energy_uj - $total_w * .ns / 1000 | fabs) <= .error_uj"

	load_module
	record --region-energy=10 -- instrumented_static calls 2 1000000
	timed holds "region(\"call\").energy_uj as \$counted | $sampled.energy_uj | near(\$counted; 0.05)"
}

# bats test_tags=icount
@test "with the module, the report names each planted cause, and nothing in a quiet run" {
	machine
	while read -r scenario finding; do
		# A period needs seven preemptions inside the calls, and some fall between them.
		record -i 1000 -- troubled "$scenario" 1 "$([ "$scenario" = preempted ] && echo 1200 || echo 120)"
		holds ".sources.noise == \"module\" and (.findings | $finding)"
	done <<-'EOF'
		quiet length == 0
		irq .[0] | .region == "solve" and .cause == "irq" and .share > 0.8
		softirq .[0] | .cause == "softirq" and .share > 0.8
		sleeps .[0] | .cause == "blocked" and .share > 0.9
		faults .[0] | .cause == "page_fault" and .share > 0.8
		preempted .[0] | .cause == "preempted" and .cpu == 1 and (.period_ns | near(25e6; 0.02))
	EOF
}

# bats test_tags=arm64
@test "real counts of instructions tell more work from a disturbance" {
	machine
	record -i 1000 --region-events instructions -- troubled works 1 120
	holds '.findings[0] | .region == "solve" and .cause == "instructions" and .share > 0.9'
}
