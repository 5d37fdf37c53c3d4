/* SPDX-License-Identifier: MIT */
/* What the library needs to be a good guest in any program. */
#ifndef PERFVAR_CORE_GUEST_H
#define PERFVAR_CORE_GUEST_H

/* One lock for all slow paths. It is never left held in a forked child. */
void perfvar_lock(void);
void perfvar_unlock(void);

struct perfvar_host_state {
	int saved_errno;
	int cancel_state;
};

/* System calls between these two cannot change errno or cancel the thread. */
struct perfvar_host_state perfvar_enter_system(void);
void perfvar_leave_system(struct perfvar_host_state state);

#endif /* PERFVAR_CORE_GUEST_H */
