/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The page through which the program's threads wake the recorder, and count the calls that they
 * could not record.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_RUN_PAGE_H
#define PERFVAR_RECORD_SOURCES_REGIONS_RUN_PAGE_H

#include <pthread.h>
#include <stdbool.h>

#include "platform/loop.h"
#include "runtime/core/ring.h"

struct run_page {
	/* Null, with an id of -1, if the machine has no System V memory to spare. */
	struct perfvar_run_page *shared;
	int id;
	/* epoll cannot wait for a futex, so a thread does, and passes it on through an eventfd. */
	pthread_t waiter;
	struct watch wakeups;
	bool is_listening, is_closing;
	/* This is set when a thread has woken the recorder. The caller clears it. */
	bool was_woken;
};

void run_page_open(struct run_page *page, uint64_t token);
void run_page_close(struct run_page *page);

/* Makes wake-ups reach @loop from now on. Returns false if they cannot. */
bool run_page_listen(struct run_page *page, struct loop *loop);

/* Returns how many calls were lost, and in *@error the errno that lost the most. */
uint64_t run_page_lost_calls(const struct run_page *page, int *error);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_RUN_PAGE_H */
