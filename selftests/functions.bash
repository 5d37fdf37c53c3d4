# SPDX-License-Identifier: GPL-2.0-or-later
# The checks of --function that run on both architectures.
# shellcheck disable=SC2016,SC2154 # jq's variables; helpers sets build

PATH=$build/selftests/functions:$PATH

# unnoticed [OPTION]... -- COMMAND...: the command prints the same when it is recorded.
unnoticed() {
	local options=()

	while [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	shift
	"$@" >alone
	record "${options[@]}" -- "$@" >recorded
	diff alone recorded
}

# counts OBJECT: the report has exactly these regions, with these numbers of calls.
counts() {
	holds "(.regions | map({ (.name): .count }) | add) == $1 and (.regions | all(.unmatched == 0))"
}

check_prologues() {
	local names

	names=$(perfvar functions --json callee '*ed_*@libprologues' | jq -r '.functions[].name')
	# shellcheck disable=SC2086 # split on purpose
	unnoticed --function 'moved_*' --function 'refused_*@libprologues' -- callee prologues $names
	holds "[.regions[] | select(.count == 3).name] == ($(jq -R . <<<"$names" | jq -s .) | map(select(startswith(\"moved_\"))))"
	holds '.regions | length >= 10'
	holds 'why("refused_loop") | contains("loops back")'
	holds 'why("refused_short") | contains("too short")'
}

check_arguments() {
	unnoticed --function 'take_*' -- callee arguments
	counts '{ take_many: 3000, take_variadic: 3000, take_errno: 3000 }'
}

# With --every and with a timer, each call goes through the library.
check_registers() {
	local option

	for option in --interval=100 --every=2 --calibrate; do
		record "$option" --function leaf -- callee registers 1100
		counts '{ leaf: 1100 }'
	done
}

check_cancellation() {
	record --function end_thread --function hold_resource -- nonlocal cancel
	counts '{ end_thread: 2, hold_resource: 2 }'
}

check_plugins() {
	unnoticed --function plugin_work --function open_by_jump -- callee plugins
	counts '{ plugin_work: 6 }'
	holds 'why("open_by_jump") | contains("must see the real caller")'
}

check_indirect_functions() {
	unnoticed --function strlen --function cos -- callee indirect 0
	holds 'region("cos").count == 50 and region("strlen").count >= 50'
}

# check_exceptions PROGRAM: the program is a build of exceptions.cpp.
check_exceptions() {
	unnoticed --function 'solver::*' -- "$1"
	counts '{ "solver::Grid::check": 16, "solver::Grid::operator[]": 6, "solver::again<int>": 6, "solver::Grid::name": 5 }'
}
