#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar metrics, and perfvar run --metric.
# shellcheck disable=SC2016,SC2154 # jq and inner shells expand; bats sets stderr

load ../helpers

# gives CONTENT SPEC VALUE: in the file "f". With no VALUE it must fail.
gives() {
	printf '%b' "$1" >f
	run --separate-stderr perfvar metrics --once "$2"
	[ "${lines[1]:-}" = "${3:-}" ] && [ $((status == 0)) -eq $(($# == 3)) ] && return
	echo "$2 gave '${lines[1]:-}', status $status: $stderr"
	return 1
}

@test "rows, columns and separators are the plugin's, with its quirks" {
	gives '1 2\n\n  3   4 5' 'm:f+r=2;c=1' 4
	gives '1\t2 3\n' 'm:f+c=1' 3
	gives '8|9\n6||7\n' 'm:INT@f+Column=1;L=1;Separator=|x' 7
	gives '1:2 3\n' 'm:f+r=0s=:;c=1' 3
	gives '1,2\n' 'm:f+s=,;c=1' 2
	gives '5 6\n' 'm:f+;;c=;x=1;c=1;b=9' 6
	gives '5 6\n' 'm:f+s=;c=1'
	gives '\xef\xbb\xbf5 6\r\n' 'f+' 5
}

@test "numbers end at a foreign character, and a wrong one is no value" {
	gives '-12.9' f+ -12
	gives '0090' f+ 90
	gives '0x1F' f+ 31
	gives '1f' uint_hex@f+ 31
	gives '2.5e-1x' float@f+ 0.25
	gives '18446744073709551615' uint@f+ 18446744073709551615
	gives '\x00\xfe\xff' 'int16_bin@f+b=1' -2
	gives '\x00\x00\x20\x41' float_bin@f+ 10
	gives '9223372036854775808' f+
	gives '-1' uint@f+
	gives 'information' double@f+
	gives '1e999' double@f+
	gives '\x01' int16_bin@f+
}

@test "a key, a factor and a unit; and what the plugin would read otherwise is read so" {
	local table='Total: 9 kB\n  Free:\t43100 kB\nFree: 5\nFree=6,7\n'

	gives "$table" 'f+key=Free:' 43100
	gives "$table" 'f+KEY=Free:;r=1;c=1' 5
	gives "$table" 'f+key=Free;r=2' 6
	gives "$table" 'f+key=Free:;factor=0.001;unit=MB' 43.1
	[ "${lines[0]}" = 'f.Free (MB)' ]
	gives "$table" 'f+key=Used:'
	says "row 'Used:'"
	gives '7025' 'm:f+scale=0.5;c=1' 25
	says 'factor='
}

@test "names: kept as given, made up, told apart, and safe in a spreadsheet" {
	mkdir -p zone:{2,10}
	echo 2 >zone:2/t && echo 10 >zone:10/t && echo 7 >'x*' && echo 8 >xy
	run -0 perfvar metrics --once "a b  :xy+,$PWD/zone:2/t+c=0" 'T:zone:*/t+' 'int8_bin@xy+' 'x*+' \
		'=1+1 "x":xy+' t:xy+ T:xy+ "/odd:$PWD/xy+"
	[ "${lines[0]}" = "a b  ,t.r0.c0,T[zone:2],T[zone:10],xy.b0,x*.r0.c0,\"'=1+1 \"\"x\"\"\",t,T #2,/odd" ]
	[ "${lines[1]}" = 8,2,2,10,56,7,8,8,8,8 ]
}

@test "a bad specification is marked, and a bad value has its file, row and column" {
	run -2 perfvar metrics --once 'é:int@f+c=1;r=MemFree:'
	[ "${lines[2]}" = '                ^^^^^^^^' ]
	says key=
	run -2 perfvar metrics --once 'm:long@f+'
	[ "${lines[2]}" = '    ^^^^' ]
	run -2 perfvar metrics --once memroy
	says 'memory and network'
	run -1 perfvar metrics --once 'none*+'
	says 'no file matches'

	gives 'a b\nc d\n' 'f+r=1;c=1'
	says "f: row 1, column 1: 'd' is not a number"
	gives '\xff\xfe5\x00' f+
	says UTF-16
	gives '1\r2\r' f+r=1
	says 'carriage return'
	mkfifo pipe
	run -1 perfvar metrics --once pipe+ /dev/zero+ .+
	says 'is a pipe'
	says '16 MiB'
	says 'Is a directory'
	touch {1..1025}.n
	run -2 perfvar metrics --once '*.n+'
	says 'the limit is 1024'
}

@test "a file is read once in a round" {
	run -0 perfvar metrics -i 1 -n 2 {a,b}':uint_hex@/proc/sys/kernel/random/uuid+'
	IFS=, read -r _ first second <<<"${lines[1]}"
	[ "$first" = "$second" ]
	[[ ${lines[2]} != *",$first" ]]
}

@test "rows keep to their grid, and follow a file that vanishes and is replaced" {
	echo 500 >f
	perfvar metrics -i 20 --json 'm:uint@f+d' >rows 2>errors 3>&- &
	wait_for '"m":0' rows
	rm f
	wait_for '"m":null' rows
	echo 490 >new && mv new f
	wait_for '"m":-10' rows
	sleep 1
	kill $!
	[ "$(wc -l <errors)" -eq 1 ]
	jq -s . rows >report.json
	timed holds '.[0].time_ns as $start | [.[-21:][] | (.time_ns - $start + 1e6) % 2e7] | sort | .[10] < 4e6'
}

@test "a run records metrics on its clock, also of a file that the command makes" {
	run -0 record -i 10 --metric memory,network --metric '-x; y :late+factor=2;unit=W' \
		--metric 'none:missing*+' -- sh -c 'sleep 0.1; echo 1 >late; sleep 0.1; echo 4 >new; mv new late'
	says 'cannot read metric -x; y  (W): late: row 0'
	holds '.complete and (.metrics[-1] | [.name, .unit, .first, .last, .min, .max] == ["-x; y ", "W", 2, 8, 2, 8] and .gaps > 0)'
	holds '(.metrics[0] | .name == "MemAvailable" and .min > 1e7 and .gaps == 0)
		and (.metrics[] | select(.name == "sent[lo]").first == 0) and why("metric none:missing*+") == "no file matches"'
	# The first is at the start, and the rest go with the counters' samples.
	[ "$(grep ,job, run/counters.csv | cut -d, -f1)" = "$(tail -n +3 run/metrics.csv | cut -d, -f1)" ]
	run -0 perfvar report run
	says 'MemAvailable (B)'

	run -2 perfvar run -o second --metric 'f+c=x' -- touch ran
	[ ! -e ran ]
	[ ! -e second ]
}

@test "every case of the plugin's grammar gives the right value" {
	local cases=$top/../shared/fileparser/cases.json

	[ -e "$cases" ] || skip 'the cases are not in ../shared'
	# jq would round the largest numbers.
	sed -E 's/"value": (-?[0-9][^,]*)/"value": "\1"/' "$cases" | jq -r '.[] | [
		if .content_hex then .content_hex | gsub("(?<byte>..)"; "\\x\(.byte)") else .content end,
		(.spec | sub("{FILE}"; "f")), (.value // empty | sub("\\.0$"; ""))] | "gives \(@sh)"' >cases.bash
	[ "$(grep -c '^gives ' cases.bash)" -eq 77 ]
	# shellcheck disable=SC1091 # made here
	. ./cases.bash
}
