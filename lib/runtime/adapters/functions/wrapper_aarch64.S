/* SPDX-License-Identifier: MIT */
/*
 * The wrapper for arm64, as hook.h describes it. During the call, x19 points to the frame and x20
 * holds the return address. x16 and x17 are free, since the linker may use them in any call.
 */

	.arch armv8-a+sve

/* DW_CFA_expression: the caller's x19 and x20 are at 0 and 8 from x19. */
.macro cfi_registers_in_frame
	.cfi_escape 0x10, 19, 2, 0x83, 0
	.cfi_escape 0x10, 20, 2, 0x83, 8
.endm

/* DW_CFA_val_expression: the return address is x20. Some unwinders fail on .cfi_register. */
.macro cfi_return_address_in_x20
	.cfi_escape 0x16, 30, 2, 0x84, 0
.endm

#define SAVED_BYTES 160

.macro scratch_registers pair, single
	\pair x0, x1, [sp, 16]
	\pair x2, x3, [sp, 32]
	\pair x4, x5, [sp, 48]
	\pair x6, x7, [sp, 64]
	\pair x8, x9, [sp, 80]
	\pair x10, x11, [sp, 96]
	\pair x12, x13, [sp, 112]
	\pair x14, x15, [sp, 128]
	\single x18, [sp, 144]
.endm

.macro save_registers
	stp x29, x30, [sp, -SAVED_BYTES]!
	.cfi_def_cfa_offset SAVED_BYTES
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov x29, sp
	scratch_registers stp, str
.endm

.macro restore_registers
	scratch_registers ldp, ldr
	ldp x29, x30, [sp], SAVED_BYTES
	.cfi_def_cfa_offset 0
	.cfi_restore x29
	.cfi_restore x30
.endm

/*
 * Starts a function that continues the call's, puts the return address back, and ends the region.
 */
.macro end_call
	.cfi_startproc
	cfi_registers_in_frame
	cfi_return_address_in_x20
	mov x30, x20
	save_registers
	mov x0, x19
	ldp x19, x20, [x0]
	.cfi_restore x19
	.cfi_restore x20
	bl hook_leave
.endm

.macro function name
	.globl \name
	.hidden \name
	.type \name, %function
\name:
.endm

	.text
	.p2align 4

/* The stub has put the hook into x16. */
function hook_wrapper
	.cfi_startproc
	save_registers
	mov x0, x16
	add x1, sp, SAVED_BYTES
	mov x2, x30
	bl hook_enter
	mov x16, x0
	mov x17, x1
	restore_registers
	cbnz x16, 1f
	br x17

1:	stp x19, x20, [x16]
	mov x19, x16
	cfi_registers_in_frame
	mov x20, x30
	.cfi_endproc

	/*
	 * The call has unwind rules of its own, so that the personality routine sees nothing else.
	 */
	.cfi_startproc
	.cfi_personality 0x1b, hook_personality
	cfi_registers_in_frame
	cfi_return_address_in_x20
	blr x17
	.cfi_endproc

	.globl hook_return
	.hidden hook_return
hook_return:
	end_call
	restore_registers
	ret
	.cfi_endproc
	.size hook_wrapper, . - hook_wrapper

/* The unwinder enters here with the exception in x0. */
function hook_landing_pad
	end_call
	ldr x0, [sp, 16]
	bl _Unwind_Resume
	brk 0
	.cfi_endproc
	.size hook_landing_pad, . - hook_landing_pad

#define VECTORS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, \
	16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define PREDICATES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15

/* With SVE, the 16 predicates come first, and take the room of two vectors. */
.macro vector_registers operation
	adrp x9, vectors_have_sve
	ldrb w9, [x9, :lo12:vectors_have_sve]
	cbnz w9, 1f
.irp number, VECTORS
	\operation q\number, [sp, 16 * \number]
.endr
	b 2f
1:
.irp number, PREDICATES
	\operation p\number, [sp, \number, mul vl]
.endr
.irp number, VECTORS
	\operation z\number, [sp, 2 + \number, mul vl]
.endr
2:
.endm

function hook_save_vectors
	.cfi_startproc
	stp x29, x30, [sp, -32]!
	.cfi_def_cfa_offset 32
	.cfi_rel_offset x29, 0
	.cfi_rel_offset x30, 8
	mov x29, sp
	.cfi_def_cfa_register x29
	mrs x9, fpsr
	str x9, [x29, 16]

	mov x10, 16 * 32
	adrp x9, vectors_have_sve
	ldrb w9, [x9, :lo12:vectors_have_sve]
	cbz w9, 3f
	rdvl x10, 17
	lsl x10, x10, 1
3:	sub sp, sp, x10
	vector_registers str
	bl vectors_call
	vector_registers ldr

	ldr x9, [x29, 16]
	msr fpsr, x9
	mov sp, x29
	ldp x29, x30, [sp], 32
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	ret
	.cfi_endproc
	.size hook_save_vectors, . - hook_save_vectors

	.section .note.GNU-stack, "", %progbits
