/* SPDX-License-Identifier: MIT */
/* The words in the warnings of TacVar's library from which a campaign decides a cell's outcome. */
#ifndef PERFVAR_COMPAT_TACVAR_MESSAGES_H
#define PERFVAR_COMPAT_TACVAR_MESSAGES_H

/*
 * These are parts of the messages in which TacVar's library and the adapters say why they do not
 * measure. The words must not change: a workload has the library linked in, and so keeps printing
 * those of the release that it was built with.
 */
#define TACVAR_SAYS_PREFIX "tacvar: "
#define TACVAR_SAYS_NO_COUNTERS "cannot count "
#define TACVAR_SAYS_NO_TIMER "cannot use the timer "
#define TACVAR_SAYS_ONLY_FOR "it is only for "
#define TACVAR_SAYS_UNKNOWN_EVENT "name is unknown"

#endif /* PERFVAR_COMPAT_TACVAR_MESSAGES_H */
