// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Builds a cell's command and its environment, starts it, and ends it after a time-out or a signal.
 */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "campaign/command.h"

/* A command has this long to end after SIGTERM, before it gets SIGKILL. */
#define GRACE_S 10
#define EXEC_FAILED 127

/* A pretest never takes more ranks than the runs that it prepares. */
static json_int_t count_ranks(const json_t *spec, const struct cell *cell)
{
	const json_t *own = json_object_get(json_object_get(spec, "kernel_np"), cell->kernel);
	json_int_t most = json_integer_value(own ?: json_object_get(spec, "cores"));
	json_int_t wanted = json_integer_value(json_object_get(spec, "pretest_np"));

	return cell->is_pretest && wanted < most ? wanted : most;
}

static json_t *npb_command(const json_t *spec, const struct cell *cell)
{
	json_t *words = json_pack("[s, s, o]", "mpirun", "-np",
				  json_sprintf("%lld", count_ranks(spec, cell)));
	char kernel[CAMPAIGN_NAME_SIZE];

	campaign_lower_case(kernel, cell->kernel);
	json_array_extend(words, json_object_get(spec, "bind_args"));
	json_array_append_new(
		words,
		json_sprintf("%s/bin/%s.%s.x", json_get_text(spec, "suite_root", ""), kernel,
			     json_get_text(spec, cell->is_pretest ? "pretest_class" : "class",
					   "")));
	return words;
}

/* Returns the words of the cell's command, as a new JSON list. */
static json_t *command_of(const json_t *spec, const struct cell *cell)
{
	json_t *given = json_object_get(json_object_get(spec, "commands"), cell->kernel);

	if (json_is_string(given))
		return json_pack("[s, s, O]", "sh", "-c", given);
	return given ? json_incref(given) : npb_command(spec, cell);
}

/* Puts @home/@folder first in the search path in @variable, unless @home is empty. */
static void prepend_to_path(const char *variable, const char *home, const char *folder)
{
	const char *rest = getenv(variable) ?: "";
	char *list;

	if (*home && asprintf(&list, "%s/%s%s%s", home, folder, *rest ? ":" : "", rest) >= 0)
		setenv(variable, list, true);
}

/*
 * Points the workload at the cell's files. Variables that would override that configuration are
 * removed.
 */
static void set_environment(const json_t *spec, const char *folder)
{
	static const char *const overriding[] = {
		"TACVAR_TIMER",		"TACVAR_NSTP",		"TACVAR_COUNTER_BACKEND",
		"TACVAR_COUNTER_COUNT", "TACVAR_COUNTER_NAMES", "TACVAR_ENABLE_PER_STEP_TIMING",
	};
	char path[CELL_PATH_SIZE + sizeof(CELL_CONFIG)];

	for (size_t i = 0; i < ARRAY_SIZE(overriding); i++)
		unsetenv(overriding[i]);
	snprintf(path, sizeof(path), "%s/" CELL_CONFIG, folder);
	setenv("TACVAR_CONF", path, true);
	setenv("TACVAR_DATA_DIR", folder, true);
	setenv("NPB_TIMER_FLAG", json_is_true(json_object_get(spec, "npb_timer_flag")) ? "1" : "0",
	       true);
	/* Open MPI passes variables to ranks on other nodes only if they are listed here. */
	setenv("OMPI_MCA_mca_base_env_list", "TACVAR_CONF;TACVAR_DATA_DIR;NPB_TIMER_FLAG", false);

	prepend_to_path("PATH", json_get_text(spec, "mpi_home", ""), "bin");
	prepend_to_path("LD_LIBRARY_PATH", json_get_text(spec, "mpi_home", ""), "lib");
	prepend_to_path("LD_LIBRARY_PATH", json_get_text(spec, "papi_home", ""), "lib");
}

/* This runs in the child, which gets a process group of its own. */
static _Noreturn void execute(const struct campaign *campaign, const struct cell *cell,
			      const char *folder, int log_fd)
{
	json_t *words = command_of(campaign->spec, cell);
	const char **argv = calloc(json_array_size(words) + 1, sizeof(*argv));
	const char *workspace = json_get_text(campaign->spec, "workspace", "");

	setpgid(0, 0);
	dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
	dup2(log_fd, STDOUT_FILENO);
	dup2(log_fd, STDERR_FILENO);
	set_environment(campaign->spec, folder);
	for (size_t i = 0; argv && i < json_array_size(words); i++)
		argv[i] = json_string_value(json_array_get(words, i));

	if (argv && *argv && !chdir(*workspace ? workspace : campaign->folder))
		execvp(*argv, (char **)argv);
	fprintf(stderr, "cannot start %s in its workspace: %s\n", argv ? *argv : "it",
		strerror(errno));
	_exit(EXEC_FAILED);
}

/*
 * Waits for the command, and passes a time-out or a signal to stop on to its process group: first
 * as SIGTERM, and at the next signal or after GRACE_S as SIGKILL. Returns what command_run()
 * returns.
 */
static int supervise(pid_t child, const sigset_t *signals, json_int_t timeout_s, int *status)
{
	int cause = 0;

	alarm(timeout_s);
	while (!waitpid(child, status, WNOHANG)) {
		int number = sigwaitinfo(signals, NULL);

		if (number < 0 || number == SIGCHLD)
			continue;
		kill(-child, cause ? SIGKILL : SIGTERM);
		cause = number == SIGALRM && cause ? cause : number;
		alarm(GRACE_S);
	}
	alarm(0);
	return cause;
}

int command_run(const struct campaign *campaign, const struct cell *cell, const char *folder,
		int *status)
{
	static const int awaited[] = { SIGCHLD, SIGALRM, SIGINT, SIGTERM, SIGHUP };
	char path[CELL_PATH_SIZE + sizeof(CELL_LOG)];
	sigset_t signals, saved;
	int log_fd, result;
	pid_t child;

	snprintf(path, sizeof(path), "%s/" CELL_LOG, folder);
	log_fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (log_fd < 0)
		return -errno;

	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(awaited); i++) {
		struct sigaction action;

		/* A signal that is ignored, as SIGHUP is under nohup, stays ignored. */
		if (!sigaction(awaited[i], NULL, &action) && action.sa_handler != SIG_IGN)
			sigaddset(&signals, awaited[i]);
	}
	sigprocmask(SIG_BLOCK, &signals, &saved);

	child = fork();
	if (!child) {
		sigprocmask(SIG_SETMASK, &saved, NULL);
		execute(campaign, cell, folder, log_fd);
	}
	result = child < 0 ? -errno : 0;
	close(log_fd);
	if (child > 0) {
		setpgid(child, child);
		result = supervise(child, &signals,
				   json_integer_value(json_object_get(campaign->spec, "timeout_s")),
				   status);
	}
	sigprocmask(SIG_SETMASK, &saved, NULL);
	return result;
}
