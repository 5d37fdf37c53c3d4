/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a tacvar.conf into the header that <tacvar_measure.h> includes. */
#ifndef PERFVAR_COMPAT_TACVAR_CONFIG_HEADER_H
#define PERFVAR_COMPAT_TACVAR_CONFIG_HEADER_H

#include "base/error.h"

/*
 * Reads the tacvar.conf at @path, checks it for @consumer and @architecture, and writes
 * tacvar_generated_config.h into @folder. After a failure, an earlier header is left as it was.
 */
int tacvar_header_generate(const char *path, const char *consumer, const char *architecture,
			   const char *folder, struct error *error);

#endif /* PERFVAR_COMPAT_TACVAR_CONFIG_HEADER_H */
