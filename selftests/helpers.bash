# SPDX-License-Identifier: GPL-2.0-or-later
# Shared by the bats files. Each test starts in an empty folder.
# shellcheck disable=SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0
top=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
build=${PERFVAR_BUILD:-$top/build}
PATH=$build/bin:$build/selftests:$PATH

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# At the top of a file whose tests judge measured times: a busy host can spoil a try.
allow_for_stalls() {
	# shellcheck disable=SC2034 # for bats
	BATS_TEST_RETRIES=2
}

# record [OPTION]... -- COMMAND...: into the folder "run", with its report in report.json.
record() {
	rm -rf run
	perfvar run -o run "$@"
	perfvar report --json run >report.json
}

# holds EXPRESSION: it must be true of report.json.
holds() {
	# shellcheck disable=SC2016 # jq's variables
	local helpers='
		def region($name): .regions[] | select(.name == $name);
		def named($name): [.threads[] | select(.name == $name)];
		def why($what): [.missing[], .passed_over[] | select(.what == $what).why] | join("");
		def totals($tag): map(select(.tag == "CUMULATIVE/" + $tag));
		def near($value; $share): (. - $value | fabs) <= $value * $share;'

	[ "$(jq "$helpers $1" report.json)" = true ] && return
	echo "not true: $1"
	jq -c . report.json | cut -c-20000
	return 1
}

# After "disturbed nested" and "disturbed family". First touches of code and stack add a few.
faults_are_in_their_calls() {
	# shellcheck disable=SC2016 # jq's variables
	holds '[{inner: 100, first: 400, second: 300, outer: 700, thread: 800, child: 100} | to_entries[]] as $planted
		| [$planted[] as $entry | region($entry.key).noise.page_fault.count - $entry.value] | length == 6 and all(. >= 0 and . < 25)'
	holds 'region("parent").noise.page_fault.count | . >= 1100 and . < 1300'
}

# says TEXT: the last "run" printed it.
says() {
	[[ "$output" = *"$1"* || "${stderr:-}" = *"$1"* ]] && return
	echo "did not say: $1"
	return 1
}

# wait_for PATTERN FILE
wait_for() {
	for _ in $(seq 600); do
		! grep -qs "$1" "$2" || return 0
		sleep 0.05
	done
	echo "'$1' never came in $2"
	return 1
}

# mpirun listens on every interface, so it gets a network of its own.
private_mpirun() {
	unshare -rn sh -c 'ip link set lo up && exec mpirun --allow-run-as-root --oversubscribe "$@"' - "$@"
}

# comma_locale: makes the locale "comma", which has a decimal comma and points between thousands.
comma_locale() {
	export LOCPATH=$PWD/locales
	mkdir -p "$LOCPATH"
	localedef -i de_DE -f ISO-8859-1 "$LOCPATH/comma"
	[ "$(LC_ALL=comma locale decimal_point)" = , ]
}

# install_for_file: in setup_file. The tree is moved, as a user may do, to $prefix.
install_for_file() {
	MAKEFLAGS='' make -s -C "$top" install PREFIX="$BATS_RUN_TMPDIR/first"
	mv "$BATS_RUN_TMPDIR/first" "$BATS_FILE_TMPDIR/moved"
	export prefix=$BATS_FILE_TMPDIR/moved
	export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
}
