// SPDX-License-Identifier: MIT
/*
 * Passes a message and a descriptor over a socket. The adapters and the recorder share this file.
 */

#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/adapters/message.h"

/* A packet has room for exactly one descriptor, so the kernel closes any further ones. */
struct packet {
	struct msghdr header;
	struct iovec part;
	char control[CMSG_LEN(sizeof(int))] __attribute__((aligned(_Alignof(struct cmsghdr))));
};

static void prepare_packet(struct packet *packet, const struct adapter_message *message)
{
	*packet = (struct packet){
		.header.msg_iov = &packet->part,
		.header.msg_iovlen = 1,
		.header.msg_control = packet->control,
		.header.msg_controllen = sizeof(packet->control),
		.part = { (void *)message, sizeof(*message) },
	};
}

socklen_t adapter_socket_address(uint64_t number, struct sockaddr_un *address)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return offsetof(struct sockaddr_un, sun_path) + 1 +
	       sprintf(address->sun_path + 1, "perfvar-adapters-%" PRIx64, number);
}

int adapter_message_send(int connection, const struct adapter_message *message, int file)
{
	struct cmsghdr *rights;
	struct packet packet;

	prepare_packet(&packet, message);
	rights = CMSG_FIRSTHDR(&packet.header);
	*rights = (struct cmsghdr){ sizeof(packet.control), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(rights), &file, sizeof(file));
	if (file < 0)
		packet.header.msg_controllen = 0;
	return TEMP_FAILURE_RETRY(sendmsg(connection, &packet.header, MSG_NOSIGNAL)) < 0 ? -errno :
											   0;
}

int adapter_message_receive(int connection, struct adapter_message *message, int *file)
{
	const struct cmsghdr *rights;
	struct packet packet;
	ssize_t length;

	*message = (struct adapter_message){ 0 };
	*file = -1;
	prepare_packet(&packet, message);
	length = TEMP_FAILURE_RETRY(recvmsg(connection, &packet.header, MSG_CMSG_CLOEXEC));
	if (length <= 0)
		return length ? -errno : -EPIPE;

	rights = CMSG_FIRSTHDR(&packet.header);
	if (rights && rights->cmsg_type == SCM_RIGHTS)
		memcpy(file, CMSG_DATA(rights), sizeof(*file));
	message->subject[sizeof(message->subject) - 1] = '\0';
	message->text[sizeof(message->text) - 1] = '\0';
	return 0;
}
