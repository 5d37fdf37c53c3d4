/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Has the command load an adapter, and tells when it cannot. */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_PRELOAD_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_PRELOAD_H

#include "base/error.h"
#include "base/notes.h"

/*
 * Puts our library @name first in this process's LD_PRELOAD, for the command to inherit. The
 * message of a failure names @option as the one that needs the library.
 */
int preload_add(const char *name, const char *option, struct error *error);

/* Adds a note of the kind NOTE_PRELOAD if the loader will ignore LD_PRELOAD for @program. */
void preload_check_program(const char *program, struct notes *notes);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_PRELOAD_H */
