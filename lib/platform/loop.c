// SPDX-License-Identifier: GPL-2.0-or-later
/* Implements the loop with epoll and a timerfd. */

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <perfvar.h>

#include "base/macros.h"
#include "platform/loop.h"

#define BATCH 64

static void timer_fired(struct watch *watch, uint32_t events)
{
	container_of(watch, struct loop, timer)->armed_for_ns = 0;
}

int loop_open(struct loop *loop)
{
	/*
	 * The loop has a timer, since epoll's time-out in milliseconds is too coarse for small
	 * rings.
	 */
	*loop = (struct loop){
		.epoll_fd = epoll_create1(EPOLL_CLOEXEC),
		.timer = { timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), timer_fired },
	};
	if (loop->epoll_fd < 0 || loop->timer.fd < 0 ||
	    loop_add(loop, &loop->timer, EPOLLIN | EPOLLET)) {
		int err = -errno;

		loop_close(loop);
		return err;
	}
	return 0;
}

void loop_close(struct loop *loop)
{
	close(loop->timer.fd);
	close(loop->epoll_fd);
}

static int control(struct loop *loop, int operation, struct watch *watch, uint32_t events)
{
	struct epoll_event event = { .events = events, .data.ptr = watch };

	return epoll_ctl(loop->epoll_fd, operation, watch->fd, &event) ? -errno : 0;
}

int loop_add(struct loop *loop, struct watch *watch, uint32_t events)
{
	return control(loop, EPOLL_CTL_ADD, watch, events);
}

void loop_rearm(struct loop *loop, struct watch *watch, uint32_t events)
{
	control(loop, EPOLL_CTL_MOD, watch, events);
}

bool loop_wait(struct loop *loop, uint64_t deadline_ns)
{
	uint64_t now_ns = perfvar_now_ns();
	struct epoll_event events[BATCH];
	int count;

	if (deadline_ns > now_ns && deadline_ns != loop->armed_for_ns) {
		struct itimerspec timer = {
			.it_value.tv_sec = (time_t)((deadline_ns - now_ns) / NS_PER_S),
			.it_value.tv_nsec = (long)((deadline_ns - now_ns) % NS_PER_S),
		};

		timerfd_settime(loop->timer.fd, 0, &timer, NULL);
		loop->armed_for_ns = deadline_ns;
	}

	count = epoll_wait(loop->epoll_fd, events, BATCH, deadline_ns > now_ns ? -1 : 0);
	for (int i = 0; i < count; i++) {
		struct watch *watch = events[i].data.ptr;

		watch->ready(watch, events[i].events);
	}
	return count >= 0;
}
