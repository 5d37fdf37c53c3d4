// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading /proc/interrupts, spreading its counts over calls, and CPU numbers above 1024. */

#include <sys/mman.h>

#include "analysis/summary/interrupt_rates.h"
#include "common.h"
#include "dvfs/claims.h"
#include "platform/cpufreq.h"
#include "record/sources/interrupts.h"

TEST(columns_follow_the_heading_and_repeats_are_left_out)
{
	static const char text[] = "        CPU0   CPU2\n"
				   "  0:      10      1   IO-APIC   2-edge   timer\n"
				   " 24:       5 4294967295   PCI-MSI 512000-edge   ahci\n"
				   "NMI:       7      8   Non-maskable interrupts\n"
				   "LOC:     100    200   Local timer interrupts\n"
				   "PMI:       7      8   Performance monitoring interrupts\n"
				   "TLB:      50     50   TLB shootdowns\n"
				   "ERR:       9\n";
	struct interrupts interrupts = { 0 };
	char path[] = "/tmp/interrupts-XXXXXX";
	struct interrupt_cpu *cpus = array_extend(&interrupts.cpus, 3);

	ASSERT_EQ(0, close(mkstemp(path)) ?: write_text(path, text));
	interrupts_read(&interrupts, path, PERFVAR_NOISE_IRQ);
	unlink(path);

	EXPECT_EQ(115, cpus[0].kinds[PERFVAR_NOISE_IRQ].now);
	EXPECT_EQ(200, cpus[2].kinds[PERFVAR_NOISE_IRQ].now);
	EXPECT_EQ(8, cpus[2].kinds[PERFVAR_NOISE_NMI].now);
	EXPECT_FALSE(cpus[1].kinds[PERFVAR_NOISE_IRQ].is_known);
	interrupts_free(&interrupts);
}

TEST(calls_that_tile_the_time_get_every_interrupt_once)
{
	struct interrupt_totals sample = { .time_ns = 1000, .cpu = 1, .unknown = NOISE_BIT(NMI) };
	double counts[NR_INTERRUPT_KINDS], sum = 0;
	struct interrupt_rates rates = { 0 };
	uint64_t random = 1, end_ns;

	for (int i = 0; i < 100; i++) {
		if (i) {
			sample.time_ns += 1 + random_next(&random) % 1000;
			sample.totals[0] += random_next(&random) % 50;
		}
		ASSERT_EQ(0, interrupt_rates_add(&rates, &sample));
	}
	EXPECT_EQ(-EINVAL, interrupt_rates_add(&rates, &sample));
	EXPECT_EQ(0, interrupt_rates_estimate(&rates, 0, 1000, 2000, counts));

	for (uint64_t begin_ns = 1000; begin_ns < sample.time_ns; begin_ns = end_ns) {
		end_ns = begin_ns + (random_next(&random) % 3000 >> random_next(&random) % 10);
		end_ns = end_ns < sample.time_ns ? end_ns : sample.time_ns;
		ASSERT_EQ(NOISE_BIT(IRQ) | NOISE_BIT(SOFTIRQ),
			  interrupt_rates_estimate(&rates, 1, begin_ns, end_ns, counts));
		sum += counts[0];
	}
	EXPECT_NEAR(sample.totals[0], sum, 1e-6);
	interrupt_rates_free(&rates);
}

TEST(lists_of_cpus_go_past_1024)
{
	static const char list[] = "3,1022-1025,4096,8190-8191";
	struct cpu_set cpus, mask;
	char text[CPU_LIST_SIZE];

	ASSERT_EQ(0, cpus_parse(&cpus, list));
	EXPECT_EQ(8, cpu_set_count(&cpus));
	cpus_format(&cpus, text, sizeof(text));
	EXPECT_STREQ(list, text);

	ASSERT_EQ(0, cpus_parse(&mask, "0-5000"));
	EXPECT_EQ(8190, cpus_first(&cpus, &mask, false));
	ASSERT_EQ(0, cpus_parse(&mask, "2000-5000"));
	EXPECT_EQ(4096, cpus_first(&cpus, &mask, true));
}

TEST(claims_hold_cpus_past_1024_and_keep_the_layout_of_the_first_release)
{
	struct {
		char job[2048];
		cpu_set_t cpus;
	} released = { "job" }, stored[2];
	int fd = memfd_create("claims", 0);
	struct claims claims, first;

	EXPECT_FALSE(claims_read(fd, &claims));
	CPU_SET(1023, &released.cpus);
	ASSERT_EQ(sizeof(released), write(fd, &released, sizeof(released)));
	ASSERT_TRUE(claims_read(fd, &first));
	EXPECT_STREQ("job", first.job);
	EXPECT_EQ(1023, cpu_set_next(&first.cpus, 0));

	claims = first;
	cpu_set_add(&claims.cpus, 5000);
	ASSERT_EQ(0, claims_write(fd, &claims));
	ASSERT_TRUE(claims_read(fd, &claims));
	EXPECT_EQ(5000, cpu_set_next(&claims.cpus, 1024));

	ASSERT_EQ(0, claims_write(fd, &first));
	ASSERT_EQ(sizeof(released), pread(fd, stored, sizeof(stored), 0));
	EXPECT_EQ(0, memcmp(&released, stored, sizeof(released)));
	close(fd);
}

TEST_HARNESS_MAIN
