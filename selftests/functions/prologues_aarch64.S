/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Functions that start with each kind of instruction that needs care when it is moved. Each that is
 * named moved_* or refused_* takes a number and returns one.
 */

	.arch armv8.5-a+sve

.macro function name, landing="bti c"
	.p2align 2
	.globl \name
	.type \name, %function
\name:
	.cfi_startproc
	\landing
.L\name:
.endm

.macro end name
	.cfi_endproc
	.size \name, . - \name
.endm

	.data
value:	.quad 1000

	.text
function twice
	add x0, x0, x0
	ret
end twice

function moved_page
	adrp x1, value
	ldr x1, [x1, :lo12:value]
	add x0, x0, x1
	ret
end moved_page

function moved_address
	adr x1, constant
	ldr x0, [x1]
	ret
end moved_address

function moved_literal
	ldr x1, constant
	add x0, x0, x1
	ret
end moved_literal

function moved_signed_literal
	ldrsw x0, constant
	ret
end moved_signed_literal

function moved_vector_literal
	ldr q0, constant
	mov x0, v0.d[1]
	ret
end moved_vector_literal

function moved_zero_test
	cbz x0, 1f
	ret
1:	mov x0, 2
	ret
end moved_zero_test

function moved_bit_test
	tbnz x0, 63, .Ltwice
	ret
end moved_bit_test

function moved_jump
	b .Ltwice
end moved_jump

function moved_signed, paciasp
	stp x29, x30, [sp, -16]!
	bl .Ltwice
	ldp x29, x30, [sp], 16
	autiasp
	ret
end moved_signed

function moved_return
	ret
end moved_return

function refused_loop
	subs x0, x0, 1
	b.gt .Lrefused_loop
	ret
end refused_loop

function refused_short
end refused_short
	ret

function leaf
	ret
end leaf

	.p2align 4
constant:
	.quad 0x12345678fedcba98, 42

#define INTEGERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18, 19, 20
#define PREDICATES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define VECTORS PREDICATES, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.macro move_all operation
.irp number, INTEGERS
	\operation x\number, [x21, 8 * \number]
.endr
	add x16, x21, 256
	cbnz x22, 1f
.irp number, VECTORS
	\operation q\number, [x16, 16 * \number]
.endr
	b 2f
1:
.irp number, PREDICATES
	\operation p\number, [x16, \number, mul vl]
.endr
.irp number, VECTORS
	\operation z\number, [x16, 2 + \number, mul vl]
.endr
2:
.endm

.macro callee_saved operation
	\operation x19, x20, [sp, 16]
	\operation x21, x22, [sp, 32]
	\operation d8, d9, [sp, 48]
	\operation d10, d11, [sp, 64]
	\operation d12, d13, [sp, 80]
	\operation d14, d15, [sp, 96]
.endm

/* See callee.c. */
function call_with_registers
	stp x29, x30, [sp, -112]!
	callee_saved stp
	mov x21, x0
	mov w22, w1
	move_all ldr
	bl .Lleaf
	move_all str
	callee_saved ldp
	ldp x29, x30, [sp], 112
	ret
end call_with_registers

	.section .note.GNU-stack, "", %progbits

/* The note of GNU properties, which says that this code is fit for BTI. */
	.section .note.gnu.property, "a"
	.p2align 3
	.word 4, 16, 5
	.asciz "GNU"
	.word 0xc0000000, 4, 1, 0
