# SPDX-License-Identifier: GPL-2.0-or-later
	.file	"first_program.c"
	.text
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC1:
	.string	"old"
	.section	.text.startup,"ax",@progbits
	.p2align 4
	.globl	main
	.type	main, @function
main:
	pushq	%r13
	leaq	.LC1(%rip), %rdi
	pushq	%r12
	pushq	%rbp
	pushq	%rbx
	subq	$40, %rsp
	movdqa	.LC0(%rip), %xmm0
	movq	$2, 16(%rsp)
	movaps	%xmm0, (%rsp)
	call	perfvar_region@PLT
	movq	8+perfvar_clock(%rip), %rcx
	movl	%eax, %r13d
	movl	8(%rcx), %esi
	movl	12(%rcx), %eax
	testb	$1, %al
	je	.L4
#APP
	rdtsc
#NO_APP
	salq	$32, %rdx
	movq	24+perfvar_clock(%rip), %r8
	orq	%rdx, %rax
	movq	32+perfvar_clock(%rip), %rdx
	movq	%rax, %rdi
	subq	%r8, %rdi
	cmpq	%rdx, %rdi
	jnb	.L4
	movq	16(%rcx), %rdx
	movq	32(%rcx), %r11
	xorl	%r9d, %r9d
	movq	24(%rcx), %rdi
	movq	16+perfvar_clock(%rip), %r10
	mulq	%rdx
	addq	%r11, %rax
	adcq	%r9, %rdx
	addq	%r10, %rdi
	andl	$-2, %esi
	shrdq	$32, %rdx, %rax
	leaq	(%rdi,%rax), %rbx
	movl	8(%rcx), %eax
	cmpl	%esi, %eax
	jne	.L4
.L3:
	movq	perfvar_this_thread@gottpoff(%rip), %r12
	movl	$1000, %ebp
	jmp	.L14
	.p2align 4,,10
	.p2align 3
.L30:
	cmpl	12(%rdi), %r13d
	jnb	.L25
	movq	16(%rdi), %rax
	movq	(%rax), %rdx
	cmpq	$1024, %rdx
	je	.L25
	leaq	1(%rdx), %rcx
	salq	$4, %rdx
	leaq	(%rax,%rdx), %rsi
	movq	%rcx, (%rax)
	movl	%r13d, 16(%rsi)
#APP
	rdtscp
#NO_APP
	salq	$32, %rdx
	andl	$4095, %ecx
	orq	%rax, %rdx
	movl	%ecx, 20(%rsi)
	movq	%rdx, 8(%rsi)
	movq	56(%rdi), %rax
	movl	(%rax), %eax
	cmpl	64(%rdi), %eax
	jne	.L27
.L9:
	movq	%fs:(%r12), %rsi
	movl	(%rsi), %eax
	cmpl	$1, %eax
	je	.L6
	cmpl	$2, %eax
	jne	.L28
#APP
	rdtscp
#NO_APP
	salq	$32, %rdx
	movq	40(%rsi), %r8
	andl	$4095, %ecx
	orq	%rdx, %rax
	movq	16(%rsi), %rdx
	movq	(%rdx), %rdi
	movq	(%r8), %r8
	testq	%rdi, %rdi
	je	.L13
	leaq	-1(%rdi), %r9
	movq	%r9, %r10
	salq	$4, %r10
	cmpl	%r13d, 16(%rdx,%r10)
	jne	.L13
	movq	48(%rsi), %rdx
	movq	(%rdx), %rdx
	cmpq	%rdx, %r8
	jnb	.L13
	movq	56(%rsi), %rdx
	movl	(%rdx), %edx
	cmpl	64(%rsi), %edx
	jne	.L13
	movq	16(%rsi), %r10
	movq	32(%rsi), %rdx
	salq	$4, %rdi
	movq	%rax, %xmm1
	andq	%r8, %rdx
	addq	%r10, %rdi
	addq	$1, %r8
	movq	-8(%rdi), %xmm0
	leaq	(%rdx,%rdx,2), %r11
	movq	24(%rsi), %rdx
	punpcklqdq	%xmm1, %xmm0
	leaq	(%rdx,%r11,8), %rdx
	movups	%xmm0, (%rdx)
	movl	4(%rdi), %eax
	movl	%r13d, 16(%rdx)
	movw	%ax, 20(%rdx)
	movq	40(%rsi), %rax
	movw	%cx, 22(%rdx)
	movq	%r9, (%r10)
	movq	%r8, (%rax)
.L6:
	subl	$1, %ebp
	je	.L29
.L14:
	movq	%fs:(%r12), %rdi
	movl	(%rdi), %eax
	cmpl	$1, %eax
	je	.L6
	cmpl	$2, %eax
	je	.L30
.L25:
	movl	%r13d, %edi
	call	perfvar_begin@PLT
	jmp	.L9
	.p2align 4,,10
	.p2align 3
.L13:
	movl	%ecx, %edx
	movq	%rax, %rsi
	movl	%r13d, %edi
	call	perfvar_end_at@PLT
	subl	$1, %ebp
	jne	.L14
.L29:
	movq	8+perfvar_clock(%rip), %rcx
	movl	8(%rcx), %esi
	movl	12(%rcx), %eax
	testb	$1, %al
	je	.L17
#APP
	rdtsc
#NO_APP
	salq	$32, %rdx
	movq	24+perfvar_clock(%rip), %r8
	orq	%rdx, %rax
	movq	32+perfvar_clock(%rip), %rdx
	movq	%rax, %rdi
	subq	%r8, %rdi
	cmpq	%rdx, %rdi
	jnb	.L17
	movq	16(%rcx), %rdx
	movq	32(%rcx), %r11
	xorl	%r9d, %r9d
	movq	24(%rcx), %rdi
	movq	16+perfvar_clock(%rip), %r10
	mulq	%rdx
	addq	%r11, %rax
	adcq	%r9, %rdx
	addq	%r10, %rdi
	andl	$-2, %esi
	shrdq	$32, %rdx, %rax
	movl	8(%rcx), %edx
	addq	%rdi, %rax
	cmpl	%esi, %edx
	jne	.L17
.L16:
	movl	$1, %ebp
	cmpq	%rax, %rbx
	jb	.L31
.L1:
	addq	$40, %rsp
	movl	%ebp, %eax
	popq	%rbx
	popq	%rbp
	popq	%r12
	popq	%r13
	ret
	.p2align 4,,10
	.p2align 3
.L28:
	movl	%r13d, %edi
	call	perfvar_end@PLT
	jmp	.L6
	.p2align 4,,10
	.p2align 3
.L27:
	movq	16(%rdi), %rax
	movl	%r13d, %edi
	subq	$1, (%rax)
	call	perfvar_begin@PLT
	jmp	.L9
.L31:
	subq	$32, %rsp
	movq	48(%rsp), %rax
	movdqa	32(%rsp), %xmm2
	movq	%rax, 16(%rsp)
	movups	%xmm2, (%rsp)
	call	perfvar_reading_coverage@PLT
	xorl	%eax, %eax
	addq	$32, %rsp
	ucomisd	.LC2(%rip), %xmm0
	setp	%al
	cmove	%eax, %ebp
	jmp	.L1
.L4:
	call	perfvar_now_ns@PLT
	movq	%rax, %rbx
	jmp	.L3
.L17:
	call	perfvar_now_ns@PLT
	jmp	.L16
	.size	main, .-main
	.section	.rodata.cst16,"aM",@progbits,16
	.align 16
.LC0:
	.quad	10
	.quad	4
	.section	.rodata.cst8,"aM",@progbits,8
	.align 8
.LC2:
	.long	0
	.long	1071644672
	.section	.note.GNU-stack,"",@progbits
