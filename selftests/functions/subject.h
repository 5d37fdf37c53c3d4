/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the programs that are patched share. */
#ifndef PERFVAR_FUNCTIONS_SUBJECT_H
#define PERFVAR_FUNCTIONS_SUBJECT_H

/* Keeps a function as it is written, under its own name. */
#ifdef __clang__
#define KEPT __attribute__((noinline))
#else
#define KEPT __attribute__((noipa))
#endif

/* Keeps the call before it from becoming a tail call or a loop. */
#define stay() __asm__ __volatile__("" : : : "memory")

/*
 * Loads the registers from @bytes, calls leaf(), and stores them again. @level chooses the widest
 * vectors.
 */
void call_with_registers(unsigned char *bytes, int level);

#endif /* PERFVAR_FUNCTIONS_SUBJECT_H */
