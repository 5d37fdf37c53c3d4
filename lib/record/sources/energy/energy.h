/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Energy from the best source at hand: the module, perf, or powercap. */
#ifndef PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_H
#define PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_H

#include <jansson.h>
#include <stdbool.h>

#include "base/error.h"
#include "base/notes.h"
#include "platform/device.h"
#include "runfile/domain.h"
#include "runfile/write/output.h"

#define ENERGY_POWERCAP_DIR "/sys/class/powercap"
#define ENERGY_DRAM_NOTE "DRAM energy"

struct energy_domain {
	char name[DOMAIN_NAME_SIZE];
	enum perfvar_energy_kind kind;
	uint32_t package;
	/* Since the last row. */
	uint64_t uj;
	/* Why some of that is unknown, or null. */
	const char *gap;
};

/* One counter of a source. A package with several dies has several per domain. */
struct energy_channel {
	size_t domain;
	uint32_t die;
	int fd;
	uint64_t last;
	uint64_t last_ns;
	union {
		struct {
			uint32_t gaps;
		} module;
		struct {
			double uj_per_count;
			double remainder_uj;
		} perf;
		struct {
			/* Zero if unknown. */
			uint64_t range_uj;
			double peak_uj_per_ns;
		} powercap;
	};
};

struct energy_meter {
	const struct energy_backend *source;
	DECLARE_ARRAY(struct energy_domain, domains);
	DECLARE_ARRAY(struct energy_channel, channels);
	struct module_energy snapshot;
	struct notes *missing;

	/* Only Intel's dies have counters of their own, and only its cores' domain is whole. */
	bool is_intel;
	const char *powercap_dir;
	/* For energy_from_script. */
	const char *script;
	bool needs_sudo;

	/* The longest safe time between readings. */
	uint64_t poll_ns;
	uint64_t read_ns;
	uint64_t row_ns;
};

struct energy_backend {
	const char *name;
	/* Adds the channels, or says why it cannot. */
	int (*open)(struct energy_meter *meter, struct error *why);
	/* Adds what the channels have counted to their domains. */
	void (*read)(struct energy_meter *meter, uint64_t now_ns);
};

extern const struct energy_backend energy_from_module;
extern const struct energy_backend energy_from_perf;
extern const struct energy_backend energy_from_powercap;
/* Only on request. Its domains have no kind, and are named as the script names them. */
extern const struct energy_backend energy_from_script;

void energy_init(struct energy_meter *meter, struct notes *missing);
int energy_try(struct energy_meter *meter, const struct energy_backend *source, struct error *why);

/* Tries each source in turn. If none works, @meter has no source and must not be read. */
void energy_open(struct energy_meter *meter, struct notes *passed_over);
void energy_close(struct energy_meter *meter);

/* Writes the header of energy.csv and takes the first reading. */
void energy_start(struct energy_meter *meter, struct output *output, uint64_t now_ns);

/* Reads often enough to miss no wrap. Returns when to call again. */
uint64_t energy_poll(struct energy_meter *meter, uint64_t now_ns);

void energy_sample(struct energy_meter *meter, struct output *output, uint64_t now_ns);

/* The steps of that: bring the domains up to date, and clear them, noting any gap or not. */
void energy_read(struct energy_meter *meter, uint64_t now_ns);
void energy_begin_row(struct energy_meter *meter, uint64_t now_ns);
void energy_reset(struct energy_meter *meter, uint64_t now_ns);

/* Its zone's folder and name, as in "intel-rapl:0:1-dram", or what they would be. */
void energy_name_zone(const struct energy_meter *meter, const struct energy_domain *domain,
		      char name[DOMAIN_NAME_SIZE]);

/* For sources that read powercap's counters. An unknown range is zero, a failed reading null. */
void energy_set_zone_range(struct energy_meter *meter, struct energy_channel *channel,
			   uint64_t range_uj);
void energy_advance_zone(struct energy_meter *meter, struct energy_channel *channel,
			 const uint64_t *value, uint64_t now_ns);

/* For sources: whether a counter would repeat one that the meter has. */
bool energy_has_channel(const struct energy_meter *meter, enum perfvar_energy_kind kind,
			uint32_t package, uint32_t die);

/* For sources. Takes over @fd, also on failure, when it returns null. */
struct energy_channel *energy_add_channel(struct energy_meter *meter, enum perfvar_energy_kind kind,
					  uint32_t package, uint32_t die, int fd);

#endif /* PERFVAR_RECORD_SOURCES_ENERGY_ENERGY_H */
