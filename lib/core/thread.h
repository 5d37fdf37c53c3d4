/* SPDX-License-Identifier: MIT */
/* Gives each thread a writer at its first call, and takes it back at its end. */
#ifndef PERFVAR_CORE_THREAD_H
#define PERFVAR_CORE_THREAD_H

#include "writer.h"

/* Returns null if this thread is not recorded. */
struct perfvar_writer *perfvar_thread_writer(void);

#endif /* PERFVAR_CORE_THREAD_H */
