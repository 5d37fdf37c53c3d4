/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses what "perfvar run" says on standard error about the things that it could not record. */
#ifndef PERFVAR_RECORD_WARNINGS_H
#define PERFVAR_RECORD_WARNINGS_H

#include "record/record.h"

/* Before the command starts, warns of what the user has asked for and this machine lacks. */
void warnings_tell_absent(const struct record_request *request, const struct sampler *sampler);

/* After the command has ended, warns of everything that went wrong while it ran. */
void warnings_tell_lost(const struct record_request *request, const struct sampler *sampler);

#endif /* PERFVAR_RECORD_WARNINGS_H */
