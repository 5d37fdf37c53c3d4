# SPDX-License-Identifier: GPL-2.0-or-later
# Makes the outputs that pinned.bats compares, from the run folders in pinned/.

# copy_pinned_runs: into the current folder. "damaged" is "governed" with three files cut off.
copy_pinned_runs() {
	local file

	cp -r "$BATS_TEST_DIRNAME"/pinned/{governed,threads,ranks,calibrated,tacvar} .
	cp -r governed damaged
	for file in damaged/{regions.bin,energy.csv,decisions.csv}; do
		truncate -s $(($(stat -c %s "$file") * 2 / 3)) "$file"
	done
}

print_texts() {
	perfvar report governed threads ranks calibrated tacvar damaged
	perfvar compare --fail-above 5% governed damaged || echo "exit status $?"
}

print_json() {
	perfvar report --json governed threads ranks calibrated tacvar damaged
	perfvar compare --json --fail-above 5% governed damaged || true
}

print_export_sums() {
	local name

	for name in governed threads ranks calibrated damaged; do
		perfvar export -o "$name.out" "$name"
		perfvar export --format perfetto -o "$name.out/perfetto.json" "$name"
		perfvar export --format otf2 -o "$name.out" "$name" >/dev/null
		otf2-print "$name.out/traces.otf2" >"$name.out/otf2.txt"
		sha256sum "$name.out"/{calls.csv,readings.csv,perfetto.json,otf2.txt}
	done
}
