// SPDX-License-Identifier: MIT
/* The library's lock with its fork handlers, and the saving of errno and the cancel state. */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "private.h"
#include "process_safety.h"

__thread unsigned int perfvar_slow_path_depth __attribute__((tls_model("initial-exec")));

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void perfvar_lock(void)
{
	perfvar_slow_path_depth++;
	pthread_mutex_lock(&library_lock);
}

bool perfvar_try_lock(void)
{
	if (pthread_mutex_trylock(&library_lock))
		return false;
	perfvar_slow_path_depth++;
	return true;
}

void perfvar_unlock(void)
{
	pthread_mutex_unlock(&library_lock);
	perfvar_slow_path_depth--;
}

static __attribute__((constructor)) void hold_lock_across_fork(void)
{
	pthread_atfork(perfvar_lock, perfvar_unlock, perfvar_unlock);
}

struct perfvar_caller_state perfvar_save_caller_state(void)
{
	struct perfvar_caller_state state = { .saved_errno = errno };

	perfvar_slow_path_depth++;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
	return state;
}

void perfvar_restore_caller_state(struct perfvar_caller_state state)
{
	perfvar_slow_path_depth--;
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
