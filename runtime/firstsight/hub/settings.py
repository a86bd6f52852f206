"""The settings that a running companion goes by."""

import logging
from functools import partial

from firstsight import config
from firstsight.config import Settings
from firstsight.hub.saver import Saver
from firstsight.link.watched import Watched

log = logging.getLogger(__name__)


class ServedSettings:
    """Follows the file. If a failed save leaves it empty, missing or cut short, the last good ones hold."""

    def __init__(self, saver: Saver) -> None:
        self._saver = saver
        self._held: Settings | None = None
        self._file = Watched(config.settings_path(), self._load)

    def current(self) -> Settings:
        return self._file.current()

    def _load(self) -> Settings:
        if self._held and config.settings_are_blank():
            log.warning("%s is empty or missing. The last good settings hold.", config.settings_path())
            return self._held
        settings = config.load_settings()
        # The copy is written on another thread, and may be behind or have failed.
        self._held = settings.model_copy(update=config.private_lines(self._held, settings.model_fields_set))
        self._saver.save("a copy of the settings", partial(config.keep_as_last_good, self._held))
        return self._held
