# SPDX-License-Identifier: MIT

tacvar_includes = [include_directories('include', '../..'), core_includes]
libtacvar = static_library('tacvar_measure',
  'config.c', 'folder.c', 'journal.c', 'measure.c', 'region_info.c', 'sources.c',
  '../../runfile/tacvar_rows.c',
  include_directories: tacvar_includes, dependencies: threads, install: true)
tacvar = declare_dependency(link_with: libtacvar, include_directories: tacvar_includes)

install_headers('include/tacvar_measure.h')
install_headers('include/perfvar/tacvar.h', subdir: 'perfvar')
import('pkgconfig').generate(libtacvar,
  name: 'perfvar-tacvar',
  filebase: 'perfvar-tacvar',
  description: 'The measurement interface of TacVar',
  requires: 'perfvar')
