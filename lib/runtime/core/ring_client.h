/* SPDX-License-Identifier: MIT */
/* The program's side of the protocol of ring.h: its ways to reach the recorder, "perfvar run". */
#ifndef PERFVAR_RUNTIME_CORE_RING_CLIENT_H
#define PERFVAR_RUNTIME_CORE_RING_CLIENT_H

#include <stdbool.h>

#include "ring.h"

/* Returns the recorder's settings, or null if this process is not being recorded. */
const struct perfvar_recorder *perfvar_ring_client_settings(void);

/* Returns the unit for a new ring, which may have changed since the settings were made. */
enum perfvar_unit perfvar_ring_client_unit(void);

/* Sends @memfd to the recorder, or the error if @memfd is negative. Returns 0 or -errno. */
int perfvar_ring_client_offer(int memfd);

/* The recorder can be woken only if the run's page is attached. Otherwise waking does nothing. */
bool perfvar_ring_client_can_wake(void);
void perfvar_ring_client_wake(void);

/*
 * Returns the counter for the calls of a thread that has no ring because of the negative errno
 * @err. If there is no such counter, this tries to tell the recorder, and returns null.
 */
uint64_t *perfvar_ring_client_loss_counter(int err);

/* Detaches the run's page. Call this only when no thread can use the page any more. */
void perfvar_ring_client_detach(void);

#endif /* PERFVAR_RUNTIME_CORE_RING_CLIENT_H */
