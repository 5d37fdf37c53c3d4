# SPDX-License-Identifier: GPL-2.0-or-later

tuning_needs = [record, can_analyse ? report : []]
tuning = declare_dependency(dependencies: tuning_needs,
  link_with: static_library('tuning',
    'apply.c',
    'status.c',
    can_analyse ? ['replay.c', 'sweep_output.c', 'sweep_runner.c'] : [],
    dependencies: tuning_needs))
