/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process that samples a program for urja and for liburja.so. */
#ifndef PERFVAR_COMPAT_URJA_MONITOR_H
#define PERFVAR_COMPAT_URJA_MONITOR_H

/*
 * Samples a program and its descendants until they end. The arguments are those of enum
 * session_argument.
 */
int urja_monitor_main(int argc, char **argv);

#endif /* PERFVAR_COMPAT_URJA_MONITOR_H */
