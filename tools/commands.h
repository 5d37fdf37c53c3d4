/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The entry points of perfvar's commands and of the old names. Each gets its own name as argv[0],
 * and returns an exit status.
 */
#ifndef PERFVAR_TOOLS_COMMANDS_H
#define PERFVAR_TOOLS_COMMANDS_H

int explain_main(int argc, char **argv);
int run_main(int argc, char **argv);
int functions_main(int argc, char **argv);
int report_main(int argc, char **argv);
int compare_main(int argc, char **argv);
int export_main(int argc, char **argv);
int metrics_main(int argc, char **argv);
int campaign_main(int argc, char **argv);
int config_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int selfcheck_main(int argc, char **argv);
int watch_main(int argc, char **argv);
int governor_main(int argc, char **argv);
int timers_main(int argc, char **argv);
int vkern_main(int argc, char **argv);
int partes_main(int argc, char **argv);
int partes_old_main(int argc, char **argv);
int filter_main(int argc, char **argv);
int sim_main(int argc, char **argv);
int sim_old_run_main(int argc, char **argv);
int sim_plot_main(int argc, char **argv);
int sim_convert_main(int argc, char **argv);
int sim_layout_main(int argc, char **argv);
int sim_distance_main(int argc, char **argv);

#endif /* PERFVAR_TOOLS_COMMANDS_H */
