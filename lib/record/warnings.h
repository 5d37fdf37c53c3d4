/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses what "perfvar run" says on standard error of the things that it could not record. */
#ifndef PERFVAR_RECORD_WARNINGS_H
#define PERFVAR_RECORD_WARNINGS_H

#include "record/record.h"

/* Before the command starts, tells of what the user has asked for and this machine lacks. */
void warnings_tell_absent(const struct record_request *request, const struct sampler *sampler);

/* After it has ended, tells of all that has gone wrong meanwhile. @job may be null. */
void warnings_tell_lost(const struct record_request *request, const struct sampler *sampler,
			const struct launched_job *job);

#endif /* PERFVAR_RECORD_WARNINGS_H */
