/* SPDX-License-Identifier: MIT */
/*
 * The wrapper for x86-64, as hook.h describes it. During the call, rbx points to the frame and r12
 * holds the return address.
 */

/* DW_CFA_expression: the caller's rbx and r12 are at 0 and 8 from rbx. */
.macro cfi_registers_in_frame
	.cfi_escape 0x10, 3, 2, 0x73, 0
	.cfi_escape 0x10, 12, 2, 0x73, 8
.endm

/* DW_CFA_val_expression: the return address is r12. Some unwinders fail on .cfi_register. */
.macro cfi_return_address_in_r12
	.cfi_escape 0x16, 16, 2, 0x7c, 0
.endm

#define SAVED_BYTES 80

/*
 * Saves the scratch registers above rbp, and aligns the stack, which a caller need not have done.
 */
.macro save_registers
.irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp
	push %\name
	.cfi_adjust_cfa_offset 8
.endr
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	and $-16, %rsp
.endm

.macro restore_registers
	leave
	.cfi_def_cfa_register %rsp
	.cfi_adjust_cfa_offset -8
	.cfi_restore %rbp
.irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop %\name
	.cfi_adjust_cfa_offset -8
.endr
.endm

/*
 * Starts a function that continues the call's, puts the return address back, and ends the region.
 */
.macro end_call
	.cfi_startproc
	.cfi_def_cfa_offset 0
	cfi_registers_in_frame
	cfi_return_address_in_r12
	push %r12
	.cfi_adjust_cfa_offset 8
	.cfi_offset %rip, -8
	save_registers
	mov %rbx, %rdi
	mov 8(%rbx), %r12
	.cfi_restore %r12
	mov (%rbx), %rbx
	.cfi_restore %rbx
	call hook_leave
.endm

.macro function name
	.globl \name
	.hidden \name
	.type \name, @function
\name:
.endm

	.text
	.p2align 4

/* The stub has pushed the hook, below the return address. */
function hook_wrapper
	.cfi_startproc
	.cfi_def_cfa_offset 16
	save_registers
	mov SAVED_BYTES(%rbp), %rdi
	lea SAVED_BYTES+8(%rbp), %rsi
	mov (%rsi), %rdx
	call hook_enter
	/* The body takes the hook's place, where the red zone will keep it safe from signals. */
	mov %rdx, SAVED_BYTES(%rbp)
	test %rax, %rax
	jnz 1f

	.cfi_remember_state
	restore_registers
	add $8, %rsp
	.cfi_adjust_cfa_offset -8
	jmp *-8(%rsp)

1:	.cfi_restore_state
	.cfi_def_cfa %rbp, SAVED_BYTES + 16
	mov %rbx, (%rax)
	mov %r12, 8(%rax)
	mov %rax, %rbx
	cfi_registers_in_frame
	restore_registers
	add $8, %rsp
	.cfi_adjust_cfa_offset -8
	pop %r12
	.cfi_endproc

	/*
	 * The call has unwind rules of its own, so that the personality routine sees nothing else.
	 */
	.cfi_startproc
	.cfi_personality 0x1b, hook_personality
	.cfi_def_cfa_offset 0
	cfi_registers_in_frame
	cfi_return_address_in_r12
	call *-16(%rsp)
	.cfi_endproc

	.globl hook_return
	.hidden hook_return
hook_return:
	end_call
	restore_registers
	ret
	.cfi_endproc
	.size hook_wrapper, . - hook_wrapper

/* The unwinder enters here with the exception in rax. */
function hook_landing_pad
	end_call
	mov SAVED_BYTES-8(%rbp), %rdi
	call _Unwind_Resume@PLT
	ud2
	.cfi_endproc
	.size hook_landing_pad, . - hook_landing_pad

/* The x87, SSE, AVX and AVX-512 states. libc and libperfvar use no others. */
#define STATES 0xe7
#define XSAVE_HEADER 512

function hook_save_vectors
	.cfi_startproc
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	sub vectors_size(%rip), %rsp
	and $-64, %rsp
	mov %rdx, %r8
	xor %edx, %edx
.irp offset, 0, 8, 16, 24, 32, 40, 48, 56
	mov %rdx, XSAVE_HEADER+\offset(%rsp)
.endr
	mov $STATES, %eax
	cmpb $0, vectors_have_xsavec(%rip)
	je 1f
	xsavec64 (%rsp)
	jmp 3f
1:	cmpb $0, vectors_have_xsave(%rip)
	je 2f
	xsave64 (%rsp)
	jmp 3f
2:	fxsave64 (%rsp)

3:	mov %r8, %rdx
	call vectors_call
	mov %rax, %r8

	cmpb $0, vectors_have_xsave(%rip)
	je 4f
	xor %edx, %edx
	mov $STATES, %eax
	xrstor64 (%rsp)
	jmp 5f
4:	fxrstor64 (%rsp)
5:	mov %r8, %rax
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.cfi_endproc
	.size hook_save_vectors, . - hook_save_vectors

/*
 * This file is not marked as fit for shadow stacks, so the loader leaves them off. A displaced call
 * would not pass their check.
 */
	.section .note.GNU-stack, "", @progbits
