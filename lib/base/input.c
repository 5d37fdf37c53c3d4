// SPDX-License-Identifier: GPL-2.0-or-later
/* Wraps a decoder in a FILE, and splits its text into lines and cells. */

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/decoder.h"
#include "base/input.h"

#define FIRST_LINE_SIZE 4096

static ssize_t read_cookie(void *decoder, char *buffer, size_t size)
{
	return decoder_read(decoder, buffer, size);
}

int input_open(struct input *input, const char *path, struct error *error)
{
	bool is_standard = !strcmp(path, "-");
	int fd = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			       open(path, O_RDONLY | O_CLOEXEC);

	*input = (struct input){ .name = is_standard ? "standard input" : path };
	if (fd < 0)
		return error_set(error, -errno, "cannot read %s: %s", input->name, strerror(errno));

	input->decoder = decoder_open(fd);
	if (!input->decoder)
		return error_no_memory(error);
	input->head = decoder_head(input->decoder);
	input->file = fopencookie(input->decoder, "r",
				  (cookie_io_functions_t){ .read = read_cookie });
	if (input->file && array_extend(&input->line, FIRST_LINE_SIZE))
		return 0;
	input_close(input, 0, error);
	return error_no_memory(error);
}

int input_close(struct input *input, int err, struct error *error)
{
	const char *problem = decoder_problem(input->decoder);

	if (problem)
		err = error_set(error, -EIO, "cannot read %s: %s", input->name, problem);
	if (input->file)
		fclose(input->file);
	decoder_close(input->decoder);
	free(input->line.items);
	return err;
}

static char *trim(char *start, char *end)
{
	while (end > start && isspace((unsigned char)end[-1]))
		end--;
	*end = '\0';
	while (*start == ' ' || *start == '\t')
		start++;
	return start;
}

int input_line(struct input *input, char **line, struct error *error)
{
	size_t length = 0;

	input->line_number++;
	while (fgets_unlocked(input->line.items + length, (int)(input->line.count - length),
			      input->file)) {
		length += strlen(input->line.items + length);
		if (length + 1 < input->line.count || input->line.items[length - 1] == '\n')
			break;
		if (length > INPUT_MAX_LINE)
			return input_fail(input, error, "it is longer than the limit of %d MiB",
					  INPUT_MAX_LINE >> 20);
		if (!array_extend(&input->line, length + 2))
			return error_no_memory(error);
	}
	if (!length)
		return 0;

	/* Keep the tabs at the start, which may stand for empty cells. */
	*line = trim(input->line.items, input->line.items + length);
	while (*line > input->line.items && (*line)[-1] == '\t')
		--*line;
	return 1;
}

int input_fail(const struct input *input, struct error *error, const char *format, ...)
{
	char cause[sizeof(error->text)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);
	return error_set(error, -EINVAL, "%s: line %lu: %s", input->name, input->line_number,
			 cause);
}

char *input_cell(char **rest, char separator)
{
	char *cell = *rest, *end;

	if (!cell)
		return NULL;
	end = strchrnul(cell, separator);
	*rest = *end ? end + 1 : NULL;

	cell = trim(cell, end);
	end = strchr(cell, '\0');
	return *cell == '"' && end - cell > 1 && end[-1] == '"' ? trim(cell + 1, end - 1) : cell;
}

char *input_read_all(const char *path, size_t limit, struct error *error)
{
	struct input input;
	char *text;
	int err;

	if (input_open(&input, path, error))
		return NULL;
	text = calloc(limit + 1, 1);
	err = text ? 0 : error_no_memory(error);
	if (text && fread(text, 1, limit, input.file) == limit)
		err = error_set(error, -EFBIG, "%s is past the limit of %zu KiB", input.name,
				limit >> 10);
	if (!input_close(&input, err, error))
		return text;
	free(text);
	return NULL;
}
