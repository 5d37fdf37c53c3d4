// SPDX-License-Identifier: GPL-2.0-or-later
/* The powercap source, on made-up sysfs trees with the faults of real machines. */

#include <ftw.h>
#include <sys/stat.h>

#include "common.h"
#include "record/sources/energy/energy.h"

#define RANGE "1000000"

FIXTURE(powercap)
{
	char dir[32];
	struct energy_meter meter;
	uint64_t now_ns;
};

FIXTURE_SETUP(powercap)
{
	snprintf(self->dir, sizeof(self->dir), "/tmp/perfvar-test-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->dir));
	energy_init(&self->meter, notes_new());
	self->meter.powercap_dir = self->dir;
	self->meter.is_intel = true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

FIXTURE_TEARDOWN(powercap)
{
	energy_close(&self->meter);
	EXPECT_EQ(0, nftw(self->dir, remove_entry, 4, FTW_DEPTH));
}

static void put(FIXTURE_DATA(powercap) * self, const char *zone, const char *file, const char *text)
{
	char path[128];

	snprintf(path, sizeof(path), "%s/%s", self->dir, zone);
	mkdir(path, 0700);
	snprintf(path, sizeof(path), "%s/%s/%s", self->dir, zone, file);
	write_text(path, text);
}

static void add_zone(FIXTURE_DATA(powercap) * self, const char *zone, const char *name)
{
	put(self, zone, "name", name);
	put(self, zone, "energy_uj", "0");
	put(self, zone, "max_energy_range_uj", RANGE);
}

static void read_after(FIXTURE_DATA(powercap) * self, uint64_t ms)
{
	self->now_ns += ms * NS_PER_MS;
	energy_from_powercap.read(&self->meter, self->now_ns);
}

static int start(FIXTURE_DATA(powercap) * self)
{
	struct error why;
	int err = energy_try(&self->meter, &energy_from_powercap, &why);

	read_after(self, 1);
	array_for_each(domain, &self->meter.domains)
		domain->gap = NULL;
	return err;
}

/* Sets the first package's counter, and reads it. */
static const struct energy_domain *step_to(FIXTURE_DATA(powercap) * self, const char *uj,
					   uint64_t ms)
{
	put(self, "intel-rapl:0", "energy_uj", uj);
	read_after(self, ms);
	return self->meter.domains.items;
}

TEST_F(powercap, wraps_add_up)
{
	const struct energy_domain *package = NULL;
	uint64_t random = 1, total = 0;
	char text[32];

	add_zone(self, "intel-rapl:0", "package-0");
	ASSERT_EQ(0, start(self));
	for (int i = 0; i < 500; i++) {
		total += random_next(&random) % 900000;
		snprintf(text, sizeof(text), "%lu\n", total % 1000000);
		package = step_to(self, text, 10);
	}
	EXPECT_EQ(total, package->uj);
	EXPECT_EQ(NULL, package->gap);
}

TEST_F(powercap, is_polled_well_within_a_wrap)
{
	add_zone(self, "intel-rapl:0", "package-0");
	put(self, "intel-rapl:0", "max_energy_range_uj", "100000000");
	ASSERT_EQ(0, start(self));
	EXPECT_EQ(50 * NS_PER_MS, self->meter.poll_ns);
}

TEST_F(powercap, a_wrap_without_a_range_is_a_gap)
{
	add_zone(self, "intel-rapl:0", "package-0");
	put(self, "intel-rapl:0", "max_energy_range_uj", "");
	ASSERT_EQ(0, start(self));
	EXPECT_EQ(NULL, step_to(self, "500", 10)->gap);
	EXPECT_NE(NULL, step_to(self, "100", 10)->gap);
	EXPECT_EQ(500, self->meter.domains.items->uj);
}

TEST_F(powercap, a_long_stall_is_a_gap)
{
	add_zone(self, "intel-rapl:0", "package-0");
	ASSERT_EQ(0, start(self));
	EXPECT_EQ(NULL, step_to(self, "100000", 10)->gap);
	EXPECT_NE(NULL, step_to(self, "200000", 110)->gap);
}

TEST_F(powercap, the_mmio_view_is_not_counted_twice)
{
	add_zone(self, "intel-rapl-mmio:0", "package-0");
	add_zone(self, "intel-rapl-mmio:0:0", "dram");
	add_zone(self, "intel-rapl:0", "package-0");
	ASSERT_EQ(0, start(self));
	ASSERT_EQ(2, self->meter.channels.count);
	put(self, "intel-rapl-mmio:0", "energy_uj", "7");
	EXPECT_EQ(300, step_to(self, "300", 10)->uj);
	EXPECT_EQ(PERFVAR_ENERGY_DRAM, self->meter.domains.items[1].kind);
}

static void add_two_dies(FIXTURE_DATA(powercap) * self)
{
	add_zone(self, "intel-rapl:0", "package-0-die-0");
	add_zone(self, "intel-rapl:0:0", "core");
	add_zone(self, "intel-rapl:1", "package-0-die-1");
}

TEST_F(powercap, intel_dies_are_added)
{
	add_two_dies(self);
	ASSERT_EQ(0, start(self));
	put(self, "intel-rapl:1", "energy_uj", "68");
	EXPECT_EQ(136, step_to(self, "68", 10)->uj);
	EXPECT_EQ(2, self->meter.domains.count);
}

TEST_F(powercap, amd_dies_count_once_and_its_one_core_zone_not_at_all)
{
	self->meter.is_intel = false;
	add_two_dies(self);
	ASSERT_EQ(0, start(self));
	put(self, "intel-rapl:1", "energy_uj", "68");
	EXPECT_EQ(68, step_to(self, "68", 10)->uj);
	EXPECT_EQ(1, self->meter.domains.count);
}

TEST_F(powercap, a_zone_that_cannot_be_read_is_noted)
{
	add_zone(self, "intel-rapl:0", "package-0");
	put(self, "intel-rapl:1", "name", "package-1");
	ASSERT_EQ(0, start(self));
	EXPECT_EQ(1, self->meter.domains.count);
	EXPECT_EQ(1, notes_count(self->meter.missing));
}

TEST_HARNESS_MAIN
