// SPDX-License-Identifier: GPL-2.0-or-later
/* Energy from powercap's zones, whose counters wrap and may repeat each other. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "format/notes.h"
#include "sampler/energy.h"
#include "util/file.h"
#include "util/text.h"

/* A zone is read often enough for this power. */
#define MAX_WATTS 2000
#define MIN_POLL_NS NS_PER_MS
/* With no range, a wrap shows only as a step back between close readings. */
#define BLIND_POLL_NS NS_PER_S

struct zone {
	enum perfvar_energy_kind kind;
	uint64_t package;
	uint64_t die;
};

static int is_rapl_zone(const struct dirent *entry)
{
	return text_after(entry->d_name, "intel-rapl") && strchr(entry->d_name, ':');
}

/* The MSR zones come first: the MMIO ones are only another view of a package. */
static int compare_zones(const struct dirent **a, const struct dirent **b)
{
	int a_is_mmio = !!strstr((*a)->d_name, "mmio"), b_is_mmio = !!strstr((*b)->d_name, "mmio");

	return a_is_mmio - b_is_mmio ?: versionsort(a, b);
}

/* "package-1" or "package-1-die-0" */
static bool parse_package(const char *name, struct zone *zone)
{
	name = text_after(name, "package-");
	if (!name || text_take_u64(&name, &zone->package))
		return false;
	name = text_after(name, "-die-");
	return !name || !text_to_u64(name, &zone->die);
}

static bool identify(const char *dir, const char *entry, struct zone *zone)
{
	static const char *const names[] = {
		[PERFVAR_ENERGY_CORES] = "core",
		[PERFVAR_ENERGY_GPU] = "uncore",
		[PERFVAR_ENERGY_DRAM] = "dram",
		[PERFVAR_ENERGY_PSYS] = "psys",
	};
	int parent_length = (int)(strrchr(entry, ':') - entry);
	char name[64];

	*zone = (struct zone){ .kind = PERFVAR_ENERGY_PACKAGE };
	file_read(name, sizeof(name), "%s/%s/name", dir, entry);
	if (parse_package(name, zone))
		return true;

	for (zone->kind = PERFVAR_ENERGY_CORES; zone->kind <= PERFVAR_ENERGY_PSYS; zone->kind++)
		if (text_after(name, names[zone->kind]))
			break;
	if (zone->kind >= PERFVAR_ENERGY_PSYS)
		return zone->kind == PERFVAR_ENERGY_PSYS;

	file_read(name, sizeof(name), "%s/%.*s/name", dir, parent_length, entry);
	return parse_package(name, zone);
}

static bool is_wanted(const struct energy_meter *meter, const char *entry, struct zone *zone)
{
	if (!identify(meter->powercap_dir, entry, zone))
		return false;
	/* AMD's "core" zone is a single core's, and would pass for all of them. */
	if (zone->kind == PERFVAR_ENERGY_CORES && !meter->is_intel)
		return false;
	return !energy_has_channel(meter, zone->kind, zone->package, zone->die);
}

static int add_zone(struct energy_meter *meter, const char *entry, const struct zone *zone)
{
	int fd = file_open("%s/%s/energy_uj", meter->powercap_dir, entry);
	uint64_t range_uj, poll_ns = BLIND_POLL_NS;
	struct energy_channel *channel;

	if (fd < 0)
		return fd;

	channel = energy_add_channel(meter, zone->kind, zone->package, zone->die, fd);
	if (!channel)
		return -ENOMEM;

	if (!file_read_u64(&range_uj, "%s/%s/max_energy_range_uj", meter->powercap_dir, entry) &&
	    range_uj) {
		channel->powercap.range_uj = range_uj;
		/* A watt is a microjoule per 1000 ns. */
		poll_ns = MAX(range_uj / MAX_WATTS * 1000, MIN_POLL_NS);
	}
	meter->poll_ns = MIN(meter->poll_ns, poll_ns);
	return 0;
}

static int open_powercap(struct energy_meter *meter, struct error *why)
{
	struct dirent **entries = NULL;
	int count = scandir(meter->powercap_dir, &entries, is_rapl_zone, compare_zones);
	int err = error_set(why, -ENODEV, "powercap has no RAPL zone");
	struct zone zone;

	for (int i = 0; i < count; i++) {
		const char *entry = entries[i]->d_name;
		int zone_err = is_wanted(meter, entry, &zone) ? add_zone(meter, entry, &zone) : 0;

		if (zone_err)
			err = error_set(why, zone_err, "cannot read %s/%s/energy_uj: %s",
					meter->powercap_dir, entry, strerror(-zone_err));
	}

	/* A zone that failed is no loss if another view of it worked. */
	for (int i = 0; i < count; i++) {
		if (meter->channels.count && is_wanted(meter, entries[i]->d_name, &zone))
			notes_add(meter->missing, "energy of some domains", "%s", why->text);
		free(entries[i]);
	}
	free(entries);
	return meter->channels.count ? 0 : err;
}

/* Returns why the energy since the last reading is unknown, or null. */
static const char *advance(struct energy_channel *channel, uint64_t value, uint64_t now_ns,
			   uint64_t *uj)
{
	uint64_t range_uj = channel->powercap.range_uj;
	double elapsed_ns = (double)(now_ns - channel->last_ns);

	if (!channel->last_ns)
		return "the reading before failed";
	if (value < channel->last && channel->last > range_uj)
		return "its counter wrapped, and max_energy_range_uj is unreadable";
	if (range_uj && elapsed_ns * channel->powercap.peak_uj_per_ns >= (double)range_uj)
		return "perfvar was held up for so long that it may have missed a wrap";

	*uj = value - channel->last + (value < channel->last ? range_uj : 0);
	/* Counters step once a millisecond, so shorter spans overstate the power. */
	channel->powercap.peak_uj_per_ns = MAX(channel->powercap.peak_uj_per_ns,
					       (double)*uj / MAX(elapsed_ns, (double)MIN_POLL_NS));
	return NULL;
}

static void read_powercap(struct energy_meter *meter, uint64_t now_ns)
{
	array_for_each(channel, &meter->channels) {
		struct energy_domain *domain = &meter->domains.items[channel->domain];
		uint64_t value = 0, uj = 0;
		int err = file_reread_u64(channel->fd, &value);
		const char *gap = err ? "energy_uj could not be read" :
					advance(channel, value, now_ns, &uj);

		domain->uj += uj;
		domain->gap = domain->gap ?: gap;
		channel->last = value;
		channel->last_ns = err ? 0 : now_ns;
	}
}

const struct energy_source energy_from_powercap = { "powercap", open_powercap, read_powercap };
