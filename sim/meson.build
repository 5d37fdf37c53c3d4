# SPDX-License-Identifier: GPL-2.0-or-later

sim = declare_dependency(dependencies: [analysis, inih],
  link_with: static_library('sim',
    'policies/backfill.c', 'policies/availability_profile.c', 'formats/chart.c', 'formats/chart_results.c', 'formats/chart_scorsa.c', 'model/cluster.c',
    'engine/completion_queue.c', 'model/fit.c', 'formats/json_stream.c', 'model/layout.c', 'engine/fragmentation.c', 'model/speed_table.c', 'engine/placement.c',
    'engine/plan.c', 'engine/pools.c', 'model/profile.c', 'engine/queue.c', 'engine/releases.c', 'formats/results.c', 'formats/settings.c',
    'engine/simulation.c', 'model/steps.c', 'engine/experiment.c', 'model/ticks.c', 'engine/topology.c', 'model/workload.c',
    'formats/workload_json.c', 'formats/workload_sacct.c', 'formats/workload_swf.c',
    'policies/conservative.c', 'policies/easy.c', 'policies/easy_sjf.c', 'policies/fcfs.c',
    dependencies: [analysis, inih]))

install_subdir('samples', install_dir: get_option('datadir') / 'perfvar' / 'sim',
  strip_directory: true)
