# SPDX-License-Identifier: GPL-2.0-or-later

campaign_needs = [report]
campaign = declare_dependency(dependencies: campaign_needs,
  link_with: static_library('campaign',
    'cell.c',
    'check.c',
    'command.c',
    'figures.c',
    'group_verdict.c',
    'histograms.c',
    'init.c',
    'npb_log.c',
    'outcome.c',
    'plan.c',
    'readiness.c',
    'results.c',
    'run.c',
    'slurm.c',
    'spec.c',
    'summary.c',
    'summary_output.c',
    'tables.c',
    dependencies: campaign_needs))
