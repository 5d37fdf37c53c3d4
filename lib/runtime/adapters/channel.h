/* SPDX-License-Identifier: MIT */
/*
 * What every adapter needs: a way to reach the recorder, and the functions that it wraps. Nothing
 * here changes errno or is a cancellation point.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_CHANNEL_H
#define PERFVAR_RUNTIME_ADAPTERS_CHANNEL_H

#include <link.h>

#include "base/macros.h"
#include "runtime/adapters/message.h"

#define ADAPTER_SITE_SIZE 128
/* The priority of the channel's constructor. An adapter's own constructors must run later. */
#define ADAPTER_CHANNEL_PRIORITY 101

/*
 * Adds a note on the subject @what to the run, which "perfvar run" also prints as a warning at its
 * end. Only the first note on each subject is kept.
 */
void adapter_note(const char *what, const char *format, ...) __printf(2, 3);

/* Tells the recorder that the program uses @what, so that it need not report finding nothing. */
void adapter_found(const char *what);

/*
 * Names the code at @address as "OBJECT+0xOFFSET", which is the same in every process. The recorder
 * is told too, and stores the site's function, file and line. For a return address, pass one less,
 * which points into the call. Each use costs a message, so keep the result.
 */
void adapter_name_site(char name[ADAPTER_SITE_SIZE], const void *address);

/*
 * Looks up a symbol in the objects behind this adapter, or else among the dependencies of the
 * object that holds @caller. Returns null if there is none.
 */
void *adapter_find_next(const char *name, const void *caller);

/* Does the job of secure_getenv() in a constructor that may run before those of libc. */
const char *adapter_find_variable(char **environment, const char *name);

/*
 * These three serve an adapter that needs replies, and unlike the others they leave errno and
 * cancellation to their caller. adapter_connect() returns a socket to close, or a negative errno.
 * adapter_open_object() opens the file of the object that the loader calls @name, and puts its path
 * into the text of @message.
 */
int adapter_connect(void);
int adapter_open_object(const char *name, struct adapter_message *message);
int adapter_send(int connection, struct adapter_message *message, int file);

#endif /* PERFVAR_RUNTIME_ADAPTERS_CHANNEL_H */
