// SPDX-License-Identifier: MIT
/* The library's lock with its fork handlers, and the saving of errno and the cancel state. */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "process_safety.h"

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void perfvar_lock(void)
{
	pthread_mutex_lock(&library_lock);
}

bool perfvar_try_lock(void)
{
	return !pthread_mutex_trylock(&library_lock);
}

void perfvar_unlock(void)
{
	pthread_mutex_unlock(&library_lock);
}

static __attribute__((constructor)) void hold_lock_across_fork(void)
{
	pthread_atfork(perfvar_lock, perfvar_unlock, perfvar_unlock);
}

struct perfvar_caller_state perfvar_save_caller_state(void)
{
	struct perfvar_caller_state state = { .saved_errno = errno };

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
	return state;
}

void perfvar_restore_caller_state(struct perfvar_caller_state state)
{
	pthread_setcancelstate(state.cancel_state, NULL);
	errno = state.saved_errno;
}

void perfvar_read_text(const char *path, char *text, size_t size)
{
	struct perfvar_caller_state caller = perfvar_save_caller_state();
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = 0;

	if (fd >= 0) {
		length = read(fd, text, size - 1);
		close(fd);
	}
	text[length > 0 ? length : 0] = '\0';
	perfvar_restore_caller_state(caller);
}
