/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source that serves all adapters. It takes their notes and the names of their call sites. */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_ADAPTERS_SOURCE_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_ADAPTERS_SOURCE_H

#include "record/sampler.h"
#include "record/sources/adapters/server.h"

extern const struct source_ops adapters_source;

/*
 * Lets another source handle the messages of one @type. Call this from its open(). The handler runs
 * in another thread, from before the command starts until before the source's finish().
 */
void adapters_set_handler(const struct sampler *sampler, enum adapter_message_type type,
			  struct message_handler *handler);

/* Returns whether an adapter has called adapter_found() with @what. Call this from finish(). */
bool adapters_have_found(const struct sampler *sampler, const char *what);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_ADAPTERS_SOURCE_H */
