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

# has_crashed: a program of this test has died of a signal, even if no status showed it.
has_crashed() {
	grep -Eq 'Segmentation fault|Bus error|Illegal instruction|Aborted|core dumped' \
		"$BATS_OUT" - <<<"${output:-}${stderr:-}" || grep -Eqs '"signal": ?[0-9]' report.json
}

# timed CHECK...: a check that judges a measured time, which a stalled host can spoil. If it is
# false, the test starts again, at most twice. No other failure is retried, and the tally counts
# the lines that are printed here.
timed() {
	local result=0

	"$@" || result=$?
	[ "$result" -ne 0 ] || return 0
	if [ "$result" -eq 1 ] && [ "$BATS_TEST_TRY_NUMBER" -le 2 ] && ! has_crashed; then
		echo "# retry: $BATS_TEST_DESCRIPTION: $(tr -s '\n\t' ' ' <<<"$*" | cut -c-200)" >&3
		# shellcheck disable=SC2034 # for bats
		BATS_TEST_RETRIES=2
	fi
	return "$result"
}

# is EXPRESSION: shell arithmetic as a command, for "timed".
is() {
	(($1))
}

# record [OPTION]... -- COMMAND...: into the folder "run", with its report in report.json.
record() {
	rm -rf run
	perfvar run -o run "$@"
	perfvar report --json run >report.json
}

# holds EXPRESSION: it must be true of report.json. The status is 1 if it is false, and 2 if it
# cannot be judged. In jq a missing value is less than any number and "all" is true of an empty
# list, so a check of an absent key would pass. Here both are errors.
holds() {
	# shellcheck disable=SC2016 # jq's variables
	local strict=$1 result helpers='
		def region($name): .regions[] | select(.name == $name);
		def named($name): [.threads[] | select(.name == $name)];
		def why($what): [.missing[], .passed_over[] | select(.what == $what).why] | join("");
		def totals($tag): map(select(.tag == "CUMULATIVE/" + $tag));
		def all(check): if length == 0 then error("the list is empty") else all(.[]; check) end;
		def near($value; $share): (. - $value | fabs) <= $value * $share;'

	# Multiplying by one fails for null, and changes no number.
	strict=${strict// < / * 1 < } strict=${strict// <= / * 1 <= }
	strict=${strict// > / > 1 * } strict=${strict// >= / >= 1 * }
	result=$(jq "$helpers $strict" report.json) && [ "$result" = true ] && return
	echo "not true: $1"
	jq -c . report.json | cut -c-20000
	[ "$result" = false ] && return 1
	return 2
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
	# A report wraps its sentences wherever a line is full.
	[[ "$(sed -z 's/\n */ /g' <<<"$output")" = *"$1"* ]] && return
	echo "did not say: $1"
	return 1
}

# has_table PAGE TITLE: the page has a table under a heading that matches TITLE.
has_table() {
	grep -A 2 "^<h2>$2</h2>" "$1" | grep -q '^<tr><th>'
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

# mpirun listens on every interface, so it gets a network of its own. Open MPI leaks, from
# components that it has unloaded by the time the sanitizer could tell them from our code.
private_network() {
	LSAN_OPTIONS=detect_leaks=0 unshare -rn sh -c 'ip link set lo up && exec "$@"' - "$@"
}

private_mpirun() {
	private_network mpirun --allow-run-as-root --oversubscribe "$@"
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
