# SPDX-License-Identifier: GPL-2.0-or-later

sim = declare_dependency(dependencies: [analysis, inih],
  link_with: static_library('sim',
    'backfill.c', 'calendar.c', 'chart.c', 'chart_results.c', 'chart_scorsa.c', 'cluster.c',
    'endings.c', 'fit.c', 'json_stream.c', 'layout.c', 'measures.c', 'pace.c', 'placement.c',
    'plan.c', 'pools.c', 'profile.c', 'queue.c', 'releases.c', 'results.c', 'settings.c',
    'simulation.c', 'steps.c', 'study.c', 'ticks.c', 'topology.c', 'workload.c',
    'workload_json.c', 'workload_sacct.c', 'workload_swf.c',
    'policies/conservative.c', 'policies/easy.c', 'policies/easy_sjf.c', 'policies/fcfs.c',
    dependencies: [analysis, inih]))

install_subdir('samples', install_dir: get_option('datadir') / 'perfvar' / 'sim',
  strip_directory: true)
