/* SPDX-License-Identifier: MIT */
/* The names of this process's regions. Entries never change once added. */
#ifndef PERFVAR_RUNTIME_CORE_NAMES_H
#define PERFVAR_RUNTIME_CORE_NAMES_H

#include <stdint.h>

uint32_t perfvar_names_count(void);

/* Returns the name of the region @id, which must be below perfvar_names_count(). */
const char *perfvar_name_of(uint32_t id);

#endif /* PERFVAR_RUNTIME_CORE_NAMES_H */
