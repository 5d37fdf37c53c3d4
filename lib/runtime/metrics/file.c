// SPDX-License-Identifier: MIT
/* Keeps a metric's file open between rounds, and offers its rows or bytes to the metrics. */

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/byte_order_mark.h"
#include "runtime/metrics/file.h"

#define FIRST_BUFFER_SIZE (64U << 10)
#define MAX_ROW_SIZE (16U << 20)
#define NO_ROW UINT64_MAX

const char *metric_file_strerror(int err)
{
	switch (-err) {
	case EFBIG:
		return "a row, or all that a device gives, may have at most 16 MiB";
	case EILSEQ:
		return "the file is in UTF-16; save it as UTF-8";
	case EPROTO:
		return "its rows end in a carriage return alone; save it with line feeds";
	case ESPIPE:
		return "it is a pipe or a terminal, which cannot be read again; use a file";
	default:
		return strerror(-err);
	}
}

void metric_file_close(struct metric_file *file)
{
	if (file->fd >= 0)
		close(file->fd);
	file->fd = -1;
}

static bool is_kernel_file(const struct metric_file *file)
{
	struct statfs system;

	/* Check the path too, since a link from elsewhere into /proc or /sys can be changed. */
	if (strncmp(file->path, "/proc/", 6) != 0 && strncmp(file->path, "/sys/", 5) != 0)
		return false;
	return !fstatfs(file->fd, &system) &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC);
}

static int open_present_file(struct metric_file *file)
{
	struct stat status;

	if (file->fd >= 0 &&
	    (file->is_kernel_file || (!stat(file->path, &status) && status.st_dev == file->device &&
				      status.st_ino == file->inode)))
		return 0;

	metric_file_close(file);
	file->fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (file->fd < 0 || fstat(file->fd, &status))
		return -errno;

	file->device = status.st_dev;
	file->inode = status.st_ino;
	file->is_regular = S_ISREG(status.st_mode);
	file->is_kernel_file = is_kernel_file(file);
	return 0;
}

static ssize_t read_at(const struct metric_file *file, void *bytes, size_t size, uint64_t offset)
{
	ssize_t length = TEMP_FAILURE_RETRY(pread(file->fd, bytes, size, (off_t)offset));

	return length < 0 ? -errno : length;
}

static bool is_pending(const struct metric *metric, bool is_binary)
{
	return metric->state == METRIC_PENDING && (metric->spec.type->size != 0) == is_binary &&
	       metric->is_active;
}

/* Gives their values to the binary metrics that lie within the first @length bytes. */
static void take_binaries(struct metric_file *file, const char *bytes, size_t length)
{
	array_for_each(metric, &file->metrics) {
		const struct metric_spec *spec = &(*metric)->spec;

		if (is_pending(*metric, true) && spec->offset + spec->type->size <= length)
			metric_take_bytes(*metric, bytes + spec->offset);
	}
}

/* Most rows are of no interest. This filter rejects them without a look at each metric. */
struct wanted {
	/* The first row that a metric wants by its number. */
	uint64_t row;
	/* A bit for each character with which a wanted row may start. */
	uint64_t initials;
};

static uint64_t initial_bit(char c)
{
	return 1ULL << ((unsigned char)c % 64);
}

static void want(struct wanted *wanted, const struct metric *metric)
{
	if (metric->spec.key_length)
		wanted->initials |= initial_bit(*metric->spec.key) | initial_bit(' ') |
				    initial_bit('\t');
	else if (metric->spec.row < wanted->row)
		wanted->row = metric->spec.row;
}

static struct wanted offer_row(struct metric_file *file, uint64_t row, const char *text,
			       const char *end)
{
	struct wanted wanted = { .row = NO_ROW };

	if (!row && byte_order_mark(text, end - text) == MARK_UTF8)
		text += UTF8_MARK_SIZE;
	if (end > text && end[-1] == '\r')
		end--;

	array_for_each(metric, &file->metrics) {
		if (!is_pending(*metric, false))
			continue;
		if ((*metric)->spec.key_length || (*metric)->spec.row == row)
			metric_offer_row(*metric, row, text, end);
		if ((*metric)->state == METRIC_PENDING)
			want(&wanted, *metric);
	}
	return wanted;
}

static int make_room(struct metric_buffer *buffer, size_t kept)
{
	if (kept < buffer->size)
		return 0;
	if (kept >= MAX_ROW_SIZE)
		return -EFBIG;
	return array_reserve(&buffer->bytes, &buffer->size, 2 * kept ?: FIRST_BUFFER_SIZE, 1) ?
		       0 :
		       -ENOMEM;
}

static bool is_utf16(const char *bytes, size_t length)
{
	enum byte_order_mark mark = byte_order_mark(bytes, length);

	return mark == MARK_UTF16_LE || mark == MARK_UTF16_BE;
}

/* Offers all complete rows. Returns the start of the rest, or null if no more rows are wanted. */
static const char *offer_rows(struct metric_file *file, struct wanted *wanted, const char *text,
			      const char *end)
{
	for (const char *stop; (stop = memchr(text, '\n', end - text)); text = stop + 1) {
		uint64_t row = file->nr_rows++;

		if (row != wanted->row && !(wanted->initials & initial_bit(*text)))
			continue;
		*wanted = offer_row(file, row, text, stop);
		if (wanted->row == NO_ROW && !wanted->initials)
			return NULL;
	}
	return text;
}

/* Reads the file in blocks, and keeps only an incomplete last row from one to the next. */
static int read_rows(struct metric_file *file, struct metric_buffer *buffer, bool has_binary)
{
	struct wanted wanted = { 0 };
	uint64_t offset = 0;
	size_t kept = 0;

	for (file->nr_rows = 0; file->is_regular || offset < MAX_ROW_SIZE;) {
		ssize_t length = make_room(buffer, kept) ?:
					 read_at(file, buffer->bytes + kept, buffer->size - kept,
						 offset);
		const char *text = buffer->bytes, *rest;

		if (!length && kept)
			offer_row(file, file->nr_rows++, text, text + kept);
		if (!length && kept && file->nr_rows == 1 && memchr(text, '\r', kept - 1))
			return -EPROTO;
		if (length <= 0)
			return (int)length;
		if (!offset && has_binary)
			take_binaries(file, text, length);
		if (!offset && is_utf16(text, length))
			return -EILSEQ;

		rest = offer_rows(file, &wanted, text, text + kept + length);
		if (!rest)
			return 0;
		kept += length - (rest - text);
		memmove(buffer->bytes, rest, kept);
		offset += length;
	}
	return -EFBIG;
}

/* Reads the binary values near the file's start in one call, so that they are of one moment. */
static int read_start(struct metric_file *file, struct metric_buffer *buffer)
{
	ssize_t length = 0;

	array_for_each(metric, &file->metrics) {
		uint64_t end = (*metric)->spec.offset + (*metric)->spec.type->size;

		if (is_pending(*metric, true) && end <= FIRST_BUFFER_SIZE && (ssize_t)end > length)
			length = (ssize_t)end;
	}
	/* For a device, such as /dev/cpu/0/msr, each offset may be a separate register. */
	if (!length || !file->is_regular)
		return 0;

	length = make_room(buffer, 0) ?: read_at(file, buffer->bytes, length, 0);
	if (length < 0)
		return (int)length;
	take_binaries(file, buffer->bytes, length);
	return 0;
}

static void read_far_binary(const struct metric_file *file, struct metric *metric)
{
	char bytes[METRIC_MAX_BINARY];
	ssize_t length = read_at(file, bytes, metric->spec.type->size, metric->spec.offset);

	metric->file_error = (int)length;
	metric->state = length < 0 ? METRIC_NO_FILE : METRIC_NO_BYTES;
	if (length == metric->spec.type->size)
		metric_take_bytes(metric, bytes);
}

static void finish_pending(const struct metric_file *file, struct metric *metric, int err)
{
	metric->state = err ? METRIC_NO_FILE : METRIC_NO_ROW;
	metric->file_error = err;
	if (!metric->spec.key_length)
		metric->rows_seen = file->nr_rows;
	if (!err && metric->is_active && metric->spec.type->size)
		read_far_binary(file, metric);
}

void metric_file_read(struct metric_file *file, struct metric_buffer *buffer)
{
	bool has_text = false, has_binary = false;
	int err;

	array_for_each(metric, &file->metrics) {
		(*metric)->state = METRIC_PENDING;
		(*metric)->rows_seen = 0;
		has_text |= is_pending(*metric, false);
		has_binary |= is_pending(*metric, true);
	}
	if (!has_text && !has_binary)
		return;

	err = open_present_file(file);
	if (!err)
		err = has_text ? read_rows(file, buffer, has_binary) : read_start(file, buffer);

	array_for_each(metric, &file->metrics)
		if ((*metric)->state == METRIC_PENDING)
			finish_pending(file, *metric, err);
	/* Reopen next time: a removed device's sysfs files keep failing even after it returns. */
	if (err)
		metric_file_close(file);
}
