/* SPDX-License-Identifier: MIT */
/* What the library needs to be a good guest in any program. */
#ifndef PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H
#define PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H

#include <stdbool.h>
#include <stddef.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

/* One lock for all slow paths. It is never left held in a forked child. */
void perfvar_lock(void);
bool perfvar_try_lock(void);
void perfvar_unlock(void);

struct perfvar_host_state {
	int saved_errno;
	int cancel_state;
};

/* System calls between these two cannot change errno or cancel the thread. */
struct perfvar_host_state perfvar_enter_system(void);
void perfvar_leave_system(struct perfvar_host_state state);

/* Leaves @text empty if the file cannot be read. */
void perfvar_read_text(const char *path, char *text, size_t size);

#endif /* PERFVAR_RUNTIME_CORE_PROCESS_SAFETY_H */
