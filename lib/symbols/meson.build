# SPDX-License-Identifier: GPL-2.0-or-later

symbols = declare_dependency()
if can_read_symbols
  symbols_needs = [base, libdw, libiberty]
  symbols = declare_dependency(dependencies: symbols_needs,
    link_with: static_library('symbols', 'code_objects.c', 'function_name.c', 'libraries.c', 'object_code.c',
      'object_file.c', 'unwinder.c',
      dependencies: symbols_needs))
endif
