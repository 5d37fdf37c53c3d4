/* SPDX-License-Identifier: MIT */
/*
 * The messages from the adapters to the recorder. An adapter is a library that "perfvar run" loads
 * into a program to make regions for it. Both ends come from one installation, so this protocol is
 * not an ABI.
 *
 * The recorder sets PERFVAR_ADAPTERS to "ADDRESS:TOKEN" in hexadecimal. An adapter connects to the
 * abstract socket of that address, sends its messages, and closes the socket again, so the program
 * holds no descriptor.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_MESSAGE_H
#define PERFVAR_RUNTIME_ADAPTERS_MESSAGE_H

#include <limits.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

#define ADAPTER_VARIABLE "PERFVAR_ADAPTERS"

enum adapter_message_type {
	/* @subject and @text are a note for the user. */
	ADAPTER_NOTE,
	/* The adapter has met what @subject names, and makes regions of it. */
	ADAPTER_FOUND,
	/* @subject names the code at @address of the attached file, whose path is @text. */
	ADAPTER_SITE,
	/*
	 * Asks which functions to patch in the attached file, whose path is @text. The reply is a
	 * message of the same type, with the plan attached if there are any.
	 */
	ADAPTER_PLAN,
	ADAPTER_NR_MESSAGE_TYPES
};

struct adapter_message {
	/* A secret that only the job knows. The address is none, since anyone can list it. */
	uint64_t token;
	uint64_t type;
	/* An address as the file has it, before the loader has moved it. */
	uint64_t address;
	char subject[256];
	char text[1024];
};

/* Fills @address with the socket's name for @number, and returns its length. */
socklen_t adapter_socket_address(uint64_t number, struct sockaddr_un *address);

/* Sends @message, with the descriptor @file unless that is negative. Returns 0 or -errno. */
int adapter_message_send(int connection, const struct adapter_message *message, int file);

/*
 * Receives a message, and sets *@file to its descriptor or to -1. Returns 0, -EPIPE if the other
 * end has closed, or another negative errno.
 */
int adapter_message_receive(int connection, struct adapter_message *message, int *file);

#endif /* PERFVAR_RUNTIME_ADAPTERS_MESSAGE_H */
