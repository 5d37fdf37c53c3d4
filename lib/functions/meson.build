# SPDX-License-Identifier: GPL-2.0-or-later

# Every build parses patterns, so that all of them take the same options.
functions_needs = [base, symbols, can_patch ? zydis : []]
functions = declare_dependency(dependencies: functions_needs,
  link_with: static_library('functions', 'pattern.c',
    can_patch ? ['listing.c', 'refusals.c', 'selection.c', 'stub.c',
                 'stub_@0@.c'.format(host_machine.cpu_family()), 'suggestions.c'] : [],
    include_directories: core_includes, dependencies: functions_needs))
