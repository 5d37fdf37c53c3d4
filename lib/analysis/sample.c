// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a user's file of times, which has a number on each line or is a table. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/sample.h"
#include "analysis/statistics.h"
#include "base/input.h"
#include "base/table.h"
#include "base/text.h"

#define BLOCK_SIZE (2 * TABLE_MAX_LINE)
#define MAX_PLAIN_DIGITS 15
#define BLANKS " \t\"'"

int sample_add(struct sample *sample, double value)
{
	double *slot = sample->values.count < SAMPLE_MAX_VALUES ? array_push(&sample->values) :
								  NULL;

	if (!slot)
		return -ENOMEM;
	*slot = value;
	return 0;
}

int sample_sort(struct sample *sample)
{
	return statistics_sort(sample->values.items, sample->values.count);
}

double sample_quantile(const struct sample *sample, double p)
{
	return statistics_quantile(sample->values.items, sample->values.count, p);
}

static int add_checked(struct sample *sample, double value, unsigned long line, struct error *error)
{
	if (fabs(value) <= SAMPLE_MAX_MAGNITUDE)
		return sample_add(sample, value);
	return error_set(
		error, -ERANGE,
		"line %lu: %g is beyond the limit of %g; give lengths of time, not timestamps",
		line, value, SAMPLE_MAX_MAGNITUDE);
}

/* Returns whether @label is that of a row of totals, which spreadsheets add below the values. */
static bool is_summary(const char *label)
{
	static const char *const labels[] = { "total", "totals",  "grand total",
					      "sum",   "average", "mean" };

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		if (!strcasecmp(label, labels[i]))
			return true;
	return false;
}

static int read_cells(struct sample *sample, struct table *table, int column, struct error *error)
{
	bool has_other_labels = false;
	double value;
	int err;

	while ((err = table_next(table, error)) > 0) {
		const char *label = table_text(table, 0);

		if (has_other_labels && is_summary(label))
			return error_set(
				error, -EINVAL,
				"line %lu starts with '%s', so it is not one more measurement; remove it",
				table->line_number, label);
		has_other_labels |= !is_summary(label);
		err = table_real(table, column, &value, error) ?:
			      add_checked(sample, value, table->line_number, error);
		if (err)
			break;
	}
	return err;
}

static int read_column(struct sample *sample, FILE *file, const char *name, struct error *error)
{
	struct table *table = malloc(sizeof(*table));
	int err = table ? table_open(table, file, name, error) : -ENOMEM;

	if (!err) {
		table->is_users = true;
		err = read_cells(sample, table, table_column(table, name), error);
		table_close(table);
	}
	free(table);
	return err;
}

struct line_reader {
	struct sample *sample;
	unsigned long line;
	struct error *error;
};

/* Removes the quotes, and the empty cells at the end, that spreadsheets add. */
static char *strip(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS ",;", end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

static bool is_title(const struct line_reader *reader, const char *text)
{
	char *end;

	strtod(text, &end);
	/* strtod() reads the start of a word such as "Info" as the number "inf". */
	return !reader->sample->values.count && reader->line <= TABLE_MAX_TITLE_LINES &&
	       (end == text || (*end && strchr("iInN", *text)));
}

static int read_unusual_line(struct line_reader *reader, char *line)
{
	char *text = strip(line);
	double value;

	if (!*text || text_after(text, "# "))
		return 0;
	if (!text_to_real(text, &value))
		return add_checked(reader->sample, value, reader->line, reader->error);
	if (is_title(reader, text)) {
		reader->sample->title_line = reader->line;
		return 0;
	}
	if (strpbrk(text, ",;\t"))
		return error_set(
			reader->error, -EDOM,
			"line %lu: '%.40s' has several columns, or a comma in a number; name a column with --column, or write numbers such as 1234.5",
			reader->line, text);
	return error_set(reader->error, -EINVAL,
			 "line %lu: '%.40s' is not a number; give one such as 1234.5 on each line",
			 reader->line, text);
}

/* Nearly all lines are digits alone, and the table's reader would take most of the time. */
static int read_line(struct line_reader *reader, char *line, char *end)
{
	const char *digit = line + (*line == '-');
	int64_t value = 0;

	reader->line++;
	if (digit < end && end - digit <= MAX_PLAIN_DIGITS) {
		for (; *digit >= '0' && *digit <= '9'; digit++)
			value = 10 * value + (*digit - '0');
		if (digit == end)
			return sample_add(reader->sample, (double)(*line == '-' ? -value : value));
	}

	*end = '\0';
	return read_unusual_line(reader, line);
}

/* Takes the whole lines, and moves the rest to the front. Returns its length, or -errno. */
static ptrdiff_t read_block(struct line_reader *reader, char *block, size_t length)
{
	char *line = block, *last = block + length;

	for (char *end; (end = memchr(line, '\n', last - line)); line = end + 1) {
		int err = read_line(reader, line, end);

		if (err)
			return err;
	}
	if (last - line > TABLE_MAX_LINE)
		return error_set(reader->error, -EINVAL, "line %lu is longer than %d bytes",
				 reader->line + 1, TABLE_MAX_LINE);
	memmove(block, line, last - line);
	return last - line;
}

static int read_lines(struct sample *sample, FILE *file, struct error *error)
{
	struct line_reader reader = { sample, 0, error };
	char *block = malloc(BLOCK_SIZE + 1);
	ptrdiff_t kept = block ? 0 : -ENOMEM;

	for (size_t got = 1; got && kept >= 0;) {
		got = fread(block + kept, 1, BLOCK_SIZE - kept, file);
		if (!got)
			block[kept++] = '\n';
		kept = read_block(&reader, block, kept + got);
	}
	free(block);
	return kept < 0 ? (int)kept : 0;
}

int sample_read(struct sample *sample, const char *path, const char *column, struct error *error)
{
	struct input input;
	struct error why;
	int err = input_open(&input, path, error);

	sample->values.count = 0;
	sample->title_line = 0;
	if (err)
		return err;

	err = column ? read_column(sample, input.file, column, &why) :
		       read_lines(sample, input.file, &why);
	if (err == -ENOMEM)
		error_set(error, err,
			  "%s is too large: the limits are %d values and this machine's memory",
			  path, SAMPLE_MAX_VALUES);
	else if (err)
		error_set(error, err, "%s: %s", path, why.text);
	err = input_close(&input, err, error);
	if (err)
		return err;
	return sample->values.count ?
		       0 :
		       error_set(error, -ENODATA, "%s is empty: it needs a number on each line",
				 path);
}

void sample_note_title(const struct sample *sample, const char *path, struct notes *notes)
{
	if (sample->title_line)
		notes_add(notes, NOTE_INPUT, path,
			  "%s: the text up to line %lu is taken as a title", path,
			  sample->title_line);
}
