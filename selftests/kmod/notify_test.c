// SPDX-License-Identifier: GPL-2.0-or-later
/* Energy subscriptions and the multicast group. */

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <poll.h>
#include <sched.h>

#include "module.h"

FIXTURE(notify)
{
	struct module_socket *socket;
	struct module_event event;
};

FIXTURE_SETUP(notify)
{
	ASSERT_EQ(0, module_socket_open(&self->socket));
}

FIXTURE_TEARDOWN(notify)
{
	EXPECT_EQ(0, restore_guest());
}

TEST_F(notify, samples_come_at_the_period)
{
	struct module_energy first = { 0 };
	uint64_t last_uj = 0;

	ASSERT_EQ(0, module_socket_subscribe(self->socket, 200, &first));
	ASSERT_EQ(0, module_socket_listen(self->socket));
	for (int i = 0; i < 10; i++) {
		ASSERT_EQ(0, module_socket_receive(self->socket, &self->event));
		ASSERT_EQ(PERFVAR_CMD_ENERGY_SAMPLE, self->event.command);
		ASSERT_EQ(NR_DOMAINS, self->event.energy.domains.count);
		EXPECT_EQ(0, self->event.lost);
		EXPECT_GT(self->event.energy.domains.items->energy_uj, last_uj);
		last_uj = self->event.energy.domains.items->energy_uj;
	}
	EXPECT_NEAR(2.3e9, self->event.time_ns - first.time_ns, 0.5e9);

	module_socket_close(self->socket);
	EXPECT_EQ(0, references_to("perfvar_fakehw"));
}

TEST_F(notify, changes_reach_other_namespaces_and_samples_no_other_socket)
{
	struct module_socket *listener;

	ASSERT_EQ(0, module_socket_subscribe(self->socket, PERFVAR_MIN_PERIOD_MS,
					     &self->event.energy));
	ASSERT_EQ(0, module_socket_listen(self->socket));
	for (int private = 0; private < 2; private ++) {
		ASSERT_EQ(0, private ? unshare(CLONE_NEWNET) : 0);
		ASSERT_EQ(0, module_socket_open(&listener) ?: module_socket_listen(listener));

		if (HAS_HPET) {
			ASSERT_EQ(0, write_text(CLOCKSOURCE, private ? "tsc" : "hpet"));
			ASSERT_EQ(0, module_socket_receive(listener, &self->event));
			EXPECT_EQ(PERFVAR_CMD_CLOCKSOURCE_CHANGED, self->event.command);
			EXPECT_STREQ(private ? "tsc" : "hpet", self->event.clocksource);
			EXPECT_EQ(private, self->event.page_is_valid);
		}

		ASSERT_EQ(0, set_cpu(3, "online", private ? "1" : "0"));
		ASSERT_EQ(0, module_socket_receive(listener, &self->event));
		EXPECT_EQ(private ? PERFVAR_CMD_CPU_ONLINE : PERFVAR_CMD_CPU_OFFLINE,
			  self->event.command);
		EXPECT_EQ(3, self->event.cpu);
		EXPECT_EQ(0, self->event.lost);
	}
}

TEST_F(notify, a_slow_listener_learns_what_it_lost)
{
	uint64_t received = 0;

	ASSERT_EQ(0, module_socket_subscribe(self->socket, PERFVAR_MIN_PERIOD_MS,
					     &self->event.energy));
	ASSERT_EQ(0, module_socket_listen(self->socket));
	/*
	 * The socket's buffer holds fewer than a hundred samples, so it overflows during this
	 * sleep.
	 */
	sleep(6);
	ASSERT_EQ(0, set_cpu(3, "online", "0"));

	do {
		ASSERT_EQ(0, module_socket_receive(self->socket, &self->event));
		ASSERT_EQ(PERFVAR_CMD_ENERGY_SAMPLE, self->event.command);
		ASSERT_LT(++received, 400);
	} while (!self->event.lost);

	ASSERT_EQ(0, set_cpu(3, "online", "1"));
	do {
		ASSERT_EQ(0, module_socket_receive(self->socket, &self->event));
	} while (self->event.command == PERFVAR_CMD_ENERGY_SAMPLE);
	EXPECT_EQ(PERFVAR_CMD_CPU_ONLINE, self->event.command);
	EXPECT_EQ(1, self->event.lost);
}

TEST_F(notify, periods_and_subscriptions_are_limited)
{
	struct module_socket *sockets[PERFVAR_MAX_SUBSCRIPTIONS];
	struct module_energy *energy = &self->event.energy;

	EXPECT_EQ(-ERANGE,
		  module_socket_subscribe(self->socket, PERFVAR_MIN_PERIOD_MS - 1, energy));
	EXPECT_EQ(-ERANGE,
		  module_socket_subscribe(self->socket, PERFVAR_MAX_PERIOD_MS + 1, energy));

	for (size_t i = 0; i < ARRAY_SIZE(sockets); i++) {
		ASSERT_EQ(0, module_socket_open(&sockets[i]));
		ASSERT_EQ(0, module_socket_subscribe(sockets[i], PERFVAR_MAX_PERIOD_MS, energy));
	}
	EXPECT_EQ(-EDQUOT, module_socket_subscribe(self->socket, PERFVAR_MAX_PERIOD_MS, energy));
	EXPECT_EQ(0, module_socket_subscribe(sockets[0], PERFVAR_MAX_PERIOD_MS, energy));

	module_socket_close(sockets[0]);
	EXPECT_EQ(0, module_socket_subscribe(self->socket, PERFVAR_MAX_PERIOD_MS, energy));
}

/* Counts what arrives until a second passes with nothing, up to @limit. */
static int drain(struct nl_sock *socket, int limit)
{
	struct pollfd waiting = { .fd = nl_socket_get_fd(socket), .events = POLLIN };
	int count = 0;

	for (; count < limit && poll(&waiting, 1, 1000) > 0; count++)
		recv(waiting.fd, NULL, 0, MSG_TRUNC);
	return count;
}

TEST(unsubscribing_stops_the_samples)
{
	struct nl_sock *socket = nl_socket_alloc();
	struct nl_msg *message = nlmsg_alloc();
	int family;

	ASSERT_EQ(0, genl_connect(socket));
	family = genl_ctrl_resolve(socket, PERFVAR_GENL_NAME);
	genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, 0, PERFVAR_CMD_SUBSCRIBE_ENERGY,
		    PERFVAR_GENL_VERSION);
	nla_put_u32(message, PERFVAR_A_PERIOD_MS, 100);
	ASSERT_GT(nl_send_auto(socket, message), 0);
	EXPECT_EQ(5, drain(socket, 5));

	ASSERT_GT(genl_send_simple(socket, family, PERFVAR_CMD_UNSUBSCRIBE_ENERGY,
				   PERFVAR_GENL_VERSION, 0),
		  0);
	EXPECT_LT(drain(socket, 20), 20);
}

TEST_F(notify, a_listener_learns_of_unloading)
{
	int err;

	ASSERT_EQ(0, module_socket_subscribe(self->socket, 100, &self->event.energy));
	ASSERT_EQ(0, module_socket_listen(self->socket));
	ASSERT_EQ(0, unload_module("perfvar"));
	EXPECT_EQ(0, references_to("perfvar_fakehw"));
	do
		err = module_socket_receive(self->socket, &self->event);
	while (!err);
	EXPECT_EQ(-ENOENT, err);
}

TEST_HARNESS_MAIN
