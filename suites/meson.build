# SPDX-License-Identifier: MIT

executable('perfvar-stencil', 'stencil.c',
  dependencies: [core_shared, math],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'))
