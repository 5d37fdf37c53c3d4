// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * invent_run FOLDER TROUBLE SEED CALLS [RANKS [REGION]]: a simulated run with every kind of detail,
 * for troubles that no test machine can be made to have. Each host has two ranks.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/macros.h"
#include "runfile/noise.h"
#include "runfile/region_blocks.h"
#include "runfile/region_rows.h"

#define TYPICAL_NS 100000
#define ROWS_PER_BLOCK 500
#define START_NS NS_PER_S

static const char *trouble;
static unsigned short seed[3];

struct block {
	struct block_header header;
	uint8_t payload[BLOCK_MAX_PAYLOAD];
};

static void write_block(FILE *out, struct block *block, enum block_type type, size_t size,
			size_t nr_rows)
{
	size_t padded = (size + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;

	memset(block->payload + size, 0, padded - size);
	block->header = (struct block_header){ BLOCK_MAGIC, 0, type,	       nr_rows,
					       padded,	    7, nr_rows ? 7 : 0 };
	block->header.checksum = block_checksum(&block->header);
	fwrite(block, 1, sizeof(block->header) + padded, out);
}

static bool is(const char *name, double chance)
{
	return !strcmp(trouble, name) && erand48(seed) < chance;
}

/* Fills in the @details of one call and their @count, and returns its length in nanoseconds. */
static uint64_t invent_call(struct row_detail details[6], size_t *count, long rank, bool is_rare)
{
	double instructions = 2e5 * (is("instructions", 0.05) ? 3 : 1);
	double misses = 200 * (is("misses", 0.05) ? 20 : 1) * (0.9 + 0.2 * erand48(seed));
	double cycles = (instructions + 100 * misses) *
			exp(0.03 * (erand48(seed) - log(1 - erand48(seed))));
	double ns = cycles / 2.2e5 * TYPICAL_NS * (is("frequency", 0.05) ? 2.5 : 1);

	*count = 0;
	if (is("migration", 0.05)) {
		details[(*count)++] = (struct row_detail){ PERFVAR_NOISE_MIGRATION, 1, 0 };
		cycles *= 2;
		ns *= 2;
	}
	if (is("rank", rank == 2) || is("node", rank / 2 == 1) || is("spike", is_rare)) {
		cycles *= is_rare ? 50 : 1.5;
		ns *= is_rare ? 50 : 1.5;
	}
	/*
	 * The timer tick hits some calls, as on any machine. It is not one of the planted troubles.
	 */
	if (erand48(seed) < ns / 4e6) {
		details[(*count)++] = (struct row_detail){ PERFVAR_NOISE_IRQ, 1, 30000 };
		cycles += 30000 * cycles / ns;
		ns += 30000;
	}
	details[(*count)++] = (struct row_detail){ DETAIL_COUNTER, llround(cycles), llround(ns) };
	details[(*count)++] = (struct row_detail){ DETAIL_COUNTER + 1, llround(instructions),
						   llround(ns) };
	details[(*count)++] = (struct row_detail){ DETAIL_COUNTER + 2, llround(misses),
						   llround(ns) };
	return llround(ns);
}

static uint64_t write_rows(FILE *out, long nr_calls, long rank, const char *name)
{
	static struct block block;
	struct block_name named = { 0 };
	uint64_t now_ns = START_NS;

	snprintf(named.name, sizeof(named.name), "%s", name);
	memcpy(block.payload, &named, sizeof(named));
	write_block(out, &block, BLOCK_NAME, sizeof(named), 0);
	for (long call = 0; call < nr_calls;) {
		struct row_packer packer = { .next = block.payload };
		size_t nr_rows = 0, count;

		for (; nr_rows < ROWS_PER_BLOCK && call < nr_calls; nr_rows++, call++) {
			struct row_detail details[6];
			uint64_t ns = invent_call(details, &count, rank,
						  !rank && call == nr_calls / 3 && is("spike", 1));

			row_pack(&packer,
				 (struct region_row){ now_ns, now_ns + ns, 0, rank % 2, rank % 2 },
				 details, count);
			now_ns += ns + 1000;
		}
		write_block(out, &block, BLOCK_ROWS, packer.next - block.payload, nr_rows);
	}
	return now_ns;
}

static void write_manifest(const char *path, long rank, long nr_ranks, uint64_t end_ns)
{
	char host[32];
	json_t *manifest;

	snprintf(host, sizeof(host), "node%ld", rank / 2);
	manifest = json_pack(
		"{s:s, s:i, s:[s], s:s, s:b, s:{s:s}, s:{s:o, s:o, s:[{s:s}, {s:s}, {s:s}]}, s:I, s:{s:I, s:i}}",
		"format", "perfvar-run", "format_version", 1, "command", "./solver", "host", host,
		"simulated", true, "sources", "noise", "module", "rows", "noise_counted",
		noise_mask_to_json(NOISE_ALL), "noise_timed",
		noise_mask_to_json(NOISE_BIT(MIGRATION) - 1), "events", "name", "cycles", "name",
		"instructions", "name", "llc-misses", "start_ns", (json_int_t)START_NS, "end",
		"end_ns", (json_int_t)end_ns, "exit_status", 0);
	json_put(manifest, "events", json_array());
	json_put(manifest, "domains", json_array());
	if (nr_ranks > 1)
		json_put(manifest, "job",
			 json_pack("{s:s, s:i}", "id", "1", "size", (int)nr_ranks));
	json_dump_file(manifest, path, 0);
	json_decref(manifest);
}

static FILE *create(char *path, const char *folder, const char *prefix, const char *name)
{
	FILE *out;

	sprintf(path, "%.200s/%s%s", folder, prefix, name);
	out = fopen(path, "we");
	if (!out)
		abort();
	return out;
}

int main(int argc, char **argv)
{
	long nr_ranks = argc > 5 ? atol(argv[5]) : 1;
	char prefix[32] = "", path[256];

	if (argc < 5 || mkdir(argv[1], 0777))
		return EXIT_FAILURE;
	trouble = argv[2];
	seed[2] = atol(argv[3]);
	for (long rank = 0; rank < nr_ranks; rank++) {
		uint64_t end_ns;
		FILE *out;

		if (nr_ranks > 1)
			sprintf(prefix, "rank-%ld.", rank);
		out = create(path, argv[1], prefix, "regions.bin");
		end_ns = write_rows(out, atol(argv[4]), rank, argc > 6 ? argv[6] : "solve");
		fclose(out);
		fclose(create(path, argv[1], prefix, "counters.csv"));
		fclose(create(path, argv[1], prefix, "run.json"));
		write_manifest(path, rank, nr_ranks, end_ns);
		sprintf(path, "%.200s/run.json", argv[1]);
		if (!rank)
			write_manifest(path, rank, nr_ranks, end_ns);
	}
	return EXIT_SUCCESS;
}
