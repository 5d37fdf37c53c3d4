#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# What Documentation/files.rst says of every reader. Each function reads the file $1 and prints a result.
# shellcheck disable=SC2154,SC2317 # helpers sets top; the functions are called by name

load ../helpers
load ../sim

samples() { perfvar filter -o filtered --json "$1" noise | jq -c .quantiles; }
column() { perfvar filter -o filtered --json --column ns "$1" column.clean | jq -c .quantiles; }
trace() { perfvar governor replay --policy naive --set min_freq=1000000 --set max_freq=2000000 "$1"; }
jobs_of() { perfvar sim run --json "$@" | jq -c '[.jobs, .sockets, .makespan_s]'; }
json() { jobs_of --sockets 8 -w "$1"; }
swf() { jobs_of -w "$1"; }
sacct() { jobs_of -w "$1"; }
layout() { jobs_of -c config.ini -l "$1" -w jobs.json; }
ini() { jobs_of -c "$1" -w jobs.json; }
conf() { perfvar config "$1" --consumer npb-omp >/dev/null && grep define tacvar_generated_config.h; }
campaign() { rm -rf c && perfvar campaign init c --spec "$1" && cat c/campaign.sha256; }
readers=(samples column trace json swf sacct layout ini conf campaign)

make_clean_files() {
	seq 1000 1200 >samples.clean
	seq 0 200 | sed 's/..$//; s/^.\?$/&5/' >noise
	seq -f '7,%g' 1000 1200 | sed 1iid,ns >column.clean
	printf '%s\n' instructions,llc_misses 1000,1 1000,500 >trace.clean
	make_jobs '0 10 3' '2 10 7'
	make_trace 8 '0 10 3 20' '2 10 7 20'
	make_config 1
	cp jobs.json json.clean && cp trace.swf swf.clean && cp layout.csv layout.clean && cp config.ini ini.clean
	printf '%s\n' 'JobID|Submit|Elapsed|NCPUS' '7|2026-02-28T23:59:00|01:00:00|4' >sacct.clean
	printf '%s\n' TACVAR_TIMER=clock_gettime TACVAR_COUNTER_{BACKEND=asm,COUNT=1,NAMES=cycles} >conf.clean
	perfvar campaign init example
	cp example/campaign.json campaign.clean
}

@test "every reader takes gzip, UTF-16, a byte order mark, any line ends and empty rows" {
	set -o pipefail
	make_clean_files
	for reader in "${readers[@]}"; do
		"$reader" "$reader.clean" >expected
		run ! grep null expected
		for change in gzip 'iconv -t UTF-16' 'sed 1s/^/\xef\xbb\xbf/;s/$/\r/' 'tr \n \r' 'head -c -1' 'sed G'; do
			echo "$reader: $change"
			$change <"$reader.clean" >changed
			"$reader" changed | diff expected -
		done
	done
}

@test "names of columns and keys may be in any letter case" {
	set -o pipefail
	make_clean_files
	for reader in column trace json swf sacct ini conf campaign; do
		echo "$reader"
		case $reader in
		json | campaign) sed -E '/"(cg|stencil|syscall)":/!s/"\w+":/\U&/g' ;;
		ini) sed -E 's/^\w+ =/\U&/' ;;
		conf) sed -E 's/^\w+=/\L&/' ;;
		*) sed '1s/.*/\U&/' ;;
		esac <"$reader.clean" >changed
		"$reader" "$reader.clean" >expected
		"$reader" changed | diff expected -
	done
}

# bats test_tags=plain
@test "endless lines and nesting are refused by name, in 256 MiB" {
	set -o pipefail
	make_clean_files
	ulimit -v $((256 << 10))
	for reader in "${readers[@]}"; do
		for filler in 1 '['; do
			echo "$reader: $filler"
			run -1 "$reader" <(head -n 1 "$reader.clean"; tr '\0' "$filler" </dev/zero)
			says /dev/fd/
			[[ $output != *'out of memory'* ]]
		done
	done
}
