// SPDX-License-Identifier: GPL-2.0-or-later
/* The module's netlink queries must agree with the device, and refuse what they do not know. */

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <sched.h>

#include "module.h"

FIXTURE(netlink)
{
	int fd;
	struct module_socket *socket;
};

FIXTURE_SETUP(netlink)
{
	self->fd = module_open();
	ASSERT_GE(self->fd, 0);
	ASSERT_EQ(0, module_socket_open(&self->socket));
}

FIXTURE_TEARDOWN(netlink)
{
	close(self->fd);
}

TEST_F(netlink, info_equals_the_ioctl)
{
	struct perfvar_info by_ioctl, by_netlink;

	ASSERT_EQ(0, module_get_info(self->fd, &by_ioctl));
	ASSERT_EQ(0, module_socket_get_info(self->socket, &by_netlink));
	EXPECT_EQ(0, memcmp(&by_ioctl, &by_netlink, sizeof(by_ioctl)));
}

TEST_F(netlink, time_equals_the_page)
{
	struct perfvar_time_page *page = map_time_page(self->fd), answer;
	uint64_t before_ns = perfvar_system_ns(), now_ns;

	ASSERT_NE(MAP_FAILED, page);
	ASSERT_EQ(0, module_socket_get_time(self->socket, &answer, &now_ns));
	answer.sequence = page->sequence;
	EXPECT_EQ(0, memcmp(page, &answer, sizeof(answer)));
	EXPECT_LE(before_ns, now_ns);
	EXPECT_LE(now_ns, perfvar_system_ns());
}

TEST_F(netlink, energy_lies_between_two_ioctls)
{
	struct module_energy before = { 0 }, answer = { 0 }, after = { 0 };

	ASSERT_EQ(0, module_get_energy(self->fd, &before));
	ASSERT_EQ(0, module_socket_get_energy(self->socket, &answer));
	ASSERT_EQ(0, module_get_energy(self->fd, &after));
	ASSERT_EQ(NR_DOMAINS, answer.domains.count);
	EXPECT_EQ(before.since_ns, answer.since_ns);
	EXPECT_LT(before.time_ns, answer.time_ns);

	for (size_t i = 0; i < NR_DOMAINS; i++) {
		EXPECT_EQ(before.domains.items[i].kind, answer.domains.items[i].kind);
		EXPECT_EQ(before.domains.items[i].package, answer.domains.items[i].package);
		EXPECT_LT(before.domains.items[i].energy_uj, answer.domains.items[i].energy_uj);
		EXPECT_LT(answer.domains.items[i].energy_uj, after.domains.items[i].energy_uj);
	}
}

TEST_F(netlink, a_socket_holds_the_counters_until_closed)
{
	struct module_energy first = { 0 }, second = { 0 };

	ASSERT_EQ(0, module_socket_get_energy(self->socket, &first));
	ASSERT_EQ(0, module_socket_get_energy(self->socket, &second));
	EXPECT_EQ(first.since_ns, second.since_ns);
	EXPECT_EQ(NR_DOMAINS, references_to("perfvar_fakehw"));

	module_socket_close(self->socket);
	EXPECT_EQ(0, references_to("perfvar_fakehw"));
}

TEST(works_in_another_network_namespace)
{
	struct module_socket *socket;
	struct perfvar_info info;

	ASSERT_EQ(0, unshare(CLONE_NEWNET));
	ASSERT_EQ(0, module_socket_open(&socket));
	EXPECT_EQ(0, module_socket_get_info(socket, &info));
}

/* Sends @command with one attribute, unless that is zero. Returns libnl's error. */
static int send_raw(int command, int attribute)
{
	struct nl_sock *socket = nl_socket_alloc();
	struct nl_msg *message = nlmsg_alloc();
	int err;

	genl_connect(socket);
	genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ,
		    genl_ctrl_resolve(socket, PERFVAR_GENL_NAME), 0, 0, command,
		    PERFVAR_GENL_VERSION);
	if (attribute)
		nla_put_u32(message, attribute, 1);
	err = nl_send_sync(socket, message);
	nl_socket_free(socket);
	return err;
}

TEST(unknown_commands_and_attributes_are_refused)
{
	EXPECT_EQ(0, send_raw(PERFVAR_CMD_GET_INFO, 0));
	EXPECT_EQ(-NLE_OPNOTSUPP, send_raw(PERFVAR_CMD_UNSPEC, 0));
	EXPECT_EQ(-NLE_OPNOTSUPP, send_raw(PERFVAR_CMD_MAX + 1, 0));
	EXPECT_EQ(-NLE_OPNOTSUPP, send_raw(PERFVAR_CMD_ENERGY_SAMPLE, 0));
	EXPECT_EQ(-NLE_INVAL, send_raw(PERFVAR_CMD_SUBSCRIBE_ENERGY, 0));
	EXPECT_EQ(-NLE_INVAL, send_raw(PERFVAR_CMD_GET_ENERGY, PERFVAR_A_PERIOD_MS));

	for (int command = PERFVAR_CMD_GET_INFO; command <= PERFVAR_CMD_UNSUBSCRIBE_ENERGY;
	     command++) {
		EXPECT_EQ(-NLE_INVAL, send_raw(command, PERFVAR_A_RIGHTS));
		EXPECT_EQ(-NLE_INVAL, send_raw(command, PERFVAR_A_MAX + 1));
	}
}

TEST_HARNESS_MAIN
