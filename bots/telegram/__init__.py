"""Telegram, on python-telegram-bot."""

import sys
from importlib import import_module

# The library loads these if they are installed, for features that Doorstep does not use: httpx's
# command line and Telegram Passport. They cost 20 MB, so they are hidden while it is imported.
_hidden = [name for name in ("httpx._main", "cryptography") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]
try:
    import_module("telegram")
finally:
    for _name in _hidden:
        del sys.modules[_name]
