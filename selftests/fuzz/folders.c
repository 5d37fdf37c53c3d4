// SPDX-License-Identifier: GPL-2.0-or-later
/* Run folders and TacVar's data folders. An input is the files in turn, between separators. */

#include <stdlib.h>
#include <unistd.h>

#include "analysis/explain/explain.h"
#include "fuzz.h"
#include "report/export/export.h"
#include "report/report.h"
#include "runfile/region_blocks.h"

#define SEPARATOR "\n--next file--\n"

/* Without this, the fuzzer would never get past the checksums. */
static void correct_checksums(char *bytes, size_t size)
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
	struct summary summary;

	for (char *end = text + size; *names; names++) {
		char *next = text ? memmem(text, end - text, SEPARATOR, strlen(SEPARATOR)) : NULL;

		if (!text) {
			unlink(*names);
			continue;
		}
		correct_checksums(text, (next ?: end) - text);
		fuzz_write(*names, text, (next ?: end) - text);
		text = next ? next + strlen(SEPARATOR) : NULL;
	}
	if (!summary_load(&summary, ".", SUMMARY_ALL, &error) &&
	    !diagnosis_make(&diagnosis, &summary) && nowhere) {
		for (int as_json = 0; as_json < 2; as_json++) {
			struct document *document = document_open(nowhere, as_json, &error);

			report_write(document, &summary, &diagnosis,
				     &(struct report_settings){ 0 });
			document_close(document, &error);
		}
		export_run(&summary, EXPORT_CSV, NULL, nowhere, &error);
		export_run(&summary, EXPORT_PERFETTO, NULL, nowhere, &error);
		export_run(&summary, EXPORT_FOLDED, NULL, nowhere, &error);
	}
	diagnosis_free(&diagnosis);
	summary_free(&summary);
	if (nowhere)
		fclose(nowhere);
}

void fuzz_run_folder(char *text, size_t size)
{
	use_folder((const char *[]){ RUN_MANIFEST, RUN_REGIONS, RUN_COUNTERS, RUN_ENERGY,
				     RUN_INTERRUPTS, RUN_METRICS, RUN_DECISIONS,
				     "rank-0." RUN_MANIFEST, "rank-0." RUN_REGIONS,
				     "rank-1." RUN_MANIFEST, "rank-1." RUN_REGIONS, RUN_STEPS,
				     RUN_DELAYS, RUN_FRAMES, RUN_STACKS, NULL },
		   text, size);
}

void fuzz_data_folder(char *text, size_t size)
{
	use_folder((const char *[]){ "a_r0_t0_p1.journal", "a_r1_t0_p2.csv", "region_info.csv",
				     NULL },
		   text, size);
}
