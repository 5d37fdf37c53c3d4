// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/staged.h"
#include "campaign/cell.h"

#define LONG_PATH_SIZE (PATH_MAX + 32)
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

static json_t *command_of(const json_t *spec, const struct cell *cell)
{
	json_t *given = json_object_get(json_object_get(spec, "commands"), cell->kernel);

	if (json_is_string(given))
		return json_pack("[s, s, O]", "sh", "-c", given);
	return given ? json_incref(given) : npb_command(spec, cell);
}

static void prepend_to_path(const char *variable, const char *home, const char *folder)
{
	const char *rest = getenv(variable) ?: "";
	char *list;

	if (*home && asprintf(&list, "%s/%s%s%s", home, folder, *rest ? ":" : "", rest) >= 0)
		setenv(variable, list, true);
}

/* The user's own settings would come before the cell's file. */
static void set_environment(const json_t *spec, const char *folder)
{
	static const char *const overriding[] = {
		"TACVAR_TIMER",		"TACVAR_NSTP",		"TACVAR_COUNTER_BACKEND",
		"TACVAR_COUNTER_COUNT", "TACVAR_COUNTER_NAMES", "TACVAR_ENABLE_PER_STEP_TIMING",
	};
	char path[LONG_PATH_SIZE + sizeof(CELL_CONFIG)];

	for (size_t i = 0; i < ARRAY_SIZE(overriding); i++)
		unsetenv(overriding[i]);
	snprintf(path, sizeof(path), "%s/" CELL_CONFIG, folder);
	setenv("TACVAR_CONF", path, true);
	setenv("TACVAR_DATA_DIR", folder, true);
	setenv("NPB_TIMER_FLAG", json_is_true(json_object_get(spec, "npb_timer_flag")) ? "1" : "0",
	       true);
	/* Or ranks on other nodes would not get them. */
	setenv("OMPI_MCA_mca_base_env_list", "TACVAR_CONF;TACVAR_DATA_DIR;NPB_TIMER_FLAG", false);

	prepend_to_path("PATH", json_get_text(spec, "mpi_home", ""), "bin");
	prepend_to_path("LD_LIBRARY_PATH", json_get_text(spec, "mpi_home", ""), "lib");
	prepend_to_path("LD_LIBRARY_PATH", json_get_text(spec, "papi_home", ""), "lib");
}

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

/* Returns the signal that made it end the command, SIGALRM after the time-out, or zero. */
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

static int run_command(const struct campaign *campaign, const struct cell *cell, const char *folder,
		       int *status)
{
	static const int awaited[] = { SIGCHLD, SIGALRM, SIGINT, SIGTERM, SIGHUP };
	char path[LONG_PATH_SIZE + sizeof(CELL_LOG)];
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

		/* As under nohup. */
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

static int write_config(const json_t *spec, const struct cell *cell, const char *folder,
			struct error *error)
{
	struct staged_files files = { .folder = folder };
	char *events = campaign_events_of(cell->profile);
	FILE *out = events ? staged_open(&files, CELL_CONFIG) : NULL;

	if (out)
		fprintf(out,
			"TACVAR_TIMER=%s\nTACVAR_NSTP=%lld\nTACVAR_COUNTER_BACKEND=%s\nTACVAR_COUNTER_NAMES=%s\nTACVAR_ENABLE_PER_STEP_TIMING=%d\n",
			cell->timer, json_integer_value(json_object_get(spec, "tacvar_nstp")),
			json_get_text(cell->profile, "backend", ""), events,
			json_is_true(json_object_get(spec, "per_step")));
	free(events);
	return staged_finish(&files, events ? 0 : error_no_memory(error), error);
}

static int run_in(const struct campaign *campaign, const struct cell *cell, const char *folder,
		  struct error *error)
{
	struct staged_files files = { .folder = folder };
	enum cell_outcome outcome;
	int status = 0, result;
	struct error why;
	FILE *out;

	file_remove_tree(folder);
	result = write_config(campaign->spec, cell, folder, error);
	if (result)
		return result;

	result = run_command(campaign, cell, folder, &status);
	if (result < 0)
		return error_set(error, result, "cannot run in %s: %s", folder, strerror(-result));
	if (result && result != SIGALRM)
		return error_set(error, -EINTR, "interrupted; run it again to resume");

	outcome = result ? error_set(&why, CELL_FAIL, "it took longer than timeout_s") :
			   (int)cell_find_outcome(folder, status, &why);
	out = staged_open(&files, CELL_STATUS);
	if (out)
		fprintf(out, "%s%s%s\n", cell_outcome_names[outcome], *why.text ? ": " : "",
			why.text);
	return staged_finish(&files, 0, error);
}

int cell_run(const struct campaign *campaign, const struct cell *cell, struct error *error)
{
	char folder[PATH_MAX], partial[LONG_PATH_SIZE], lock[LONG_PATH_SIZE];
	int parent_length, fd, err = 0;

	cell_folder(folder, campaign, cell);
	parent_length = (int)(strrchr(folder, '/') - folder);
	snprintf(partial, sizeof(partial), "%.*s", parent_length, folder);
	file_make_folders(partial);
	snprintf(partial, sizeof(partial), "%.*s/.partial_r%u", parent_length, folder,
		 cell->repeat);
	snprintf(lock, sizeof(lock), "%.*s/.lock_r%u", parent_length, folder, cell->repeat);

	/* The command inherits it, so that one which outlives us is not run beside itself. */
	fd = open(lock, O_RDWR | O_CREAT, 0666);
	if (fd < 0)
		return error_set(error, -errno, "cannot write %s: %s", lock, strerror(errno));

	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		err = error_set(error, -EBUSY, "another process is still running %s; wait for it",
				folder);
	} else if (access(folder, F_OK)) {
		err = run_in(campaign, cell, partial, error);
		if (!err && rename(partial, folder))
			err = error_set(error, -errno, "cannot write %s: %s", folder,
					strerror(errno));
	}
	if (!err)
		unlink(lock);
	close(fd);
	return err;
}
