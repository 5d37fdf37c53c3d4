#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run --function on programs as Debian ships them.
# shellcheck disable=SC2016,SC2154 # jq's variables

load ../helpers
load ../functions

# bats file_tags=plain

melt=(lmp -in /usr/share/lammps/examples/melt/in.melt -log none)

# record_lammps OPTION...: MPI would otherwise start a daemon that outlives LAMMPS.
record_lammps() {
	rm -rf run
	OMPI_MCA_ess_singleton_isolated=1 private_network perfvar run -o run "$@" -- "${melt[@]}" >lammps.txt
	perfvar report --json run >report.json
}

# table_ns SECTION: prints the time that LAMMPS's own table gives.
table_ns() {
	awk -v section="$1" '$1 == section && $2 == "|" { print $5 * 1e9 }' lammps.txt
}

# loop_ns REGION: prints the sum of its calls but the first, which LAMMPS makes before its loop.
loop_ns() {
	perfvar export run | awk -F, -v region="$1" 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		$column["region"] == region && seen++ { sum += $column["end_ns"] - $column["begin_ns"] }
		END { printf "%.0f\n", sum }'
}

# patchable PROGRAM OBJECT SHARE: at least that share of the object's functions can be timed.
patchable() {
	perfvar functions --json "$1" "*@$2" >report.json
	holds ".functions | length > 1400 and (map(select(.refusal == null)) | length) >= $3 * length"
}

@test "LAMMPS's own timing table agrees with ours within 3%" {
	record_lammps --function '*::PairLJCut::compute' --function '*::Neighbor::build' --step '*::Neighbor::decide'
	counts '{ "LAMMPS_NS::PairLJCut::compute": 251, "LAMMPS_NS::Neighbor::build": 13, "step of LAMMPS_NS::Neighbor::decide": 249 }'
	timed holds "$(loop_ns LAMMPS_NS::PairLJCut::compute) | near($(table_ns Pair); 0.03)"
	timed holds "$(loop_ns LAMMPS_NS::Neighbor::build) | near($(table_ns Neigh); 0.03)"
	timed holds "region(\"step of LAMMPS_NS::Neighbor::decide\").sum_ns | near($(awk '/^Loop time/ { print $4 * 1e9 }' lammps.txt); 0.03)"
}

@test "with every function of liblammps patched, LAMMPS computes the same" {
	patchable lmp liblammps 0.99
	private_network "${melt[@]}" | grep -E '^ +[0-9]+ +[0-9.]+ +-' >alone
	record_lammps --function '*@liblammps'
	[ "$(wc -l <alone)" -eq 6 ]
	grep -E '^ +[0-9]+ +[0-9.]+ +-' lammps.txt | diff alone -
	holds '(.regions | length > 200 and all(.unmatched == 0)) and region("LAMMPS_NS::PairLJCut::compute").count == 251'
	jq -e '.end.functions | .patched >= 0.99 * .matched and .unfinished == []' run/run.json
}

@test "with every function of python3 patched, a script prints the same" {
	patchable /usr/bin/python3 python3 0.98
	cat >script.py <<-'EOF'
		import asyncio, concurrent.futures, sqlite3, subprocess
		with concurrent.futures.ThreadPoolExecutor(4) as pool:
		    print(list(pool.map(lambda n: sorted(map(str, range(n)))[n // 2], range(9000, 9008))))
		print(asyncio.run(asyncio.sleep(0.01, "woken")), subprocess.check_output(["echo", "child"]))
		print(sqlite3.connect(":memory:").execute("select 6 * 7").fetchall())
	EOF
	unnoticed --function '*@python3' --function sqlite3_step -- /usr/bin/python3 script.py
	holds '(.regions | length > 300 and all(.unmatched == 0)) and region("sqlite3_step").count == 2'
	jq -e '.end.functions | .patched >= 0.98 * .matched and (.given_up | length) > 0' run/run.json
}
