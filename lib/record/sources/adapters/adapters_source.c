// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the adapters' server for the length of the command, and stores what it has been told. */

#include "base/map.h"
#include "record/sources/adapters/adapters_source.h"
#include "record/sources/adapters/preload.h"
#include "record/sources/adapters/sites.h"

/* A program that makes up subjects without end must not fill the manifest. */
#define MAX_NOTES 100

struct adapters {
	struct server server;
	struct message_handler note_handler, found_handler, site_handler;
	/* Only the server's thread uses the remaining members while it runs. */
	struct map found;
	struct notes *notes;
	struct sites sites;
};

static bool has_adapters(const struct sampler_settings *settings)
{
	return settings->wraps_mpi || settings->wraps_openmp || settings->takes_annotations ||
	       settings->functions.list.count;
}

static void take_note(struct message_handler *handler, const struct adapter_message *message,
		      int file, int connection)
{
	struct notes *notes = container_of(handler, struct adapters, note_handler)->notes;

	if (notes_count(notes) < MAX_NOTES)
		notes_add(notes, NOTE_ABSENT, message->subject, "%s", message->text);
}

static int prepare_adapters(struct source *source, struct error *error)
{
	struct adapters *adapters = source->state;
	int err;

	if (!has_adapters(source->sampler->settings))
		return 0;

	adapters->notes = notes_new();
	err = adapters->notes ? server_open(&adapters->server) : -ENOMEM;
	return err ? error_set(error, err, "cannot listen for the adapters: %s", strerror(-err)) :
		     0;
}

static int prepare_child(const struct source *source)
{
	const struct adapters *adapters = source->state;

	return adapters->server.is_open ? server_export(&adapters->server) : 0;
}

void adapters_set_handler(const struct sampler *sampler, enum adapter_message_type type,
			  struct message_handler *handler)
{
	struct adapters *adapters = sampler_find(sampler, &adapters_source)->state;

	adapters->server.handlers[type] = handler;
}

static void take_found(struct message_handler *handler, const struct adapter_message *message,
		       int file, int connection)
{
	map_put(&container_of(handler, struct adapters, found_handler)->found, message->subject, 0);
}

bool adapters_have_found(const struct sampler *sampler, const char *what)
{
	const struct adapters *adapters = sampler_find(sampler, &adapters_source)->state;

	return map_get(&adapters->found, what) != MAP_ABSENT;
}

static void take_site(struct message_handler *handler, const struct adapter_message *message,
		      int file, int connection)
{
	sites_add(&container_of(handler, struct adapters, site_handler)->sites, message, file);
}

static int open_adapters(struct source *source, struct error *error)
{
	struct sampler *sampler = source->sampler;
	struct adapters *adapters = source->state;

	if (!adapters->server.is_open)
		return SOURCE_UNUSED;

	/* The steps of a static program can be observed without any adapter. */
	if (!sampler->settings->observes_steps)
		preload_check_program(*sampler->target->command.argv, sampler->missing);
	sites_init(&adapters->sites);
	adapters->site_handler.handle = take_site;
	adapters->note_handler.handle = take_note;
	adapters->found_handler.handle = take_found;
	adapters->server.handlers[ADAPTER_FOUND] = &adapters->found_handler;
	adapters->server.handlers[ADAPTER_NOTE] = &adapters->note_handler;
	adapters->server.handlers[ADAPTER_SITE] = &adapters->site_handler;
	return 0;
}

static void start_adapters(struct source *source, uint64_t now_ns)
{
	struct adapters *adapters = source->state;
	int err = server_start(&adapters->server);

	if (!err)
		return;
	/* The adapters are then refused at once, and do not wait for replies. */
	server_close(&adapters->server);
	notes_add(source->sampler->missing, NOTE_LOSS, "the adapters' messages",
		  "perfvar could not start a thread to read them: %s; fix: raise ulimit -u",
		  strerror(-err));
}

static void stop_adapters(struct source *source, uint64_t end_ns)
{
	struct adapters *adapters = source->state;

	server_close(&adapters->server);
	notes_add_all(source->sampler->missing, adapters->notes);
}

static void describe_end(const struct source *source, json_t *end)
{
	const struct adapters *adapters = source->state;

	if (adapters->sites.files.count)
		json_put(end, "sites", sites_describe(&adapters->sites));
}

static void close_adapters(struct source *source)
{
	struct adapters *adapters = source->state;

	server_close(&adapters->server);
	sites_free(&adapters->sites);
	map_free(&adapters->found);
	notes_free(adapters->notes);
}

const struct source_ops adapters_source = {
	.state_size = sizeof(struct adapters),
	.prepare = prepare_adapters,
	.before_exec = prepare_child,
	.open = open_adapters,
	.start = start_adapters,
	.stop = stop_adapters,
	.describe_end = describe_end,
	.close = close_adapters,
};
