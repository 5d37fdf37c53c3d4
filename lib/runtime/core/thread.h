/* SPDX-License-Identifier: MIT */
/* Gives each thread a writer at its first call, and takes it back when the thread ends. */
#ifndef PERFVAR_RUNTIME_CORE_THREAD_H
#define PERFVAR_RUNTIME_CORE_THREAD_H

#include "writer.h"

/* Returns null if this thread's calls are not recorded. */
struct perfvar_writer *perfvar_thread_writer(void);

/* Call this for a call that has ended in a thread without a writer. */
void perfvar_thread_count_lost_call(void);

#endif /* PERFVAR_RUNTIME_CORE_THREAD_H */
