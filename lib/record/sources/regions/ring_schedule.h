/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decides when a ring is drained between two samples. Each wake-up of the recorder may take the CPU
 * from the program, so a thread wakes it only when its ring would not last until the next sample. A
 * ring whose thread cannot wake the recorder is polled.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_RING_SCHEDULE_H
#define PERFVAR_RECORD_SOURCES_REGIONS_RING_SCHEDULE_H

#include "record/sources/regions/process_rings.h"

/* Drains the ring if it is due. Returns when to call again, unless a thread wakes us first. */
uint64_t ring_schedule_poll(struct mapped_ring *ring, bool can_wake, uint64_t now_ns);

/* Drains the ring, for a sample. */
void ring_schedule_drain(struct mapped_ring *ring, uint64_t now_ns);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_RING_SCHEDULE_H */
