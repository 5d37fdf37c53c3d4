/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The recorder's end of the adapters' socket. It is served by a thread of its own, since a reply
 * may take long enough for the rings to overflow if the sampler's loop had to wait for it.
 */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_SERVER_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_SERVER_H

#include <pthread.h>
#include <sys/queue.h>

#include "platform/loop.h"
#include "runtime/adapters/message.h"

struct message_handler {
	/*
	 * Runs in the server's thread. @file is the message's descriptor or -1, and is closed
	 * afterwards. A reply, if any, goes to @connection.
	 */
	void (*handle)(struct message_handler *handler, const struct adapter_message *message,
		       int file, int connection);
};

struct server {
	uint64_t socket_number, token;
	struct loop loop;
	struct watch listener, stop;
	LIST_HEAD(, client) clients;
	/* Set these before server_start(). A message without a handler ends its connection. */
	struct message_handler *handlers[ADAPTER_NR_MESSAGE_TYPES];
	pthread_t thread;
	bool is_open, is_running, must_stop;
};

/* Starts to listen. After a failure there is nothing to close. */
int server_open(struct server *server);

/* Tells the adapters where the server is, through this process's environment. */
int server_export(const struct server *server);

int server_start(struct server *server);

/* Handles the messages that have arrived, and ends the thread. This may be called again. */
void server_close(struct server *server);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_SERVER_H */
