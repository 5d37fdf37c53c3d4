// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * filter_cases: prints the filter's error on each case.
 * filter_cases --list
 * filter_cases NAME DIR [COUNT]: writes that case's met.csv and tf.csv.
 */

#include <stdio.h>

#include "base/staged.h"
#include "filter_cases.h"

static void print_error(const struct filter_case *which)
{
	struct drawn_case drawn = draw_case(which, which->count, 1);
	struct filter_result *result = filter_case(&drawn);

	printf("%-46s %8.4g %8.4g ns\n", which->name, error_of(&result->estimate, &drawn.truth),
	       error_of(&result->measured, &drawn.truth));
	free(result);
	free_case(&drawn);
}

static void write_sample(FILE *out, const struct sample *sample)
{
	for (size_t i = 0; out && i < sample->values.count; i++)
		fprintf(out, "%ld\n", lround(sample->values.items[i]));
}

static int write_case(const struct filter_case *which, const char *folder, size_t count)
{
	struct drawn_case drawn = draw_case(which, count, 1);
	struct staged_files files = { .folder = folder };
	struct error error;

	write_sample(staged_open(&files, "met.csv"), &drawn.measured);
	write_sample(staged_open(&files, "tf.csv"), &drawn.noise);
	free_case(&drawn);
	return !!staged_finish(&files, 0, &error);
}

int main(int argc, char **argv)
{
	if (argc == 1)
		puts("Error of the times, filtered and raw");
	for (size_t i = 0; i < ARRAY_SIZE(filter_cases); i++) {
		const struct filter_case *which = &filter_cases[i];

		if (argc == 1)
			print_error(which);
		else if (argc == 2)
			puts(which->name);
		else if (!strcmp(argv[1], which->name))
			return write_case(which, argv[2],
					  argc > 3 ? strtoul(argv[3], NULL, 10) : which->count);
	}
	return argc > 2;
}
