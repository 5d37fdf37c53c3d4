# SPDX-License-Identifier: GPL-2.0-or-later

platform_needs = [core, runfile, libnl]
platform = declare_dependency(dependencies: platform_needs,
  link_with: static_library('platform',
    'cpufreq.c',
    'device.c',
    'events.c',
    'fault_cost.c',
    'launcher.c',
    'loop.c',
    'machine.c',
    'papi_formula.c',
    'papi_names.c',
    'perf.c',
    'task_stats.c',
    'task_tree.c',
    'timer_cost.c',
    libnl.found() ? 'netlink.c' : [],
    dependencies: platform_needs))
