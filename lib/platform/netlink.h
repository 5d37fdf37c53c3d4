/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Queries the module over generic netlink, and receives its events. The functions fail with
 * negative errnos, such as -ENOENT without the module. They are built only if HAVE_LIBNL is
 * defined.
 */
#ifndef PERFVAR_PLATFORM_NETLINK_H
#define PERFVAR_PLATFORM_NETLINK_H

#include <perfvar/netlink.h>

#include "platform/device.h"

struct module_socket;

/*
 * A message that the module sent on its own. Zero it before its first use, and free its energy as
 * platform/device.h says.
 */
struct module_event {
	enum perfvar_command command;
	uint64_t time_ns;
	/*
	 * The number of messages of the same kind, samples or changes, that were lost just before
	 * this one.
	 */
	uint64_t lost;

	struct module_energy energy;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
	bool page_is_valid;
	uint32_t cpu;
	uint32_t khz;
	char policy[32];
};

int module_socket_open(struct module_socket **socket);
void module_socket_close(struct module_socket *socket);

int module_socket_get_info(struct module_socket *socket, struct perfvar_info *info);
int module_socket_get_time(struct module_socket *socket, struct perfvar_time_page *page,
			   uint64_t *now_ns);
int module_socket_get_energy(struct module_socket *socket, struct module_energy *energy);

/*
 * Asks for a sample of the energy every @period_ms, and gives the first reading. Call this before
 * module_socket_listen().
 */
int module_socket_subscribe(struct module_socket *socket, uint32_t period_ms,
			    struct module_energy *energy);

/* Joins the multicast group. No query can be made on the socket after that. */
int module_socket_listen(struct module_socket *socket);

/*
 * Waits for the next event. Fails with -EACCES when a subscription loses its
 * right, and with -ENOENT when the module is unloaded.
 */
int module_socket_receive(struct module_socket *socket, struct module_event *event);

#endif /* PERFVAR_PLATFORM_NETLINK_H */
