// SPDX-License-Identifier: GPL-2.0-or-later
/* Accepts the adapters' connections, and gives each message to the handler of its type. */

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/macros.h"
#include "record/sources/adapters/server.h"

struct client {
	LIST_ENTRY(client) node;
	struct server *server;
	struct watch watch;
};

/* Returns 0 after a message, -EAGAIN if none is waiting, or another error if the client is done. */
static int serve_message(const struct client *client)
{
	const struct server *server = client->server;
	struct adapter_message message;
	int file, err = adapter_message_receive(client->watch.fd, &message, &file);

	if (!err && (message.token != server->token || message.type >= ADAPTER_NR_MESSAGE_TYPES ||
		     !server->handlers[message.type]))
		err = -EPROTO;
	if (!err)
		server->handlers[message.type]->handle(server->handlers[message.type], &message,
						       file, client->watch.fd);
	if (file >= 0)
		close(file);
	return err;
}

static void remove_client(struct client *client)
{
	close(client->watch.fd);
	LIST_REMOVE(client, node);
	free(client);
}

static void client_ready(struct watch *watch, uint32_t events)
{
	struct client *client = container_of(watch, struct client, watch);
	int err = serve_message(client);

	if (err && err != -EAGAIN)
		remove_client(client);
}

static void listener_ready(struct watch *watch, uint32_t events)
{
	struct server *server = container_of(watch, struct server, listener);
	int fd;

	while ((fd = accept4(watch->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0) {
		struct client *client = malloc(sizeof(*client));

		if (!client) {
			close(fd);
			continue;
		}
		*client = (struct client){ .server = server, .watch = { fd, client_ready } };
		LIST_INSERT_HEAD(&server->clients, client, node);
		if (loop_add(&server->loop, &client->watch, EPOLLIN))
			remove_client(client);
	}
}

static void stop_ready(struct watch *watch, uint32_t events)
{
	container_of(watch, struct server, stop)->must_stop = true;
}

static void *serve(void *data)
{
	struct server *server = data;
	struct client *client, *next;

	while (!server->must_stop)
		loop_wait(&server->loop, LOOP_NEVER);

	listener_ready(&server->listener, EPOLLIN);
	for (client = LIST_FIRST(&server->clients); client; client = next) {
		next = LIST_NEXT(client, node);
		/* A process that lives on could otherwise keep us here with new messages. */
		shutdown(client->watch.fd, SHUT_RD);
		while (!serve_message(client))
			;
		remove_client(client);
	}
	return NULL;
}

static int start_listening(struct server *server)
{
	struct sockaddr_un address;
	socklen_t length = adapter_socket_address(server->socket_number, &address);
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	server->listener = (struct watch){ fd, listener_ready };
	server->stop = (struct watch){ eventfd(0, EFD_CLOEXEC), stop_ready };
	if (fd < 0 || server->stop.fd < 0 || bind(fd, (struct sockaddr *)&address, length) ||
	    listen(fd, SOMAXCONN))
		return -errno;

	/*
	 * The listener is edge-triggered, or running out of descriptors would make the loop spin.
	 */
	return loop_add(&server->loop, &server->listener, EPOLLIN | EPOLLET) ?:
		       loop_add(&server->loop, &server->stop, EPOLLIN);
}

int server_open(struct server *server)
{
	uint64_t secrets[2];
	int err;

	if (getrandom(secrets, sizeof(secrets), 0) != sizeof(secrets))
		return -errno;
	*server = (struct server){ .socket_number = secrets[0], .token = secrets[1] };
	err = loop_open(&server->loop);
	if (err)
		return err;

	server->is_open = true;
	err = start_listening(server);
	if (err)
		server_close(server);
	return err;
}

int server_export(const struct server *server)
{
	char text[64];

	snprintf(text, sizeof(text), "%" PRIx64 ":%" PRIx64, server->socket_number, server->token);
	return setenv(ADAPTER_VARIABLE, text, 1) ? -errno : 0;
}

int server_start(struct server *server)
{
	int err = pthread_create(&server->thread, NULL, serve, server);

	server->is_running = !err;
	return -err;
}

void server_close(struct server *server)
{
	if (server->is_running) {
		eventfd_write(server->stop.fd, 1);
		pthread_join(server->thread, NULL);
	}
	if (server->is_open) {
		close(server->stop.fd);
		close(server->listener.fd);
		loop_close(&server->loop);
	}
	server->is_running = false;
	server->is_open = false;
}
