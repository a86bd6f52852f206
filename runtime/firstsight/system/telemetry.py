"""Turns off what our libraries would report to their makers."""

import os
import sys

_SWITCHES = (
    "ORT_DISABLE_TELEMETRY",  # ONNX Runtime: an uploader, and a device identifier on disk
    "HF_HUB_DISABLE_TELEMETRY",  # the hub's client and its Xet downloader, which only export and bench load
)


def silence() -> None:
    """Libraries read these once, as they are imported, so this must come first. Child processes inherit them."""
    os.environ.update(dict.fromkeys(_SWITCHES, "1"))
    # A program may have imported either before it imported us.
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()
    if hub_constants := sys.modules.get("huggingface_hub.constants"):
        vars(hub_constants)["HF_HUB_DISABLE_TELEMETRY"] = True
