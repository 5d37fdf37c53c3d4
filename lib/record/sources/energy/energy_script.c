// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads RAPL's energy by running a script, through sudo if need be. The script prints one line for
 * each powercap zone: its name with -n, its count with -i, and its range with -m.
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "record/sources/energy/energy.h"

#define MAX_ZONES 256
#define ANSWER_SIZE (MAX_ZONES * DOMAIN_NAME_SIZE)
#define TIMEOUT_MS 5000
#define SUDO_WORDS 3

struct answer {
	char text[ANSWER_SIZE];
	char *lines[MAX_ZONES];
	size_t count;
};

static int spawn(pid_t *pid, char *const *argv, int out_fd)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none;
	int err;

	sigemptyset(&none);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, out_fd, STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

	err = posix_spawnp(pid, argv[0], &actions, &attributes, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return -err;
}

static int read_answer(int fd, struct answer *answer)
{
	struct pollfd readable = { .fd = fd, .events = POLLIN };
	size_t length = 0;
	ssize_t more = 1;
	char *rest;

	while (more > 0) {
		if (length + 1 == sizeof(answer->text))
			return -EMSGSIZE;
		if (poll(&readable, 1, TIMEOUT_MS) != 1)
			return -ETIMEDOUT;
		more = read(fd, answer->text + length, sizeof(answer->text) - 1 - length);
		length += more > 0 ? more : 0;
	}
	answer->text[length] = '\0';

	for (char *line = strtok_r(answer->text, " \t\r\n", &rest);
	     line && answer->count < MAX_ZONES; line = strtok_r(NULL, " \t\r\n", &rest))
		answer->lines[answer->count++] = line;
	return 0;
}

static int ask(const struct energy_meter *meter, const char *option, struct answer *answer)
{
	const char *argv[SUDO_WORDS + 3] = { "sudo", "-n", "--", meter->script, option, NULL };
	int ends[2], err;
	pid_t pid;

	answer->count = 0;
	if (pipe2(ends, O_CLOEXEC))
		return -errno;

	err = spawn(&pid, (char **)argv + (meter->needs_sudo ? 0 : SUDO_WORDS), ends[1]);
	close(ends[1]);
	if (!err) {
		err = read_answer(ends[0], answer);
		if (err)
			kill(-pid, SIGKILL);
		waitpid(pid, NULL, err && meter->needs_sudo ? WNOHANG : 0);
	}
	close(ends[0]);
	return err;
}

static int add_zone(struct energy_meter *meter, const char *name, const char *range)
{
	struct energy_channel *channel = energy_add_named_domain(meter, name);
	uint64_t range_uj;

	if (!channel)
		return -ENOMEM;

	energy_set_zone_range(meter, channel, text_to_u64(range, &range_uj) ? 0 : range_uj);
	return 0;
}

static int open_script(struct energy_meter *meter, struct error *why)
{
	struct answer names = { 0 }, numbers = { 0 };
	int err = ask(meter, "-n", &names) ?: ask(meter, "-i", &numbers);

	if (geteuid() && (err ? err == -EACCES : names.count != numbers.count || !names.count)) {
		meter->needs_sudo = true;
		err = ask(meter, "-n", &names) ?: ask(meter, "-i", &numbers);
	}
	if (err && !meter->needs_sudo)
		return error_set(why, err, "cannot run %s: %s", meter->script, strerror(-err));
	if (err || !names.count || names.count != numbers.count)
		return error_set(why, -ENODEV,
				 "%s -n and -i do not list RAPL zones and their counts%s",
				 meter->script,
				 meter->needs_sudo ? ", also through sudo without a password" : "");

	ask(meter, "-m", &numbers);
	for (size_t i = 0; !err && i < names.count; i++)
		err = add_zone(meter, names.lines[i],
			       numbers.count == names.count ? numbers.lines[i] : "");
	return err ? error_no_memory(why) : 0;
}

static void read_script(struct energy_meter *meter, uint64_t now_ns)
{
	struct answer numbers;
	bool is_whole = !ask(meter, "-i", &numbers) && numbers.count == meter->channels.count;

	for (size_t i = 0; i < meter->channels.count; i++) {
		uint64_t value = 0;
		bool is_read = is_whole && !text_to_u64(numbers.lines[i], &value);

		energy_advance_zone(meter, &meter->channels.items[i], is_read ? &value : NULL,
				    now_ns);
	}
}

const struct energy_backend energy_from_script = { "script", open_script, read_script };
