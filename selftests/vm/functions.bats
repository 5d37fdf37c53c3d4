#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar run --function on arm64: on a first-generation processor, and on one with SVE, branch
# target identification and pointer authentication.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

# passes_on CPU
# Inside a test, the first "bats" on the path is an inner script of bats, which cannot start a run.
passes_on() {
	aarch64-linux-gnu-g++ -O2 -mbranch-protection=standard "$top/selftests/functions/exceptions.cpp" -o exceptions
	"$top/selftests/vm/run" --arch arm64 --cpu "$1" --smp 1 --timeout 900 -- \
		env EXCEPTIONS="$PWD/exceptions" /usr/bin/bats "$top/selftests/functions/arm64.bats"
}

@test "functions are patched on a plain arm64 processor" {
	passes_on cortex-a57
}

@test "functions are patched on an arm64 processor with SVE, BTI and PAC" {
	passes_on max,pauth-impdef=on
}
