/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The module's queries over generic netlink. Failures are negative errnos,
 * such as -ENOENT without the module. Built only if HAVE_LIBNL is defined.
 */
#ifndef PERFVAR_CONTROL_NETLINK_H
#define PERFVAR_CONTROL_NETLINK_H

#include "control/device.h"

struct module_socket;

int module_socket_open(struct module_socket **socket);
void module_socket_close(struct module_socket *socket);

int module_socket_get_info(struct module_socket *socket, struct perfvar_info *info);
int module_socket_get_time(struct module_socket *socket, struct perfvar_time_page *page,
			   uint64_t *now_ns);
int module_socket_get_energy(struct module_socket *socket, struct module_energy *energy);

#endif /* PERFVAR_CONTROL_NETLINK_H */
