// SPDX-License-Identifier: GPL-2.0-or-later
/* The options of perfvar sim run and scorsa-sched. */

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "governor/governor.h"
#include "sim.h"
#include "sim/policies/policies.h"

#define DEFAULT_REPEATS 20
#define MAX_REPEATS 100000
#define MAX_SOCKET_W 1e5
#define MAX_CAP_W 1e12

enum {
	OPTION_POLICY = 256,
	OPTION_PLACEMENT,
	OPTION_SOCKETS,
	OPTION_PACK,
	OPTION_EXACT_TIMES,
	OPTION_JSON,
	OPTION_PROFILE,
	OPTION_STEP,
	OPTION_SEED,
	OPTION_REPEATS,
	OPTION_GOVERNOR,
	OPTION_SET,
	OPTION_POWER_CAP,
	OPTION_BUSY_POWER,
	OPTION_IDLE_POWER,
	OPTION_MEMORY_BOUND,
};

static const struct option options[] = {
	{ "workload", required_argument, NULL, 'w' },
	{ "config", required_argument, NULL, 'c' },
	{ "layout", required_argument, NULL, 'l' },
	{ "output", required_argument, NULL, 'o' },
	{ "policy", required_argument, NULL, OPTION_POLICY },
	{ "placement", required_argument, NULL, OPTION_PLACEMENT },
	{ "sockets", required_argument, NULL, OPTION_SOCKETS },
	{ "pack", no_argument, NULL, OPTION_PACK },
	{ "exact-times", no_argument, NULL, OPTION_EXACT_TIMES },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "profile", required_argument, NULL, OPTION_PROFILE },
	{ "step", required_argument, NULL, OPTION_STEP },
	{ "seed", required_argument, NULL, OPTION_SEED },
	{ "repeat", required_argument, NULL, OPTION_REPEATS },
	{ "governor", required_argument, NULL, OPTION_GOVERNOR },
	{ "set", required_argument, NULL, OPTION_SET },
	{ "power-cap", required_argument, NULL, OPTION_POWER_CAP },
	{ "busy-power", required_argument, NULL, OPTION_BUSY_POWER },
	{ "idle-power", required_argument, NULL, OPTION_IDLE_POWER },
	{ "memory-bound", required_argument, NULL, OPTION_MEMORY_BOUND },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

/* Those that depend on others. */
struct later_options {
	struct assignments settings, steps;
	bool has_placement;
};

static _Noreturn void print_help(void)
{
	puts("usage: perfvar sim run -w WORKLOAD [-c CONFIG] [-l LAYOUT] [OPTION]...\n\n"
	     "Schedules a workload: scorsa's JSON, an SWF trace or the output of sacct -P, plain\n"
	     "or gzipped. A trace needs no other file.\n\n"
	     "  -o DIR               also write the schedule, statistics and jobs.csv\n"
	     "  --json               print the summary as JSON\n"
	     "  --policy P[,P]...    several, or all, give a table side by side:");
	for (unsigned int i = 0; sim_policy(i); i++)
		printf("      %-17s%s%s\n", sim_policy(i)->name, sim_policy(i)->summary,
		       i ? "" : " (default)");
	printf("  --placement HOW      first-fit, topology, or scorsa's pools (default with -c)\n"
	       "  --sockets N          the machine's size, if no file gives it\n"
	       "  --pack               fill sockets by the family's cores and mem\n"
	       "  --exact-times        the policy knows run times, not just requested times\n\n"
	       "  --profile [NAME=]RUN take jobs' power and variability from a run; repeatable\n"
	       "  --step [NAME=]REGION the region that ends in a barrier (the longest in sum)\n"
	       "  --seed N             for profiles and steps that are drawn (1)\n"
	       "  --repeat N           simulations behind each confidence interval (%d)\n"
	       "  --governor POLICY    run jobs under a frequency policy; see perfvar governor\n"
	       "  --set KEY=VALUE      one of its tunables\n"
	       "  --power-cap WATTS    for the whole machine; jobs start slower or wait\n"
	       "  --busy-power WATTS   of a socket, where no run tells (%d)\n"
	       "  --idle-power WATTS   of a socket (a quarter of the lowest busy power)\n"
	       "  --memory-bound SHARE of the time, which frequency does not stretch (%g)\n\n",
	       DEFAULT_REPEATS, PROFILE_BUSY_W, PROFILE_MEMORY_SHARE);
	cli_help_old("Example: perfvar sim run -w trace.swf.gz --policy fcfs,easy -o results\n");
}

static const char *policy_name(unsigned int index)
{
	return sim_policy(index) ? sim_policy(index)->name : NULL;
}

static void add_policy(struct sim_request *request, const struct sim_policy *policy)
{
	for (size_t i = 0; i < request->nr_policies; i++)
		if (request->policies[i] == policy)
			return;
	request->policies[request->nr_policies++] = policy;
}

static void add_policies(struct sim_request *request, char *list)
{
	const char *name;

	while ((name = strsep(&list, ","))) {
		if (strcmp(name, "all") != 0)
			add_policy(request, sim_policy(cli_choose("policy", name, policy_name)));
		for (unsigned int i = 0; !strcmp(name, "all") && sim_policy(i); i++)
			add_policy(request, sim_policy(i));
	}
}

static struct profile *find_profile(struct sim_request *request, const char *name, size_t length)
{
	for (size_t i = 0; i < request->nr_profiles; i++)
		if (strlen(request->profiles[i].name) == length &&
		    !strncmp(request->profiles[i].name, name, length))
			return &request->profiles[i];
	return NULL;
}

static void add_profile(struct sim_request *request, char *word)
{
	/* A folder may have the sign in its own name. */
	char *equals = access(word, F_OK) ? strchr(word, '=') : NULL;
	struct profile profile = { .name = word, .path = equals ? equals + 1 : word };

	if (equals) {
		*equals = '\0';
	} else {
		for (char *end = strchr(word, '\0'); end > word + 1 && end[-1] == '/';)
			*--end = '\0';
		profile.name = basename(word);
	}
	if (!*profile.name || !*profile.path)
		cli_wrong_usage("--profile takes a run folder, or NAME=FOLDER");
	if (find_profile(request, profile.name, strlen(profile.name)))
		cli_wrong_usage("two profiles are named '%s'; give each its own, as NAME=RUN",
				profile.name);
	if (request->nr_profiles == PROFILE_MAX)
		cli_wrong_usage("the limit is %d profiles", PROFILE_MAX);
	request->profiles[request->nr_profiles++] = profile;
}

static void name_step(struct sim_request *request, const char *word)
{
	size_t length = strcspn(word, "=");
	struct profile *named = word[length] ? find_profile(request, word, length) : NULL;

	if (!request->nr_profiles)
		cli_wrong_usage("--step needs a --profile");
	if (named)
		named->wanted_step = word + length + 1;
	for (size_t i = 0; !named && i < request->nr_profiles; i++)
		request->profiles[i].wanted_step = request->profiles[i].wanted_step ?: word;
}

static void take_file_option(struct sim_request *request, int option)
{
	if (option == 'w')
		request->workload = optarg;
	if (option == 'c')
		request->config = optarg;
	if (option == 'l')
		request->layout = optarg;
}

static void take_option(struct sim_request *request, struct later_options *later, int option)
{
	switch (option) {
	case 'h':
		print_help();
	case 'o':
		request->folder = cli_path("-o");
		break;
	case OPTION_POLICY:
		add_policies(request, optarg);
		break;
	case OPTION_PLACEMENT:
		request->placement = cli_choose("placement", optarg, placement_name);
		later->has_placement = true;
		break;
	case OPTION_SOCKETS:
		request->nr_sockets = cli_number("--sockets", 1, LAYOUT_MAX_SOCKETS);
		break;
	case OPTION_PROFILE:
		add_profile(request, optarg);
		break;
	case OPTION_STEP:
		assignments_add(&later->steps, optarg);
		break;
	case OPTION_SEED:
		request->seed = cli_number("--seed", 0, UINT32_MAX);
		break;
	case OPTION_REPEATS:
		request->nr_repeats = cli_number("--repeat", 0, MAX_REPEATS);
		break;
	case OPTION_GOVERNOR:
		governor_default_config(&request->governor);
		governor_choose(&request->governor, optarg);
		break;
	case OPTION_SET:
		assignments_add(&later->settings, optarg);
		break;
	case OPTION_POWER_CAP:
		request->cap_w = cli_real("--power-cap", 1, MAX_CAP_W);
		break;
	case OPTION_BUSY_POWER:
		request->defaults.busy_w = cli_real("--busy-power", 1, MAX_SOCKET_W);
		break;
	case OPTION_IDLE_POWER:
		request->idle_w = cli_real("--idle-power", 0, MAX_SOCKET_W);
		break;
	case OPTION_MEMORY_BOUND:
		request->defaults.memory_share = cli_share("--memory-bound", 0, 0.99);
		break;
	default:
		take_file_option(request, option);
		request->packs |= option == OPTION_PACK;
		request->ignores_requests |= option == OPTION_EXACT_TIMES;
		request->as_json |= option == OPTION_JSON;
	}
}

static void set_defaults(struct sim_request *request)
{
	request->defaults = (struct profile_defaults){ PROFILE_BUSY_W, PROFILE_MEMORY_SHARE };
	request->idle_w = NAN;
	request->seed = 1;
	request->nr_repeats = DEFAULT_REPEATS;
}

static void fill_gaps(struct sim_request *request, int argc, char **argv)
{
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'; a workload follows -w", argv[optind]);
	if (!request->workload)
		cli_wrong_usage("give a workload with -w");
	if (!request->nr_policies)
		add_policy(request, &sim_fcfs);
	if (!request->nr_profiles)
		request->profiles[request->nr_profiles++].name = "default";
}

void sim_parse_options(struct sim_request *request, int argc, char **argv)
{
	struct later_options later = { 0 };
	struct error error;
	int option;

	set_defaults(request);
	while ((option = cli_next_option_old(argc, argv, ":w:c:l:o:h", options)) != -1)
		take_option(request, &later, option);
	array_for_each(word, &later.steps.words)
		name_step(request, *word);
	fill_gaps(request, argc, argv);

	if (later.settings.words.count && !request->governor.policy)
		cli_wrong_usage("--set needs a --governor");
	governor_assign(&request->governor, &later.settings);
	if (request->governor.policy && policy_check(&request->governor, &error))
		cli_wrong_usage("%s", error.text);
	if (request->packs && !request->config)
		cli_wrong_usage("--pack needs the cores of each family, from -c");
	if (request->placement == PLACEMENT_TOPOLOGY && !request->layout)
		cli_wrong_usage("--placement topology needs a layout, from -l");
	if (!later.has_placement)
		request->placement = request->config ? PLACEMENT_POOLS : PLACEMENT_FIRST_FIT;
	free(later.settings.words.items);
	free(later.steps.words.items);
}

void sim_parse_old_options(struct sim_request *request, int argc, char **argv)
{
	const struct option old[] = {
		options[0], options[1], options[2], { "help", no_argument, NULL, 'h' }, { 0 }
	};
	int option;

	set_defaults(request);
	while ((option = cli_next_option_old(argc, argv, ":w:c:l:h", old)) != -1) {
		if (option == 'h')
			cli_help_old(
				"usage: scorsa-sched -c CONFIG -l LAYOUT -w WORKLOAD\n\n"
				"Schedules a workload first come, first served, and replaces schedule.json and\n"
				"stats.json in this folder. perfvar sim run does the same, and more.\n\n"
				"Example: scorsa-sched -c config.ini -l layout.csv -w workload.json\n");
		take_file_option(request, option);
	}
	fill_gaps(request, argc, argv);
	if (!request->config || !request->layout)
		cli_wrong_usage("give a configuration with -c and a layout with -l");
	request->folder = ".";
}
