# SPDX-License-Identifier: MIT

adapters += {'openmp': {
  'sources': files('call_sites.c', 'construct.c', 'gomp.c', 'gomp_runtime.c', 'gomp_tasks.c',
                   'ompt.c'),
  'c_args': ['-ftls-model=initial-exec'],
}}
