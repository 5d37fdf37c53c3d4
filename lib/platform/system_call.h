/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tells in which system call a thread is blocked. */
#ifndef PERFVAR_PLATFORM_SYSTEM_CALL_H
#define PERFVAR_PLATFORM_SYSTEM_CALL_H

#include <stdbool.h>
#include <sys/types.h>

#define SYSTEM_CALL_NAME_SIZE 64

struct system_call {
	char name[SYSTEM_CALL_NAME_SIZE];
	/* The file that the call works on, or an empty text. */
	char file[256];
};

/* Writes the name of the call @number. A negative number stands for a page fault. */
void system_call_name(char name[SYSTEM_CALL_NAME_SIZE], long number);

/*
 * Returns false if the thread is running, or if /proc does not tell. Where /proc keeps the call
 * from us, the name is that of the kernel function in which the thread sleeps.
 */
bool system_call_of_thread(struct system_call *call, pid_t pid, pid_t tid);

#endif /* PERFVAR_PLATFORM_SYSTEM_CALL_H */
