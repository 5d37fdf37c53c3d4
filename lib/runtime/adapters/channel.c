// SPDX-License-Identifier: MIT
/* The adapters' end of the socket to the recorder, and their look-up of wrapped functions. */

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <unistd.h>

#include "runtime/adapters/channel.h"

/* These limits are reached only if the recorder is stopped, or has a huge file to decode. */
#define SEND_TIMEOUT_S 1
#define REPLY_TIMEOUT_S 60

static uint64_t socket_number, token;

const char *adapter_find_variable(char **environment, const char *name)
{
	size_t length = strlen(name);

	for (; !getauxval(AT_SECURE) && environment && *environment; environment++)
		if (!strncmp(*environment, name, length) && (*environment)[length] == '=')
			return *environment + length + 1;
	return NULL;
}

/* The variable is read at load time, since the program may clear its environment later. */
static __attribute__((constructor(ADAPTER_CHANNEL_PRIORITY))) void read_variable(int argc,
										 char **argv,
										 char **environment)
{
	const char *text = adapter_find_variable(environment, ADAPTER_VARIABLE);
	char *end;

	if (!text)
		return;
	socket_number = strtoull(text, &end, 16);
	token = *end ? strtoull(end + 1, NULL, 16) : 0;
}

int adapter_connect(void)
{
	struct timeval send_limit = { .tv_sec = SEND_TIMEOUT_S };
	struct timeval reply_limit = { .tv_sec = REPLY_TIMEOUT_S };
	struct sockaddr_un address;
	socklen_t length;
	int fd, err;

	if (!token)
		return -ENOTCONN;
	fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return -errno;

	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &send_limit, sizeof(send_limit));
	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &reply_limit, sizeof(reply_limit));
	length = adapter_socket_address(socket_number, &address);
	if (!TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, length)))
		return fd;
	err = -errno;
	close(fd);
	return err;
}

int adapter_send(int connection, struct adapter_message *message, int file)
{
	message->token = token;
	return adapter_message_send(connection, message, file);
}

int adapter_open_object(const char *name, struct adapter_message *message)
{
	const char *path = name;

	/*
	 * The loader has no name for the program. If the loader itself was run as a command, and so
	 * is the process's executable, it has put the program's path into AT_EXECFN.
	 */
	if (!*name)
		path = getauxval(AT_BASE) ? "/proc/self/exe" : (const char *)getauxval(AT_EXECFN);
	if (*name || readlink(path, message->text, sizeof(message->text) - 1) < 0)
		snprintf(message->text, sizeof(message->text), "%s", path);
	return open(path, O_RDONLY | O_CLOEXEC);
}

/* Sends one message that needs no reply, with the file of @object unless that is null. */
static void tell(struct adapter_message *message, const struct link_map *object)
{
	int saved_errno = errno, cancel_state, connection, file;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	connection = adapter_connect();
	if (connection >= 0) {
		file = object ? adapter_open_object(object->l_name, message) : -1;
		adapter_send(connection, message, file);
		if (file >= 0)
			close(file);
		close(connection);
	}
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
}

void adapter_note(const char *what, const char *format, ...)
{
	struct adapter_message message = { .type = ADAPTER_NOTE };
	va_list arguments;

	snprintf(message.subject, sizeof(message.subject), "%s", what);
	va_start(arguments, format);
	vsnprintf(message.text, sizeof(message.text), format, arguments);
	va_end(arguments);
	tell(&message, NULL);
}

void adapter_found(const char *what)
{
	struct adapter_message message = { .type = ADAPTER_FOUND };

	snprintf(message.subject, sizeof(message.subject), "%s", what);
	tell(&message, NULL);
}

void adapter_name_site(char name[ADAPTER_SITE_SIZE], const void *address)
{
	struct adapter_message message = { .type = ADAPTER_SITE };
	struct link_map *object = NULL;
	Dl_info found = { 0 };

	dladdr1(address, &found, (void **)&object, RTLD_DL_LINKMAP);
	snprintf(name, ADAPTER_SITE_SIZE, "%.100s+0x%tx", basename(found.dli_fname ?: "?"),
		 (const char *)address - (const char *)found.dli_fbase);
	if (!object)
		return;

	snprintf(message.subject, sizeof(message.subject), "%s", name);
	message.address = (uintptr_t)address - object->l_addr;
	tell(&message, object);
}

static void *find_near(const char *name, const void *caller)
{
	void *symbol, *object;
	Dl_info found;

	object = dladdr(caller, &found) ? dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	if (!object)
		return NULL;
	symbol = dlsym(object, name);
	dlclose(object);
	return symbol;
}

void *adapter_find_next(const char *name, const void *caller)
{
	int saved_errno = errno;
	/* A plugin, such as a Python module, may have loaded a library for itself alone. */
	void *symbol = dlsym(RTLD_NEXT, name) ?: find_near(name, caller);

	errno = saved_errno;
	return symbol;
}
