/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows the events that the module announces, and prints a line for each. */
#ifndef PERFVAR_WATCH_WATCH_H
#define PERFVAR_WATCH_WATCH_H

#include <stdio.h>

#include "platform/netlink.h"

/* The functions below fail with the negative errnos of platform/netlink.h. */
struct watch {
	struct module_socket *socket;
	/* The previous energy sample. Power is the difference from it, divided by the time. */
	struct module_energy last;
	/* The module's times are outside any time namespace. Adding this gives the caller's. */
	uint64_t namespace_offset_ns;
	/* When watch_start() was called, in the module's time. */
	uint64_t start_ns;
	bool simulated;
};

/* Connects to the module. After a success, the caller calls watch_close(). */
int watch_open(struct watch *watch);
void watch_close(struct watch *watch);

/*
 * Asks for a sample of the power every @interval_ms, and is called before watch_start(). If this
 * fails, the other events can still be watched.
 */
int watch_request_power(struct watch *watch, uint32_t interval_ms);

/* Starts to collect events. None that happens after this call is missed without being counted. */
int watch_start(struct watch *watch);

/*
 * Waits for @count events and prints each at once. If @out cannot be written, this returns zero
 * early and leaves the error in the stream.
 */
int watch_print_events(struct watch *watch, uint64_t count, bool as_json, FILE *out);

#endif /* PERFVAR_WATCH_WATCH_H */
