# SPDX-License-Identifier: MIT
"""Print the folder in which this Python would look for packages under PREFIX.

The folder is printed relative to PREFIX. The build runs this, and it is not
installed.
"""

import os
import site
import sys


def site_folder(prefix: str) -> str:
    """Return a folder that is searched, or else that of a user's install."""
    for folder in site.getsitepackages():
        relative = os.path.relpath(folder, prefix)
        if relative.startswith("lib"):
            return relative
    return "lib/python{}.{}/site-packages".format(*sys.version_info)


if __name__ == "__main__":
    print(site_folder(sys.argv[1]))
