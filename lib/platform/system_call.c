// SPDX-License-Identifier: GPL-2.0-or-later
/* Knows the system calls that may block, and reads a thread's files syscall and wchan. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "platform/system_call.h"
#include "runfile/delay.h"

#define CALL(name) [SYS_##name] = { #name, false }
#define FILE_CALL(name) [SYS_##name] = { #name, true }

static const struct known_call {
	const char *name;
	/* The first argument is a descriptor. */
	bool has_file;
} known_calls[] = {
	FILE_CALL(read),
	FILE_CALL(readv),
	FILE_CALL(pread64),
	FILE_CALL(preadv),
	FILE_CALL(write),
	FILE_CALL(writev),
	FILE_CALL(pwrite64),
	FILE_CALL(pwritev),
	FILE_CALL(fsync),
	FILE_CALL(fdatasync),
	FILE_CALL(sync_file_range),
	FILE_CALL(syncfs),
	FILE_CALL(fallocate),
	FILE_CALL(ftruncate),
	FILE_CALL(flock),
	FILE_CALL(fcntl),
	FILE_CALL(ioctl),
	FILE_CALL(getdents64),
	FILE_CALL(sendfile),
	FILE_CALL(splice),
	FILE_CALL(lseek),
	FILE_CALL(fstat),
	CALL(openat),
	CALL(close),
	CALL(sync),
	CALL(newfstatat),
	CALL(statx),
	CALL(unlinkat),
	CALL(renameat),
	CALL(mkdirat),
	CALL(accept),
	CALL(accept4),
	CALL(connect),
	CALL(recvfrom),
	CALL(recvmsg),
	CALL(recvmmsg),
	CALL(sendto),
	CALL(sendmsg),
	CALL(ppoll),
	CALL(pselect6),
	CALL(epoll_pwait),
	CALL(io_getevents),
	CALL(io_submit),
	CALL(futex),
	CALL(semop),
	CALL(semtimedop),
	CALL(msgrcv),
	CALL(msgsnd),
	CALL(nanosleep),
	CALL(clock_nanosleep),
	CALL(restart_syscall),
	CALL(sched_setaffinity),
	CALL(rt_sigsuspend),
	CALL(rt_sigtimedwait),
	CALL(wait4),
	CALL(waitid),
	CALL(clone),
	CALL(execve),
	CALL(mmap),
	CALL(munmap),
	CALL(mremap),
	CALL(mprotect),
	CALL(madvise),
	CALL(msync),
	CALL(mlock),
	CALL(brk),
	CALL(process_vm_readv),
	CALL(process_vm_writev),
#ifdef SYS_clone3
	CALL(clone3),
	CALL(io_uring_enter),
#endif
#ifdef __x86_64__
	CALL(open),
	CALL(creat),
	CALL(stat),
	CALL(rename),
	CALL(unlink),
	CALL(mkdir),
	CALL(poll),
	CALL(select),
	CALL(epoll_wait),
	CALL(pause),
	CALL(vfork),
#endif
};

static const struct known_call *find_call(long number)
{
	if (number < 0 || (size_t)number >= ARRAY_SIZE(known_calls) || !known_calls[number].name)
		return NULL;
	return &known_calls[number];
}

void system_call_name(char name[SYSTEM_CALL_NAME_SIZE], long number)
{
	const struct known_call *known = find_call(number);

	if (known || number < 0)
		snprintf(name, SYSTEM_CALL_NAME_SIZE, "%s", known ? known->name : DELAY_PAGE_FAULT);
	else
		snprintf(name, SYSTEM_CALL_NAME_SIZE, "system call %ld", number);
}

static void read_file_name(struct system_call *call, pid_t pid, int fd)
{
	char link[64];
	ssize_t length;

	snprintf(link, sizeof(link), "/proc/%d/fd/%d", pid, fd);
	length = readlink(link, call->file, sizeof(call->file) - 1);
	call->file[length > 0 ? length : 0] = '\0';
	/* The number in pipe:[1234] and socket:[1234] tells a reader nothing. */
	if (*call->file != '/')
		call->file[strcspn(call->file, ":")] = '\0';
}

bool system_call_of_thread(struct system_call *call, pid_t pid, pid_t tid)
{
	const struct known_call *known;
	char text[256], *arguments;
	long number;

	*call->file = '\0';
	/* Yama keeps the first file from all but a process's ancestors, and lets the second be. */
	if (file_read(text, sizeof(text), "/proc/%d/task/%d/syscall", pid, tid))
		return !file_read(call->name, sizeof(call->name), "/proc/%d/task/%d/wchan", pid,
				  tid) &&
		       *call->name && strcmp(call->name, "0") != 0;

	number = strtol(text, &arguments, 10);
	if (arguments == text)
		return false;
	system_call_name(call->name, number);
	known = find_call(number);
	if (known && known->has_file)
		read_file_name(call, pid, (int)strtol(arguments, NULL, 16));
	return true;
}
