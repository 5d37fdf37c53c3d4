/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Waits for descriptors or a deadline, on the clock of perfvar_now_ns(). */
#ifndef PERFVAR_PLATFORM_LOOP_H
#define PERFVAR_PLATFORM_LOOP_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/epoll.h>

#define LOOP_NEVER UINT64_MAX

/* Closing @fd ends the watch. A callback may free its own watch, but no other. */
struct watch {
	int fd;
	void (*ready)(struct watch *watch, uint32_t events);
};

struct loop {
	int epoll_fd;
	struct watch timer;
	uint64_t armed_for_ns;
};

int loop_open(struct loop *loop);
void loop_close(struct loop *loop);

/* Calls the watch's callback whenever one of the epoll @events occurs. The watch must not move. */
int loop_add(struct loop *loop, struct watch *watch, uint32_t events);

/* Enables a watch again that was added with EPOLLONESHOT and has fired. */
void loop_rearm(struct loop *loop, struct watch *watch, uint32_t events);

/*
 * Runs the callbacks of one batch of events, or of none if the deadline comes first. Returns
 * false if the wait was interrupted, as it is when this process is stopped or frozen.
 */
bool loop_wait(struct loop *loop, uint64_t deadline_ns);

#endif /* PERFVAR_PLATFORM_LOOP_H */
