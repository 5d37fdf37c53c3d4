// SPDX-License-Identifier: GPL-2.0-or-later
/* Elects a leader by binding a socket's name, and claims CPUs in the same way. */

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/cpu_set.h"
#include "base/file.h"
#include "platform/cpufreq.h"
#include "platform/machine.h"
#include "record/target/node.h"

#define FNV_OFFSET 0xcbf29ce484222325ULL
#define FNV_PRIME 0x100000001b3ULL
/* An election is tried several times, since the leader may be between its bind and its listen. */
#define ELECTION_TRIES 100
#define ELECTION_PAUSE_US 1000

struct name {
	struct sockaddr_un address;
	socklen_t length;
};

static struct name name_of(const char *kind, uint64_t number)
{
	struct name name = { .address.sun_family = AF_UNIX };

	name.length = offsetof(struct sockaddr_un, sun_path) + 1 +
		      sprintf(name.address.sun_path + 1, "perfvar-%u-%s-%" PRIx64, geteuid(), kind,
			      number);
	return name;
}

static uint64_t hash(uint64_t value, const char *text)
{
	while (*text)
		value = (value ^ (unsigned char)*text++) * FNV_PRIME;
	return value;
}

static void leader_left(struct watch *watch, uint32_t events)
{
	container_of(watch, struct node, socket)->has_leader_left = true;
}

/*
 * The recorder that binds the name leads, and the others connect to it. The leader never accepts
 * them, so their connections are reset when it ends. A recorder that can do neither leads too.
 */
static void elect(struct node *node)
{
	struct name name = name_of("node", node->job_hash);
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	node->socket = (struct watch){ fd, leader_left };
	node->follows = false;
	for (int try = 0; fd >= 0 && try < ELECTION_TRIES; try++) {
		if (!bind(fd, &name.address, name.length)) {
			listen(fd, SOMAXCONN);
			return;
		}
		if (!connect(fd, &name.address, name.length)) {
			node->follows = !loop_add(node->loop, &node->socket,
						  EPOLLIN | EPOLLONESHOT);
			return;
		}
		usleep(ELECTION_PAUSE_US);
	}
}

/* Binds or connects a socket to the name of @cpu. Returns the socket, or -1. */
static int use_cpu_name(int cpu, typeof(bind) *operation)
{
	struct name name = name_of("cpu", cpu);
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || !operation(fd, &name.address, name.length))
		return fd;
	close(fd);
	return -1;
}

void node_join(struct node *node, const char *job, const char *folder, struct loop *loop)
{
	char host[HOST_NAME_MAX + 1] = "", path[PATH_MAX];

	gethostname(host, HOST_NAME_MAX);
	*node = (struct node){
		.loop = loop,
		.job_hash = hash(hash(hash(FNV_OFFSET, job), host),
				 realpath(folder, path) ?: folder),
	};
	elect(node);

	cpu_set_get_affinity(&node->rank_cpus, 0);
	cpu_set_for_each(cpu, &node->rank_cpus) {
		int fd = use_cpu_name(cpu, bind);
		int *claim = fd >= 0 ? array_push(&node->cpu_claims) : NULL;

		if (claim)
			*claim = fd;
	}
}

void node_leave(struct node *node)
{
	if (node->loop && node->socket.fd >= 0)
		close(node->socket.fd);
	array_for_each(claim, &node->cpu_claims)
		close(*claim);
	free(node->cpu_claims.items);
	*node = (struct node){ 0 };
}

bool node_poll(struct node *node)
{
	if (!node->has_leader_left)
		return false;

	node->has_leader_left = false;
	close(node->socket.fd);
	elect(node);
	return !node->follows;
}

static bool is_core_taken(const struct node *node, int cpu)
{
	struct cpu_set siblings = { 0 };
	char list[64];

	if (!file_read(list, sizeof(list), MACHINE_CPU_DIR "/cpu%d/topology/thread_siblings_list",
		       cpu))
		cpus_parse(&siblings, list);
	cpu_set_add(&siblings, cpu);

	cpu_set_for_each(other, &siblings) {
		int fd = use_cpu_name(other, connect);

		if (fd >= 0)
			close(fd);
		if (fd >= 0 || cpu_set_has(&node->rank_cpus, other))
			return true;
	}
	return false;
}

/* The kernel limits the new affinity to the job's cpuset, and refuses one that lies outside it. */
void node_keep_off_ranks(const struct node *node)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	struct cpu_set spare = { 0 };

	if (!node->loop)
		return;

	for (int cpu = 0; cpu < nr_cpus; cpu++)
		if (!is_core_taken(node, cpu))
			cpu_set_add(&spare, cpu);
	if (cpu_set_set_affinity(&spare, 0))
		cpu_set_set_affinity(&node->rank_cpus, 0);
}
