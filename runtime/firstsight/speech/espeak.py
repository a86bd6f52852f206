"""A place for espeak-ng's data, from which Piper gets its phonemes, that espeak-ng can open.

Piper hands it the path as UTF-8, which Windows reads in its own code page. If espeak-ng then finds no data, it ends
the whole process.
"""

import atexit
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from piper import phonemize_espeak

from firstsight.errors import FirstsightError


@cache
def data_folder() -> Path:
    own = phonemize_espeak.ESPEAK_DATA_DIR
    if str(own).isascii():
        return own
    place = shutil.copytree if sys.platform == "win32" else os.symlink  # a link there needs an administrator
    # On Windows the temporary folder has the user's name in it too.
    for root in filter(None, (tempfile.gettempdir(), os.environ.get("PUBLIC"), os.environ.get("PROGRAMDATA"))):
        with suppress(OSError):
            folder = Path(tempfile.mkdtemp(prefix="firstsight-", dir=root))
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            if str(folder).isascii():
                place(own, folder / own.name)
                return folder / own.name
    raise FirstsightError(f"The voice cannot open {own}. Install Firstsight under a path that is all in ASCII.")
