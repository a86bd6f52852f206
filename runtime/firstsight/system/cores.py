"""On Arm, ONNX Runtime aborts the whole process if any core is offline, as some are in a Jetson's low power modes."""

import os
import sys

from firstsight.errors import FirstsightError


def _is_arm() -> bool:
    return sys.platform == "linux" and os.uname().machine == "aarch64"


def require_all_online() -> None:
    from firstsight.system import computer  # every start imports this module, before Ctrl-C is seen to

    if _is_arm() and not computer.all_cores_online():
        mode = computer.lowest_full_mode()
        fix = f"sudo nvpmodel -m {mode.number}, which is {mode.name}" if mode else "sudo chcpu -e " + computer.cores()
        raise FirstsightError(f"Some processor cores are turned off, and ONNX Runtime needs all of them. Run: {fix}")


class _Check:
    """An import hook that finds nothing. Piper imports ONNX Runtime too, so no module of ours is sure to come first."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "onnxruntime":
            require_all_online()


def check_before_onnxruntime() -> None:
    if _is_arm():
        sys.meta_path.insert(0, _Check)


def main() -> None:
    """For the Jetson's installer, before any package is installed."""
    try:
        require_all_online()
    except FirstsightError as error:
        sys.exit(str(error))
