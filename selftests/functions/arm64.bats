#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# selftests/vm/functions.bats runs this in a guest. The module is loaded there.

load ../helpers
load ../functions

@test "first instructions" {
	check_prologues
}

@test "arguments and registers" {
	check_arguments
	check_registers
}

@test "exceptions and cancellation" {
	check_exceptions "$EXCEPTIONS"
	check_cancellation
}

@test "longjmp, coroutines and backtraces" {
	record --function leap --function jump_once -- nonlocal jumps 2000
	holds 'region("jump_once").count == 2000'
	record --function suspend -- nonlocal share_stack 1000
	record --function innermost -- callee trace
	counts '{ innermost: 1 }'
}

@test "later libraries and the C library" {
	check_plugins
	check_indirect_functions
}
