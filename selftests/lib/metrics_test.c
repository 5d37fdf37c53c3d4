// SPDX-License-Identifier: GPL-2.0-or-later

#include <inttypes.h>

#include "common.h"
#include "runtime/metrics/set.h"

#define ROWS 300
#define COLUMNS 200
#define METRICS 40

FIXTURE(file)
{
	char path[32];
	struct metric_set set;
};

FIXTURE_SETUP(file)
{
	strcpy(self->path, "/tmp/metricXXXXXX");
	close(mkstemp(self->path));
}

FIXTURE_TEARDOWN(file)
{
	metric_set_free(&self->set);
	unlink(self->path);
}

static struct metric *add(struct metric_set *set, const char *type, const char *path,
			  const char *parameters)
{
	struct metric_fault fault;
	char spec[256];

	snprintf(spec, sizeof(spec), "%s@%s+%s", type, path, parameters);
	return metric_set_add(set, spec, &fault) ? NULL :
						   set->metrics.items[set->metrics.count - 1];
}

static int64_t cell_of(uint64_t row, uint64_t column)
{
	return (int64_t)(row * 1000003 + column) * (column % 3 ? 1 : -1);
}

/* Several buffers long, with rows of every length, so that values lie across their ends. */
static void write_table(const char *path, uint64_t *seed, size_t *widths, const char *line_end)
{
	FILE *file = fopen(path, "w");

	for (size_t row = 0; row < ROWS; row++) {
		widths[row] = random_next(seed) % COLUMNS;
		for (size_t column = 0; column < widths[row]; column++)
			fprintf(file, "%.*s%" PRId64, (int)(random_next(seed) % 3) + (column > 0),
				"::::", cell_of(row, column));
		fputs(row + 1 < ROWS || !widths[row] ? line_end : "", file);
	}
	fclose(file);
}

TEST_F(file, any_cell_of_any_table_is_found)
{
	for (uint64_t round = 0; round < 50; round++) {
		uint64_t seed = round;
		size_t widths[ROWS];
		char place[64];

		write_table(self->path, &seed, widths, round % 2 ? "\r\n" : "\n");
		for (int i = 0; i < METRICS; i++) {
			snprintf(place, sizeof(place), "r=%d;c=%d;s=:",
				 i < 4 ? ROWS - i % 2 : (int)(random_next(&seed) % ROWS),
				 (int)(random_next(&seed) % COLUMNS));
			ASSERT_NE(NULL, add(&self->set, "int", self->path, place));
		}

		metric_set_read(&self->set);
		array_for_each(metric, &self->set.metrics) {
			uint64_t row = (*metric)->spec.row, column = (*metric)->spec.column;

			if (row >= ROWS) {
				EXPECT_EQ(METRIC_NO_ROW, (*metric)->state);
			} else if (column >= widths[row]) {
				EXPECT_EQ(METRIC_NO_COLUMN, (*metric)->state);
			} else {
				EXPECT_EQ(METRIC_KNOWN, (*metric)->state);
				EXPECT_EQ(cell_of(row, column), (*metric)->value.as_signed);
			}
		}
		metric_set_free(&self->set);
	}
}

TEST_F(file, a_binary_value_is_found_at_any_offset_beside_text_or_not)
{
	static unsigned char bytes[200000] = "7\n";
	static const size_t offsets[] = { 0, 4093, 4095, 65530, 65533, 65536, sizeof(bytes) - 4 };
	uint64_t seed = 1;
	FILE *file = fopen(self->path, "w");
	char place[32];

	for (size_t i = 2; i < sizeof(bytes); i++)
		bytes[i] = random_next(&seed);
	fwrite(bytes, 1, sizeof(bytes), file);
	fclose(file);

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		snprintf(place, sizeof(place), "b=%zu", offsets[i]);
		add(&self->set, "int32_bin", self->path, place);
	}
	for (int with_text = 0; with_text < 2; with_text++) {
		metric_set_read(&self->set);
		for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
			int32_t expected;

			memcpy(&expected, bytes + offsets[i], sizeof(expected));
			EXPECT_EQ(METRIC_KNOWN, self->set.metrics.items[i]->state);
			EXPECT_EQ(expected, self->set.metrics.items[i]->value.as_signed);
		}
		add(&self->set, "int", self->path, "");
	}
}

TEST_F(file, a_difference_may_be_negative_and_starts_at_the_first_value_there_is)
{
	const struct metric *metric = add(&self->set, "uint", self->path, "d");

	metric_set_read(&self->set);
	EXPECT_EQ(METRIC_NO_ROW, metric->state);
	write_text(self->path, "18446744073709551615");
	metric_set_read(&self->set);
	write_text(self->path, "18446744073709551605");
	metric_set_read(&self->set);
	EXPECT_EQ(METRIC_SIGNED, metric->value.kind);
	EXPECT_EQ(-10, metric->value.as_signed);

	write_text(self->path, "0");
	metric_set_read(&self->set);
	EXPECT_EQ(METRIC_BAD_NUMBER, metric->state);
}

TEST(any_real_reads_back_from_its_text)
{
	uint64_t seed = 2;

	for (int i = 0; i < 20000; i++) {
		struct metric_value value = { .kind = METRIC_REAL }, again;
		char text[METRIC_TEXT_SIZE];

		value.as_unsigned = random_next(&seed) << 32 ^ random_next(&seed);
		if (!isfinite(value.as_real))
			continue;
		metric_to_text(text, &value);
		ASSERT_EQ(NULL, metric_from_text(&again, metric_find_type("double", 6), text,
						 text + strlen(text)));
		ASSERT_EQ(value.as_unsigned, again.as_unsigned);
	}
}

TEST(any_text_is_a_specification_or_has_a_fault_within_it)
{
	static const char *const pieces[] = { ":",   "@",   "+",      ";",	  "=",	   "/",
					      "int", "c",   "r",      "s",	  "7",	   "-",
					      " ",   "key", "factor", "\xc3\xa9", "double" };
	uint64_t seed = 3, accepted = 0;

	for (int i = 0; i < 50000; i++) {
		char text[128] = "", *end = text;
		struct metric_fault fault;
		struct metric_spec spec;

		for (size_t count = random_next(&seed) % 12; count; count--)
			end = stpcpy(end, pieces[random_next(&seed) % ARRAY_SIZE(pieces)]);
		if (metric_spec_parse(&spec, text, &fault)) {
			ASSERT_NE(0, fault.length);
		} else {
			ASSERT_NE('\0', *spec.path);
			accepted++;
		}
		ASSERT_LE(fault.start + fault.length, strlen(text) + 1);
		free(metric_fault_show(&fault, text));
		free(spec.strings);
	}
	EXPECT_LT(5000, accepted);
}

TEST_HARNESS_MAIN
