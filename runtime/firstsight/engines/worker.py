"""A model's own process: pickled calls on stdin, replies on stdout. It ends when its parent does."""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from typing import Any

from firstsight.errors import FirstsightError, ModelFailed


def serve(load: Callable[..., Any]) -> None:
    """What `load` gives has `cancel()` and `cancelled`, and the methods that are called."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library's stray print must not land among the replies
    calls: queue.SimpleQueue[tuple[int, str, tuple[Any, ...]]] = queue.SimpleQueue()
    model: Any = None
    abandoned = 0  # calls up to this number are no longer wanted
    lock = threading.Lock()

    def listen() -> None:
        nonlocal abandoned
        try:
            while True:
                number, method, arguments = pickle.load(sys.stdin.buffer)
                if method != "cancel":
                    calls.put((number, method, arguments))
                    continue
                with lock:
                    abandoned = number
                    if model:
                        model.cancel()
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        number, method, arguments = calls.get()
        result: Any = None
        failure: ModelFailed | None = None
        try:
            if method == "load":
                model = load(*arguments)
            elif model:
                with lock:
                    model.cancelled = unwanted = method != "forget" and number <= abandoned
                # Calls that are cancelled faster than they are answered would pile up before everyone else's.
                result = None if unwanted else getattr(model, method)(*arguments)
        except Exception as error:
            failure = ModelFailed(str(error) if isinstance(error, FirstsightError) else repr(error))
        if method != "forget":  # nobody waits for that
            # An unwanted answer would lie in the parent's queue until its next call.
            pickle.dump((number, None if 0 < number <= abandoned else result, failure), replies)
            replies.flush()
