# SPDX-License-Identifier: GPL-2.0-or-later

culprit_includes = include_directories('..', '../../lib')
test_programs += [
  executable('intruder', 'intruder.c', include_directories: culprit_includes,
    dependencies: runfile, build_by_default: false),
  executable('stepper', 'stepper.c', include_directories: culprit_includes,
    dependencies: [runfile, threads, dependency('openmp', required: false)],
    build_by_default: false),
]
if not is_sanitized
  test_programs += executable('stepper_static', 'stepper.c', '../../lib/runfile/noise.c',
    include_directories: [culprit_includes, uapi_includes], dependencies: threads,
    link_args: ['-static', '-Wl,--gc-sections'], c_args: ['-ffunction-sections'],
    build_by_default: false)
endif
