// SPDX-License-Identifier: GPL-2.0-or-later
/* Run folders and TacVar's data folders. An input is the files in turn, between separators. */

#include <stdlib.h>
#include <unistd.h>

#include "analysis/explain/explain.h"
#include "fuzz.h"
#include "report/export/export.h"
#include "runfile/region_blocks.h"

#define SEPARATOR "\n--next file--\n"

/* Or the fuzzer would never get past them. */
static void mend_checksums(char *bytes, size_t size)
{
	struct block_header *block = malloc(size + 1), header;

	for (size_t at = 0; block && at + sizeof(header) <= size; at += BLOCK_ALIGNMENT) {
		memcpy(&header, bytes + at, sizeof(header));
		if (header.magic != BLOCK_MAGIC || header.size % BLOCK_ALIGNMENT ||
		    header.size > size - at - sizeof(header))
			continue;
		header.checksum =
			block_checksum(memcpy(block, bytes + at, sizeof(header) + header.size));
		memcpy(bytes + at, &header, sizeof(header));
	}
	free(block);
}

static void use_folder(const char *const *names, char *text, size_t size)
{
	FILE *nowhere = fopen("/dev/null", "we");
	struct diagnosis diagnosis = { 0 };
	struct error error;
	struct run run;

	for (char *end = text + size; *names; names++) {
		char *next = text ? memmem(text, end - text, SEPARATOR, strlen(SEPARATOR)) : NULL;

		if (!text) {
			unlink(*names);
			continue;
		}
		mend_checksums(text, (next ?: end) - text);
		fuzz_write(*names, text, (next ?: end) - text);
		text = next ? next + strlen(SEPARATOR) : NULL;
	}
	if (!run_load(&run, ".", &error) && !run_judge_timing(&run) &&
	    !diagnosis_make(&diagnosis, &run) && !run.tacvar_ranks && nowhere) {
		export_calls_csv(&run, nowhere);
		export_perfetto(&run, nowhere);
	}
	diagnosis_free(&diagnosis);
	run_free(&run);
	if (nowhere)
		fclose(nowhere);
}

void fuzz_run_folder(char *text, size_t size)
{
	use_folder((const char *[]){ RUN_MANIFEST, RUN_REGIONS, RUN_COUNTERS, RUN_ENERGY,
				     RUN_INTERRUPTS, RUN_METRICS, RUN_DECISIONS,
				     "rank-0." RUN_MANIFEST, "rank-0." RUN_REGIONS,
				     "rank-1." RUN_MANIFEST, "rank-1." RUN_REGIONS, NULL },
		   text, size);
}

void fuzz_data_folder(char *text, size_t size)
{
	use_folder((const char *[]){ "a_r0_t0_p1.journal", "a_r1_t0_p2.csv", "region_info.csv",
				     NULL },
		   text, size);
}
