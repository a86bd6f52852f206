"""Failures that a user can act on."""


class FirstsightError(Exception):
    """The message names the cause and, where there is one, the fix. The command line prints it without a traceback."""


class Cancelled(Exception):
    """The request was stopped or superseded."""


class ModelFailed(FirstsightError):
    """A model's process crashed, hung or could not be loaded."""
