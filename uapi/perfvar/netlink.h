/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The generic netlink family "perfvar". It answers the queries of
 * <perfvar/device.h> and <perfvar/time_page.h>, whose constants and meanings
 * apply, in every network namespace.
 *
 * A request needs the same right as on the device, held both by the sender and
 * by whoever opened the socket; otherwise it fails with EACCES. Requests take
 * no attributes and no family header, and any attribute fails with EINVAL.
 * Replies may gain attributes: skip those you do not know.
 *
 * PERFVAR_CMD_GET_INFO, for any right
 *	PERFVAR_A_FEATURES		u64
 *	PERFVAR_A_HARDWARE		u64
 *	PERFVAR_A_RIGHTS		u32
 *	PERFVAR_A_CLOCKSOURCE		string
 *
 * PERFVAR_CMD_GET_TIME, for any right: the timestamp page's contents
 *	PERFVAR_A_TIME_NS		u64, CLOCK_MONOTONIC_RAW now
 *	PERFVAR_A_TIME_FLAGS		u32
 *	PERFVAR_A_TIME_MULT		u64
 *	PERFVAR_A_TIME_OFFSET_NS	u64
 *	PERFVAR_A_TIME_OFFSET_FRACTION	u64
 *
 * PERFVAR_CMD_GET_ENERGY, for the energy right. A socket's first request holds
 * the counters until the socket is closed, so take differences on one socket.
 *	PERFVAR_A_TIME_NS		u64
 *	PERFVAR_A_SINCE_NS		u64
 *	PERFVAR_A_DOMAIN		nested, once per domain
 *		PERFVAR_A_DOMAIN_KIND		u32
 *		PERFVAR_A_DOMAIN_PACKAGE	u32
 *		PERFVAR_A_DOMAIN_GAPS		u32
 *		PERFVAR_A_DOMAIN_ENERGY_UJ	u64
 */
#ifndef _UAPI_PERFVAR_NETLINK_H
#define _UAPI_PERFVAR_NETLINK_H

#define PERFVAR_GENL_NAME "perfvar"
#define PERFVAR_GENL_VERSION 1

enum perfvar_command {
	PERFVAR_CMD_UNSPEC,
	PERFVAR_CMD_GET_INFO,
	PERFVAR_CMD_GET_TIME,
	PERFVAR_CMD_GET_ENERGY,
	__PERFVAR_CMD_MAX
};

#define PERFVAR_CMD_MAX (__PERFVAR_CMD_MAX - 1)

enum perfvar_attribute {
	PERFVAR_A_UNSPEC,
	PERFVAR_A_PAD,
	PERFVAR_A_FEATURES,
	PERFVAR_A_HARDWARE,
	PERFVAR_A_RIGHTS,
	PERFVAR_A_CLOCKSOURCE,
	PERFVAR_A_TIME_NS,
	PERFVAR_A_TIME_FLAGS,
	PERFVAR_A_TIME_MULT,
	PERFVAR_A_TIME_OFFSET_NS,
	PERFVAR_A_TIME_OFFSET_FRACTION,
	PERFVAR_A_SINCE_NS,
	PERFVAR_A_DOMAIN,
	__PERFVAR_A_MAX
};

#define PERFVAR_A_MAX (__PERFVAR_A_MAX - 1)

enum perfvar_domain_attribute {
	PERFVAR_A_DOMAIN_UNSPEC,
	PERFVAR_A_DOMAIN_PAD,
	PERFVAR_A_DOMAIN_KIND,
	PERFVAR_A_DOMAIN_PACKAGE,
	PERFVAR_A_DOMAIN_GAPS,
	PERFVAR_A_DOMAIN_ENERGY_UJ,
	__PERFVAR_A_DOMAIN_MAX
};

#define PERFVAR_A_DOMAIN_MAX (__PERFVAR_A_DOMAIN_MAX - 1)

#endif /* _UAPI_PERFVAR_NETLINK_H */
