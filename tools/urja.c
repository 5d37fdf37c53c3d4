// SPDX-License-Identifier: GPL-2.0-or-later
/* urja: starts the monitor, and then becomes the command. */

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"
#include "cli.h"
#include "compat/urja/log.h"
#include "compat/urja/monitor.h"
#include "compat/urja/session.h"
#include "record/target/command.h"

#define SELF "/proc/self/exe"

static const char help[] =
	"usage: urja [MODE] [--] COMMAND [ARGUMENT]...\n\n"
	"Logs each thread's counters and the machine's energy while COMMAND runs.\n\n"
	"  stdio    lines on standard output\n"
	"  file     lines at the end of URJA_LOG_FILE (default: " URJA_DEFAULT_LOG_FILE ")\n"
	"  csv      URJA_CSV_PAPI_FILE and URJA_CSV_ENERGY_FILE (default: new files here)\n"
	"  naive, trident, fsllcm\n"
	"           scale the frequency, with tunables such as URJA_NAIVE_THRESHOLD\n\n"
	"The default mode is URJA_LOGGER, or else csv. Other variables, and their defaults:\n\n"
	"  URJA_PAPI_EVENTS     " URJA_DEFAULT_EVENTS "\n"
	"  URJA_INTERVAL_MS     500\n"
	"  URJA_ENERGY_BACKEND  sysfs; or shell, which runs URJA_RAPL_SCRIPT\n\n"
	"Example: URJA_PAPI_EVENTS=perf::TASK-CLOCK urja stdio -- xz -k -T4 data\n";

/* As the original does, with 1. */
static _Noreturn void wrong_usage(const char *problem, const char *word)
{
	cli_message("%s%s; the modes are " URJA_MODE_NAMES, problem, word);
	fputs("usage: urja [MODE] [--] COMMAND [ARGUMENT]...\n", stderr);
	exit(EXIT_FAILURE);
}

/* Returns the command. */
static char **choose_mode(char **words)
{
	const char *mode = urja_variable("URJA_LOGGER") ?: "csv";

	if (*words && (!strcmp(*words, "--help") || !strcmp(*words, "-h")))
		cli_help_old(help);
	if (*words && urja_find_mode(*words) != URJA_NR_MODES)
		mode = *words++;
	if (*words && !strcmp(*words, "--"))
		words++;
	else if (*words && **words == '-')
		wrong_usage("unknown option ", *words);

	if (!*words)
		wrong_usage("no command to run", "");
	if (urja_find_mode(mode) == URJA_NR_MODES)
		wrong_usage("unknown mode in URJA_LOGGER=", mode);
	setenv("URJA_LOGGER", mode, true);
	return words;
}

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

static bool find_program(char path[PATH_MAX], const char *name)
{
	const char *folders = strchr(name, '/') ? "" : getenv("PATH") ?: "/bin:/usr/bin";

	for (;; folders++) {
		int length = (int)strcspn(folders, ":");

		snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length ? "/" : "", name);
		if (is_program(path))
			return true;
		folders += length;
		if (!*folders)
			return false;
	}
}

static bool has_interpreter(int fd, const Elf64_Ehdr *header)
{
	Elf64_Phdr segment;

	for (size_t i = 0; i < header->e_phnum; i++)
		if (pread(fd, &segment, sizeof(segment),
			  (off_t)(header->e_phoff + i * header->e_phentsize)) == sizeof(segment) &&
		    segment.p_type == PT_INTERP)
			return true;
	return false;
}

/* A script is taken to have an interpreter that does. */
static bool takes_preload(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf64_Ehdr header;
	bool takes;

	if (fd < 0)
		return true;
	takes = read(fd, &header, sizeof(header)) != sizeof(header) ||
		strncmp((char *)header.e_ident, ELFMAG, SELFMAG) != 0;
	if (!takes && header.e_ident[EI_CLASS] == ELFCLASS64)
		takes = has_interpreter(fd, &header);
	close(fd);
	return takes;
}

static bool find_library(char path[PATH_MAX])
{
	if (session_find_library(path, "liburja.so"))
		return true;

	urja_inform(
		"short threads may be missed, since " PERFVAR_LIB_FROM_BIN
		"/liburja.so is not found from urja's folder, or has a space or a colon in its path");
	return false;
}

static void name_csv(const char *variable, const char *command, const char *kind)
{
	char path[PATH_MAX], shown[TEXT_ESCAPED_SIZE(PATH_MAX)];

	if (urja_variable(variable))
		return;
	urja_name_csv(path, command, getpid(), kind);
	setenv(variable, path, true);
	fprintf(stderr, "[URJA][ENV] %s=%s\n", variable, text_escape(shown, path));
}

static struct mailbox *start_monitor(pid_t pid, const char *command, int job_fd)
{
	char path[PATH_MAX] = SELF, address[SESSION_ADDRESS_SIZE];
	struct session_request request = { realpath(SELF, path) ?: SELF, pid, command, job_fd };
	struct mailbox *mailbox = session_start(&request, address);

	if (!mailbox)
		urja_error("nothing is monitored, since the monitor did not start");
	setenv(SESSION_VARIABLE, address, true);
	return mailbox;
}

static int become(char **command, const char *library)
{
	int job_fd = session_open_job();
	struct error error;
	int err;

	session_begin_job(job_fd);
	start_monitor(getpid(), *command, job_fd);
	session_add_preload(library);

	execvp(*command, command);
	err = command_explain(*command, errno, &error);
	cli_message("%s", error.text);
	return cli_status_of_failed_exec(err);
}

static int begin_job(void *job_fd)
{
	session_begin_job(*(int *)job_fd);
	return 0;
}

/* Nothing in the command will wait for its totals to be written, so we stay to do that. */
static int measure_from_outside(char **argv)
{
	int job_fd = session_open_job(), err;
	struct mailbox *mailbox;
	struct command command;
	struct rusage usage;
	struct error error;
	struct loop loop;
	pid_t pid;

	err = loop_open(&loop);
	if (err)
		error_set(&error, err, "cannot wait for events: %s", strerror(-err));
	else
		err = command_prepare(&command, argv, (struct command_setup){ begin_job, &job_fd },
				      &loop, &error);
	if (err) {
		cli_message("%s", error.text);
		return EXIT_FAILURE;
	}

	pid = command.tree.root;
	mailbox = start_monitor(pid, *argv, job_fd);
	err = command_release(&command, "", &error);
	while (!err && command_reap_orphan(&command, &usage) >= 0)
		loop_wait(&loop, LOOP_NEVER);

	if (mailbox)
		mailbox_post(mailbox,
			     (struct mailbox_message){ MAILBOX_PROCESS_ENDS, pid, pid, 0 });
	if (!err)
		return cli_end_as_command(command_reap(&command, &usage));
	cli_message("%s", error.text);
	return cli_status_of_failed_exec(err);
}

int main(int argc, char **argv)
{
	char program[PATH_MAX], library[PATH_MAX], **command;
	struct error error;

	if (argc && !strcmp(argv[0], SESSION_MONITOR_NAME))
		return urja_monitor_main(argc, argv);

	cli_set_name("urja");
	command = choose_mode(argv + (argc > 0));
	if (!find_program(program, *command)) {
		int err = command_explain(*command,
					  strchr(*command, '/') && !access(*command, F_OK) ?
						  EACCES :
						  ENOENT,
					  &error);

		cli_message("%s", error.text);
		return cli_status_of_failed_exec(err);
	}

	/* Inside another monitored program, this one still has settings of its own. */
	unsetenv(SESSION_VARIABLE);
	if (urja_find_mode(getenv("URJA_LOGGER")) == URJA_CSV) {
		name_csv("URJA_CSV_PAPI_FILE", *command, "papi");
		name_csv("URJA_CSV_ENERGY_FILE", *command, "energy");
	}
	if (takes_preload(program) && find_library(library))
		return become(command, library);
	return measure_from_outside(command);
}
