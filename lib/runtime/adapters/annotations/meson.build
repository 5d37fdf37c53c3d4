# SPDX-License-Identifier: MIT

# Kokkos and NVTX keep pointers into the library, so it stays loaded.
adapters += {'annotations': {
  'sources': files('kokkos.c', 'mark_name.c', 'marks.c', 'nvtx.c', 'other_tools.c', 'ranges.c',
                   'wrappers.c'),
  'link_args': ['-Wl,-z,now,-z,nodelete'],
}}
