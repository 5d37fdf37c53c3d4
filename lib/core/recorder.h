/* SPDX-License-Identifier: MIT */
/* The program's side of the protocol in ring.h. */
#ifndef PERFVAR_CORE_RECORDER_H
#define PERFVAR_CORE_RECORDER_H

#include "ring.h"

/* Returns null outside "perfvar run". */
const struct perfvar_recorder *perfvar_recorder_find(void);

/* Returns a new ring that the recorder has been sent, or null. */
struct perfvar_ring *perfvar_recorder_add_ring(const struct perfvar_recorder *recorder);

/* Tells the recorder that a thread goes unrecorded, and why. */
void perfvar_recorder_report(const struct perfvar_recorder *recorder, int error);

#endif /* PERFVAR_CORE_RECORDER_H */
