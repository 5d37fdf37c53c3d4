/* SPDX-License-Identifier: MIT */
/*
 * Keeps the library from disturbing the program that it runs in: a fork inherits no held lock,
 * errno is preserved, and no thread is cancelled inside the library.
 */
#ifndef PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H
#define PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H

#include <stdbool.h>
#include <stddef.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* One lock serves all slow paths. A forked child never finds it held. */
void perfvar_lock(void);
bool perfvar_try_lock(void);
void perfvar_unlock(void);

struct perfvar_caller_state {
	int saved_errno;
	int cancel_state;
};

/* System calls between these two can neither change the caller's errno nor cancel the thread. */
struct perfvar_caller_state perfvar_save_caller_state(void);
void perfvar_restore_caller_state(struct perfvar_caller_state state);

/* Reads the start of a file into @text, with a terminator. @text is empty after a failure. */
void perfvar_read_text(const char *path, char *text, size_t size);

#endif /* PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H */
