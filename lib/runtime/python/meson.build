# SPDX-License-Identifier: MIT

# The package works with any Python, and finds libperfvar three folders above itself.
python_package = get_option('libdir') / 'perfvar/python/perfvar'
install_data('perfvar/__init__.py', 'perfvar/_wrappers.py', 'perfvar/py.typed',
  install_dir: python_package)

# A relative link lets python3 find it without PYTHONPATH, if python3 searches the prefix.
python = find_program('python3', native: true, required: false)
if python.found()
  site_folder = run_command(python, files('site_folder.py'), get_option('prefix'),
    check: true).stdout().strip()
  foreach _ : site_folder.split('/')
    python_package = '..' / python_package
  endforeach
  install_symlink('perfvar', pointing_to: python_package, install_dir: site_folder)
endif
