/* SPDX-License-Identifier: MIT */
/* The program's ways to reach "perfvar run": its settings, its socket and the run's page. */
#ifndef PERFVAR_RUNTIME_CORE_RING_CLIENT_H
#define PERFVAR_RUNTIME_CORE_RING_CLIENT_H

#include <stdbool.h>

#include "ring.h"

/* Returns the settings, or null if this process is not being recorded. */
const struct perfvar_recorder *perfvar_recorder_find(void);

/* Sends @memfd, or the error that it holds if it is negative. Returns a negative errno. */
int perfvar_recorder_offer(int memfd);

bool perfvar_recorder_can_wake(void);
void perfvar_recorder_wake(void);

/*
 * Returns where a thread that has no ring, because of the negative errno @err, counts its calls.
 * If they cannot be counted, it tries to tell the recorder so, and returns null.
 */
uint64_t *perfvar_recorder_loss_counter(int err);

/* Lets go of the run's page, when no thread can use it any more. */
void perfvar_recorder_detach(void);

#endif /* PERFVAR_RUNTIME_CORE_RING_CLIENT_H */
