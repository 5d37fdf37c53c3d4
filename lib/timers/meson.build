# SPDX-License-Identifier: GPL-2.0-or-later

timers_needs = [report, platform]
timers = declare_dependency(dependencies: timers_needs,
  link_with: static_library('timers',
    'cache_kernels.c',
    'gauge_timing.c',
    'gauges.c',
    'lengths.c',
    'partes.c',
    'partes_distance.c',
    'partes_output.c',
    'skew.c',
    'survey.c',
    'survey_output.c',
    'team.c',
    'team_threads.c',
    'vkern.c',
    'vkern_output.c',
    dependencies: timers_needs))
