/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_COMPAT_URJA_MONITOR_H
#define PERFVAR_COMPAT_URJA_MONITOR_H

/* Samples a program and its descendants until they end. It has session.h's arguments. */
int urja_monitor_main(int argc, char **argv);

#endif /* PERFVAR_COMPAT_URJA_MONITOR_H */
