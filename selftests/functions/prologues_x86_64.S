/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Functions that start with each kind of instruction that needs care when it is moved. Each that is
 * named moved_* or refused_* takes a number and returns one.
 */

.macro function name, alignment=4
	.p2align \alignment
	.globl \name
	.type \name, @function
\name:
.L\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size \name, . - \name
.endm

	.data
value:	.quad 1000
pointer: .quad .Ltwice

	.text
function twice
	lea (%rdi,%rdi), %rax
	ret
end twice

function moved_load
	mov value(%rip), %rax
	add %rdi, %rax
	ret
end moved_load

/* The immediate comes after the distance, which counts from the instruction's end. */
function moved_store
	movq $77, value(%rip)
	mov value(%rip), %rax
	ret
end moved_store

function moved_conditions
	test %edi, %edi
	jz 1f
	js 2f
	mov $1, %eax
	ret
1:	mov $2, %eax
	ret
2:	mov $3, %eax
	ret
end moved_conditions

function moved_far_condition
	test %edi, %edi
	{disp32} jg .Ltwice
	mov $5, %eax
	ret
end moved_far_condition

function moved_jump
	jmp .Ltwice
end moved_jump

function moved_call
	call .Ltwice
	inc %rax
	ret
end moved_call

function moved_indirect_call
	call *pointer(%rip)
	inc %rax
	ret
end moved_indirect_call

function moved_guarded
	endbr64
	lea 9(%rdi), %rax
	ret
end moved_guarded

function moved_into_padding
	mov %edi, %eax
	ret
end moved_into_padding

function refused_short
	mov %edi, %eax
	ret
end refused_short

function refused_loop, 0
	dec %edi
	jg .Lrefused_loop
	movslq %edi, %rax
	ret
end refused_loop

function refused_inner_jump
	xor %eax, %eax
1:	inc %eax
	dec %edi
	jg 1b
	ret
end refused_inner_jump

function refused_outer_jump
	xor %eax, %eax
3:	add %edi, %eax
	add %edi, %eax
	ret
end refused_outer_jump

function refused_early_call
	push %rsi
	call *%rsi
	pop %rsi
	nop
	ret
end refused_early_call

	.fill 300, 1, 0xcc
function moved_far_entry
	mov $100, %eax
	jmp 3b
end moved_far_entry

function leaf
	.fill 5, 1, 0x90
	ret
end leaf

#define INTEGERS rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, rbp, r12, r13, r14, r15
#define VECTORS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define UPPER_VECTORS 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.macro move operation, register, is_load
.if \is_load
	\operation registers+place(%rip), %\register
.else
	\operation %\register, registers+place(%rip)
.endif
	place = place + 64
.endm

.macro move_all is_load
	place = 0
	cmpl $1, level(%rip)
	ja 2f
	je 1f
.irp number, VECTORS
	move movdqu, xmm\number, \is_load
.endr
	jmp 3f
1:	place = 0
.irp number, VECTORS
	move vmovdqu, ymm\number, \is_load
.endr
	jmp 3f
2:	place = 0
.irp number, VECTORS, UPPER_VECTORS
	move vmovdqu64, zmm\number, \is_load
.endr
.irp number, 1, 2, 3, 4, 5, 6, 7
	move kmovw, k\number, \is_load
.endr
3:
.irp name, INTEGERS
	move mov, \name, \is_load
.endr
.endm

/* See callee.c. */
function call_with_registers
	mov %esi, level(%rip)
.irp name, rbx, rbp, r12, r13, r14, r15, rdi
	push %\name
.endr
	mov %rdi, %rsi
	lea registers(%rip), %rdi
	mov $16384, %ecx
	rep movsb
	move_all 1
	call .Lleaf
	move_all 0
	lea registers(%rip), %rsi
.irp name, rdi, r15, r14, r13, r12, rbp, rbx
	pop %\name
.endr
	mov $16384, %ecx
	rep movsb
	ret
end call_with_registers

	.lcomm registers, 16384
	.lcomm level, 4

	.section .note.GNU-stack, "", @progbits
