/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lets one rank of a job wait until the others have finished their parts of the run folder. */
#ifndef PERFVAR_RECORD_JOB_END_H
#define PERFVAR_RECORD_JOB_END_H

/*
 * Returns at once outside a job. A rank whose files have stopped changing is given up after a
 * minute, since its recorder may have been killed.
 */
void job_end_wait(const char *folder);

#endif /* PERFVAR_RECORD_JOB_END_H */
