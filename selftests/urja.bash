# SPDX-License-Identifier: GPL-2.0-or-later
# Shared by the tests of urja.
# shellcheck disable=SC2034,SC2154 # for the tests; helpers sets build

liburja=$(realpath "$build/lib/liburja.so")
export URJA_CSV_PAPI_FILE=papi.csv URJA_CSV_ENERGY_FILE=energy.csv

# read_rows [FILE]: puts them into report.json, as objects.
read_rows() {
	jq -Rn '[inputs | split(",")] | .[0] as $keys | .[1:]
		| map([$keys, .] | transpose | map({(.[0]): (.[1] | tonumber? // .)}) | add)' \
		"${1:-papi.csv}" >report.json
}
