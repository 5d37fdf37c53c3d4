/* SPDX-License-Identifier: MIT */
/* Gives each thread a writer at its first call, and takes it back when the thread ends. */
#ifndef PERFVAR_RUNTIME_CORE_THREAD_H
#define PERFVAR_RUNTIME_CORE_THREAD_H

#include "writer.h"

/* Returns the thread's writer, which the first call sets up, or null if it is not recorded. */
struct perfvar_writer *perfvar_thread_writer(void);

/* Counts a call that has ended in a thread without a writer, for the recorder to report. */
void perfvar_thread_count_lost_call(void);

#endif /* PERFVAR_RUNTIME_CORE_THREAD_H */
