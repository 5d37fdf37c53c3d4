// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar filter, and filt.x */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/summary/summary.h"
#include "base/text.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "report/sections/filter_output.h"

enum {
	OPTION_COLUMN = 256,
	OPTION_NOISE_COLUMN,
	OPTION_REGION,
	OPTION_JSON,
};

struct request {
	const char *measured_path, *noise_path, *column, *noise_column, *region, *folder;
	double ticks_per_ns, width, least;
	/* The shares of the largest measurements, noise samples and quantiles to leave out. */
	double measured_cut, noise_cut, distance_cut;
	bool as_json;
};

struct inputs {
	struct sample measured, noise;
};

static const char help[] =
	"usage: perfvar filter [OPTION]... [MEASUREMENTS [NOISE]]\n\n"
	"Estimates the true run times from measured ones and a sample of the timer's noise.\n"
	"Each file has a time in ns on each line. MEASUREMENTS may also be the folder of a\n"
	"perfvar run --calibrate. Writes tr_hist.csv, sim_cdf.csv, wd.out, er.out and ep.out.\n\n"
	"  -m, --met-file FILE      the measurements (default: met.csv)\n"
	"  -s, --sample-file FILE   the noise (default: tf.csv)\n"
	"      --column NAME        take that column of a CSV file\n"
	"      --noise-column NAME  the same, if the noise's has another name\n"
	"      --region NAME        of a run (default: the one that took longest)\n"
	"  -g, --hz-ns RATE         the files have ticks, this many to a nanosecond\n"
	"  -x, --cut-x SHARE        leave out that share of the largest measurements\n"
	"  -y, --cut-y SHARE        the same for the noise\n"
	"  -z, --cut-z SHARE        the same for the quantiles in the fit distance\n"
	"  -w, --width NS           make the bins multiples of this (default: as fine as needed)\n"
	"  -l, --plow SHARE         merge bins until each holds this much\n"
	"  -n, --nsamp N            ignored: nothing is drawn at random\n"
	"  -o, --output DIR         where the files go (default: here)\n"
	"      --json               print the result as JSON\n\n"
	"Example: perfvar vkern && perfvar filter\n";

static double parse_cut(const char *option)
{
	double share = cli_real(option, 0, 1);

	if (share == 1)
		cli_wrong_usage("%s 1 would leave out everything; give a probability below 1",
				option);
	return share;
}

static void take_option(struct request *request, int option)
{
	switch (option) {
	case 'm':
		request->measured_path = optarg;
		break;
	case 's':
		request->noise_path = optarg;
		break;
	case 'o':
		request->folder = cli_path("-o");
		break;
	case 'g':
		request->ticks_per_ns = cli_real("-g", 1e-9, 1e6);
		break;
	case 'w':
		request->width = cli_real("-w, the width in ns,", HISTOGRAM_GRAIN,
					  SAMPLE_MAX_MAGNITUDE);
		break;
	case 'l':
		request->least = cli_real("-l, a probability,", 0, 1);
		break;
	case 'x':
		request->measured_cut = parse_cut("-x");
		break;
	case 'y':
		request->noise_cut = parse_cut("-y");
		break;
	case 'z':
		request->distance_cut = parse_cut("-z");
		break;
	case OPTION_COLUMN:
		request->column = optarg;
		break;
	case OPTION_NOISE_COLUMN:
		request->noise_column = optarg;
		break;
	case OPTION_REGION:
		request->region = optarg;
		break;
	case OPTION_JSON:
		request->as_json = true;
		break;
	case 'h':
		cli_help_old(help);
	default:
		break;
	}
}

static void parse_options(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "met-file", required_argument, NULL, 'm' },
		{ "sample-file", required_argument, NULL, 's' },
		{ "width", required_argument, NULL, 'w' },
		{ "nsamp", required_argument, NULL, 'n' },
		{ "plow", required_argument, NULL, 'l' },
		{ "cut-x", required_argument, NULL, 'x' },
		{ "cut-y", required_argument, NULL, 'y' },
		{ "cut-z", required_argument, NULL, 'z' },
		{ "hz-ns", required_argument, NULL, 'g' },
		{ "output", required_argument, NULL, 'o' },
		{ "column", required_argument, NULL, OPTION_COLUMN },
		{ "noise-column", required_argument, NULL, OPTION_NOISE_COLUMN },
		{ "region", required_argument, NULL, OPTION_REGION },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ "usage", no_argument, NULL, 'h' },
		{ 0 },
	};
	int option;

	if (argc > 1 && !strcmp(argv[1], "-?"))
		cli_help_old(help);
	while ((option = cli_next_option_old(argc, argv, ":m:s:w:n:l:x:y:z:g:o:h", options)) != -1)
		take_option(request, option);

	if (!request->measured_path)
		request->measured_path = optind < argc ? argv[optind++] : "met.csv";
	if (!request->noise_path && optind < argc)
		request->noise_path = argv[optind++];
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
}

static int take_region(struct inputs *inputs, const struct request *request, struct run *run,
		       struct error *error)
{
	struct text_match match = { .wanted = request->region ?: "" };
	struct run_region *chosen = NULL;

	array_for_each(region, &run->regions) {
		if (!region->lengths_ns.count)
			continue;
		text_match_offer(&match, region->name);
		if (request->region ? !strcmp(region->name, request->region) :
				      !chosen || region->sum_ns > chosen->sum_ns)
			chosen = region;
	}
	if (!match.nearest)
		return error_set(error, -ENODATA, "%s has no region rows", run->path);
	if (!chosen)
		return error_set(error, -ENOENT, "%s has no region '%s'; did you mean '%s'?",
				 run->path, request->region, match.nearest);
	if (!request->noise_path && !chosen->timer_noise.values.count)
		return error_set(
			error, -ENODATA,
			"%s has no noise sample for '%s'; record it with perfvar run --calibrate, or give one with -s",
			run->path, chosen->name);

	if (!request->region && run->regions.count > 1)
		cli_message("this is the region '%s'; --region chooses another", chosen->name);
	inputs->noise = chosen->timer_noise;
	chosen->timer_noise = (struct sample){ 0 };
	if (sample_add_all(&inputs->measured, chosen->lengths_ns.items, chosen->lengths_ns.count))
		return error_no_memory(error);
	return 0;
}

static int read_run(struct inputs *inputs, const struct request *request, struct error *error)
{
	struct run run;
	int err;

	if (request->ticks_per_ns != 1 || request->column)
		cli_wrong_usage("-g and --column are for files, and %s is a folder",
				request->measured_path);
	err = run_load(&run, request->measured_path, error) ?:
		      take_region(inputs, request, &run, error);
	cli_warn_of_notes(run.damage);
	run_free(&run);
	return err;
}

static int read_inputs(struct inputs *inputs, const struct request *request, struct error *error)
{
	const char *noise_path = request->noise_path ?: "tf.csv";
	struct stat status;
	bool is_run = !stat(request->measured_path, &status) && S_ISDIR(status.st_mode);
	int err;

	if (request->region && !is_run)
		cli_wrong_usage("--region is for a run folder");
	err = is_run ? read_run(inputs, request, error) :
		       sample_read(&inputs->measured, request->measured_path, request->column,
				   error);
	if (err || (is_run && !request->noise_path))
		return err;

	err = sample_read(&inputs->noise, noise_path, request->noise_column, error);
	if (err == -EDOM && request->column)
		err = sample_read(&inputs->noise, noise_path, request->column, error);
	if (!err) {
		filter_tell_of_title(&inputs->measured, request->measured_path);
		filter_tell_of_title(&inputs->noise, noise_path);
	}
	return err;
}

static int prepare(struct sample *sample, double cut, double ticks_per_ns, struct error *error)
{
	if (sample_sort(sample))
		return error_no_memory(error);

	sample->values.count -= (size_t)(cut * (double)sample->values.count);
	if (ticks_per_ns != 1)
		array_for_each(value, &sample->values)
			*value /= ticks_per_ns;
	return 0;
}

static void warn_of_doubts(const struct filter_result *result, const struct inputs *inputs)
{
	if (inputs->noise.values.count < FILTER_ENOUGH_SAMPLES)
		cli_message(
			"warning: the noise sample is too small: it has %zu values, and needs %d",
			inputs->noise.values.count, FILTER_ENOUGH_SAMPLES);
	if (inputs->measured.values.count < FILTER_ENOUGH_SAMPLES)
		cli_message("warning: the measurements are too few: there are %zu, and it needs %d",
			    inputs->measured.values.count, FILTER_ENOUGH_SAMPLES);
	if (!result->noise_explains)
		cli_message(
			"warning: the noise sample cannot explain the measurements: %s; take both with one timer, unit and load",
			filter_median(result)->high < 0 ?
				"it is longer than they are" :
				"it is wider than they are, or has another shape");
}

static void print_result(const struct filter_result *result, const struct inputs *inputs,
			 struct filter_distance distance, bool as_json)
{
	size_t nr_measured = inputs->measured.values.count, nr_noise = inputs->noise.values.count;

	if (as_json) {
		cli_print_json(json_pack("{s:I, s:I, s:o, s:f, s:f, s:b, s:b}", "measurements",
					 (json_int_t)nr_measured, "noise_samples",
					 (json_int_t)nr_noise, "quantiles",
					 filter_quantiles_to_json(result->quantiles), "distance_ns",
					 distance.ns, "relative_distance", distance.relative,
					 "noise_explains", result->noise_explains, "enough_samples",
					 nr_measured >= FILTER_ENOUGH_SAMPLES &&
						 nr_noise >= FILTER_ENOUGH_SAMPLES));
		return;
	}
	filter_print_quantiles(result->quantiles);
	printf("\n%zu measurements, %zu noise samples. With the noise added back, the estimate is\n"
	       "%s (%.2g%%) from the measurements.\n",
	       nr_measured, nr_noise, format_time(distance.ns).text, 100 * distance.relative);
}

static int put_out(const struct filter_result *result, const struct inputs *inputs,
		   const struct request *request, struct error *error)
{
	const struct curve *estimate = &result->estimate;
	struct histogram histogram = { 0 };
	struct filter_distance distance;
	int err;

	distance = filter_distance(result, &inputs->measured, request->distance_cut);
	err = histogram_cut(&histogram, estimate, request->width, request->least);
	if (err == -E2BIG)
		error_set(
			error, err,
			"-w %g is too small a width: the times span %s, and the limit is %d bins; raise it, merge bins with -l, or cut outliers with -x",
			request->width,
			format_time(curve_quantile(estimate, 1) - curve_quantile(estimate, 0)).text,
			HISTOGRAM_MAX_BINS);
	else if (err)
		error_no_memory(error);
	else
		err = filter_write_files(request->folder, result, &histogram, distance, error);
	free(histogram.edges.items);

	if (!err) {
		warn_of_doubts(result, inputs);
		print_result(result, inputs, distance, request->as_json);
	}
	return err;
}

int filter_main(int argc, char **argv)
{
	struct request request = { .folder = ".", .ticks_per_ns = 1 };
	struct filter_result *result = NULL;
	struct inputs inputs = { 0 };
	struct error error;
	int err;

	parse_options(&request, argc, argv);
	err = read_inputs(&inputs, &request, &error);
	if (!err)
		err = prepare(&inputs.measured, request.measured_cut, request.ticks_per_ns, &error);
	if (!err)
		err = prepare(&inputs.noise, request.noise_cut, request.ticks_per_ns, &error);
	if (!err) {
		result = cli_need(filter_run(&inputs.measured, &inputs.noise));
		err = put_out(result, &inputs, &request, &error);
	}

	if (err)
		cli_message("%s", error.text);
	free(result);
	free(inputs.measured.values.items);
	free(inputs.noise.values.items);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
