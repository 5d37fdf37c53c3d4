// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/notes.h"
#include "record/sources/energy/energy.h"
#include "runfile/run_folder.h"
#include "runtime/core/event.h"

/* The smallest RAPL register holds 65 kJ, which lasts 10 s up to 6 kW. */
#define DEFAULT_POLL_NS (10 * NS_PER_S)
#define SUBJECT_SIZE 64

bool energy_has_channel(const struct energy_meter *meter, enum perfvar_energy_kind kind,
			uint32_t package, uint32_t die)
{
	array_for_each(channel, &meter->channels) {
		const struct energy_domain *domain = &meter->domains.items[channel->domain];

		if (domain->kind != kind)
			continue;
		if (kind == PERFVAR_ENERGY_PSYS ||
		    (domain->package == package && (channel->die == die || !meter->is_intel)))
			return true;
	}
	return false;
}

static struct energy_domain *get_domain(struct energy_meter *meter, enum perfvar_energy_kind kind,
					uint32_t package)
{
	struct energy_domain *added;

	array_for_each(domain, &meter->domains)
		if (domain->kind == kind && domain->package == package)
			return domain;

	added = array_push(&meter->domains);
	if (!added)
		return NULL;

	*added = (struct energy_domain){ .kind = kind, .package = package };
	domain_name(added->name, kind, package);
	return added;
}

struct energy_channel *energy_add_channel(struct energy_meter *meter, enum perfvar_energy_kind kind,
					  uint32_t package, uint32_t die, int fd)
{
	struct energy_domain *domain = get_domain(meter, kind, package);
	struct energy_channel *channel = domain ? array_push(&meter->channels) : NULL;

	if (!channel) {
		close(fd);
		return NULL;
	}
	channel->domain = domain - meter->domains.items;
	channel->die = die;
	channel->fd = fd;
	return channel;
}

void energy_init(struct energy_meter *meter, struct notes *missing)
{
	*meter = (struct energy_meter){
		.missing = missing,
		.is_intel = perfvar_cpu_is_intel(),
		.powercap_dir = ENERGY_POWERCAP_DIR,
	};
}

void energy_close(struct energy_meter *meter)
{
	array_for_each(channel, &meter->channels)
		if (channel->fd >= 0)
			close(channel->fd);
	free(meter->channels.items);
	free(meter->domains.items);
	free(meter->snapshot.domains.items);
	*meter = (struct energy_meter){
		.missing = meter->missing,
		.is_intel = meter->is_intel,
		.powercap_dir = meter->powercap_dir,
	};
}

int energy_try(struct energy_meter *meter, const struct energy_backend *source, struct error *why)
{
	int err;

	meter->poll_ns = DEFAULT_POLL_NS;
	err = source->open(meter, why);
	if (err)
		energy_close(meter);
	else
		meter->source = source;
	return err;
}

static void note_absent_dram(const struct energy_meter *meter)
{
	array_for_each(domain, &meter->domains)
		if (domain->kind == PERFVAR_ENERGY_DRAM)
			return;
	notes_add(meter->missing, NOTE_ABSENT, ENERGY_DRAM_NOTE,
		  "there is no such domain here, so the total is the packages alone");
}

void energy_open(struct energy_meter *meter, struct notes *passed_over)
{
	static const struct energy_backend *const sources[] = {
		&energy_from_module,
		&energy_from_perf,
		&energy_from_powercap,
	};
	struct error why[ARRAY_SIZE(sources)];
	size_t chosen = 0;

	while (chosen < ARRAY_SIZE(sources) && energy_try(meter, sources[chosen], &why[chosen]))
		chosen++;

	if (!meter->source) {
		notes_add(meter->missing, NOTE_ABSENT, "energy", "%s; %s; %s", why[0].text,
			  why[1].text, why[2].text);
		return;
	}

	for (size_t i = 0; i < chosen; i++) {
		char what[SUBJECT_SIZE];

		snprintf(what, sizeof(what), "energy from %s", sources[i]->name);
		notes_add(passed_over, NOTE_ABSENT, what, "%s", why[i].text);
	}
	note_absent_dram(meter);
}

void energy_read(struct energy_meter *meter, uint64_t now_ns)
{
	meter->source->read(meter, now_ns);
	meter->read_ns = now_ns;
}

void energy_reset(struct energy_meter *meter, uint64_t now_ns)
{
	array_for_each(domain, &meter->domains) {
		domain->uj = 0;
		domain->gap = NULL;
	}
	meter->row_ns = now_ns;
}

void energy_start(struct energy_meter *meter, struct output *output, uint64_t now_ns)
{
	output_text(output, "begin_ns,end_ns");
	array_for_each(domain, &meter->domains) {
		output_text(output, ",");
		output_text(output, domain->name);
		output_text(output, RUN_ENERGY_SUFFIX);
	}
	output_text(output, "\n");

	energy_read(meter, now_ns);
	energy_reset(meter, now_ns);
}

uint64_t energy_poll(struct energy_meter *meter, uint64_t now_ns)
{
	if (now_ns >= meter->read_ns + meter->poll_ns)
		energy_read(meter, now_ns);
	return meter->read_ns + meter->poll_ns;
}

void energy_begin_row(struct energy_meter *meter, uint64_t now_ns)
{
	char what[SUBJECT_SIZE];

	array_for_each(domain, &meter->domains) {
		if (!domain->gap)
			continue;
		snprintf(what, sizeof(what), "some energy of %s", domain->name);
		notes_add(meter->missing, NOTE_ABSENT, what, "%s", domain->gap);
	}
	energy_reset(meter, now_ns);
}

void energy_sample(struct energy_meter *meter, struct output *output, uint64_t now_ns)
{
	energy_read(meter, now_ns);
	output_number(output, meter->row_ns);
	output_cell(output, now_ns);

	array_for_each(domain, &meter->domains) {
		if (domain->gap)
			output_text(output, ",");
		else
			output_cell(output, domain->uj);
	}
	output_text(output, "\n");
	output->rows++;
	energy_begin_row(meter, now_ns);
}
