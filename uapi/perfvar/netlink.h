/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The generic netlink family "perfvar". It answers the queries of
 * <perfvar/device.h> and <perfvar/time_page.h>, whose constants and meanings
 * apply, in every network namespace.
 *
 * A request needs the same right as on the device, held both by the sender and
 * by whoever opened the socket; otherwise it fails with EACCES. There is no
 * family header, and an attribute that a request does not take fails with
 * EINVAL. Replies may gain attributes: skip those you do not know.
 *
 * PERFVAR_CMD_GET_INFO, for any right
 *	PERFVAR_A_FEATURES		u64
 *	PERFVAR_A_HARDWARE		u64
 *	PERFVAR_A_RIGHTS		u32
 *	PERFVAR_A_NOISE_KINDS		u32
 *	PERFVAR_A_CLOCKSOURCE		string
 *
 * PERFVAR_CMD_GET_TIME, for any right: the timestamp page's contents
 *	PERFVAR_A_TIME_NS		u64, CLOCK_MONOTONIC_RAW now
 *	PERFVAR_A_TIME_FLAGS		u32
 *	PERFVAR_A_TIME_MULT		u64
 *	PERFVAR_A_TIME_OFFSET_NS	u64
 *	PERFVAR_A_TIME_OFFSET_FRACTION	u64
 *	PERFVAR_A_SEQUENCE		u64, of the last multicast, if any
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
 *
 * PERFVAR_CMD_SUBSCRIBE_ENERGY, for the energy right, takes
 *	PERFVAR_A_PERIOD_MS		u32, within the limits below, else ERANGE
 * and replies as PERFVAR_CMD_GET_ENERGY does. From then on the socket alone gets
 * a PERFVAR_CMD_ENERGY_SAMPLE each period, to the precision of the kernel's tick.
 * Subscribing again changes the period and restarts the sequence. A subscription ends with
 * PERFVAR_CMD_UNSUBSCRIBE_ENERGY, which needs no right and has no reply, or
 * with the socket. A user's subscriptions past the limit fail with EDQUOT.
 *
 * PERFVAR_CMD_ENERGY_SAMPLE has the attributes of that reply, and
 *	PERFVAR_A_SEQUENCE		u64, from 1
 * If the right is withdrawn, a last sample comes with only the sequence and
 *	PERFVAR_A_ERROR			u32, EACCES
 *
 * The multicast group PERFVAR_GENL_GROUP is open to everyone, and so tells only
 * what sysfs does. All its messages share one sequence, and have
 *	PERFVAR_A_SEQUENCE		u64
 *	PERFVAR_A_TIME_NS		u64
 * PERFVAR_CMD_CLOCKSOURCE_CHANGED adds
 *	PERFVAR_A_CLOCKSOURCE		string
 *	PERFVAR_A_TIME_FLAGS		u32
 * PERFVAR_CMD_CPU_ONLINE and PERFVAR_CMD_CPU_OFFLINE add
 *	PERFVAR_A_CPU			u32
 * PERFVAR_CMD_FREQUENCY_DECIDED, whenever a policy chooses another frequency, adds
 *	PERFVAR_A_CPU			u32, the first CPU of the cpufreq policy
 *	PERFVAR_A_KHZ			u32
 *	PERFVAR_A_POLICY		string
 *
 * The module never waits for a listener. A listener whose buffer was full gets ENOBUFS,
 * and learns how many messages it lost from the next sequence number.
 */
#ifndef _UAPI_PERFVAR_NETLINK_H
#define _UAPI_PERFVAR_NETLINK_H

#define PERFVAR_GENL_NAME "perfvar"
#define PERFVAR_GENL_VERSION 1
#define PERFVAR_GENL_GROUP "events"

#define PERFVAR_MIN_PERIOD_MS 10
#define PERFVAR_MAX_PERIOD_MS 30000
#define PERFVAR_MAX_SUBSCRIPTIONS 16

enum perfvar_command {
	PERFVAR_CMD_UNSPEC,
	PERFVAR_CMD_GET_INFO,
	PERFVAR_CMD_GET_TIME,
	PERFVAR_CMD_GET_ENERGY,
	PERFVAR_CMD_SUBSCRIBE_ENERGY,
	PERFVAR_CMD_UNSUBSCRIBE_ENERGY,
	PERFVAR_CMD_ENERGY_SAMPLE,
	PERFVAR_CMD_CLOCKSOURCE_CHANGED,
	PERFVAR_CMD_CPU_ONLINE,
	PERFVAR_CMD_CPU_OFFLINE,
	PERFVAR_CMD_FREQUENCY_DECIDED,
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
	PERFVAR_A_PERIOD_MS,
	PERFVAR_A_SEQUENCE,
	PERFVAR_A_ERROR,
	PERFVAR_A_CPU,
	PERFVAR_A_NOISE_KINDS,
	PERFVAR_A_KHZ,
	PERFVAR_A_POLICY,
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
