#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# perfvar functions, which shares its reading of objects with perfvar run --function.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

# The sanitized build has no programs to patch.
programs=$top/build/selftests/functions

@test "the functions of a program and its libraries are listed, with the reasons for refusals" {
	run -0 perfvar functions "$programs/callee"
	[[ $output =~ callee.*take_many.*libprologues.so.*refused_loop\ \ \(cannot\ be\ timed:\ it\ loops ]]
	[[ $output != *libc.so* && $output != *.cold* ]]
	perfvar functions --json "$programs/libplugin.so" 'plugin_*' >report.json
	holds '.functions | length == 1 and (.[0] | .name == "plugin_work" and .refusal == null and .bytes > 0)'
	run -0 perfvar functions ls malloc
	says libc.so
}

@test "a pattern that matches nothing, and a file that is no program, are explained" {
	run -1 perfvar functions "$programs/callee" Take_Mani
	says "did you mean 'take_many'"
	run -1 perfvar functions ./absent
	says 'cannot open ./absent'
	printf '#!/bin/sh\n' >script
	run -1 perfvar functions ./script
	says 'not a valid ELF file'
	run -2 perfvar functions
}

@test "a name that is too long for a region is shortened, and stays different from its like" {
	long=$(printf 'x%.0s' {1..300})
	printf 'void %s(void) {}\n' "${long}a$long" "${long}b$long" | cc -shared -x c - -o liblong.so
	perfvar functions --json ./liblong.so 'xx*' >report.json
	holds '.functions | map(.name) | (unique | length) == 2 and all(length <= 247)'
}

@test "a damaged or cut-off object gives a list or a message, and never a crash" {
	RANDOM=1
	for round in $(seq 60); do
		cp "$programs/libprologues.so" libdamaged.so
		for _ in 1 2 3 4 5 6; do
			printf '%b' "\\x$(printf %x $((RANDOM % 256)))" |
				dd of=libdamaged.so bs=1 seek=$((RANDOM % (round % 2 ? 2000 : 16000))) conv=notrunc status=none
		done
		((round % 10)) || truncate -s $((RANDOM % 16000)) libdamaged.so
		run perfvar functions ./libdamaged.so
		((status <= 1))
	done
}

@test "a jump from far away into a function's first bytes is found, wherever it lies" {
	[ "$HOSTTYPE" = x86_64 ] || skip 'a patch on arm64 replaces one whole instruction'
	for jump in jmp jne nop; do
		for shift in {0..16}; do
			printf '%s\n' '.type target, @function; .globl target; target: xor %eax, %eax' \
				'1: .fill 8, 1, 0x90; ret; .size target, . - target' \
				".fill 1000 + $shift, 1, 0x90; ${jump/j*/$jump 1b}; .fill 100, 1, 0x90" |
				cc -shared -nostdlib -x assembler - -o libfar.so
			perfvar functions --json ./libfar.so target >report.json
			holds "(.functions[0].refusal == null) == (\"$jump\" == \"nop\")"
		done
	done
}
