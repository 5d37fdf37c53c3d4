// SPDX-License-Identifier: MIT

#include <errno.h>
#include <pthread.h>

#include "guest.h"

static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

void perfvar_lock(void)
{
	pthread_mutex_lock(&library_lock);
}

void perfvar_unlock(void)
{
	pthread_mutex_unlock(&library_lock);
}

static __attribute__((constructor)) void hold_lock_across_fork(void)
{
	pthread_atfork(perfvar_lock, perfvar_unlock, perfvar_unlock);
}

struct perfvar_host_state perfvar_enter_system(void)
{
	struct perfvar_host_state state = { .saved_errno = errno };

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state.cancel_state);
	return state;
}

void perfvar_leave_system(struct perfvar_host_state state)
{
	pthread_setcancelstate(state.cancel_state, NULL);
	errno = state.saved_errno;
}
