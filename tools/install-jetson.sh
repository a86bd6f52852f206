#!/usr/bin/env bash
# From a fresh Jetson Orin to a running service. Run it again to upgrade, or to carry on after a failure.
set -euo pipefail

usage() {
    echo "Usage: tools/install-jetson.sh [BUNDLE] [options of firstsight service install]"
    echo "BUNDLE is a folder made by firstsight export on a laptop. Leave it out to keep the default one."
}
fail() {
    echo "$1" >&2
    exit 1
}

python=${PYTHON:-/usr/bin/python3} # the one that JetPack's TensorRT is built for
bundle=""
case "${1:-}" in
-h | --help) usage && exit ;;
"" | -*) ;;
*)
    [ -f "$1/manifest.json" ] || fail "$1 is not a bundle: it has no manifest.json."
    bundle=$(realpath "$1")
    shift
    ;;
esac
cd "$(dirname "$0")/.."

[ "$(id -u)" -ne 0 ] || fail "Run this without sudo, as the user who is to own the service. It asks when it needs to."
l4t=$(dpkg-query --show --showformat '${Version}' nvidia-l4t-core 2>/dev/null) ||
    fail "This is not a Jetson. On a laptop, run: make gpu"
PYTHONPATH=runtime "$python" -c 'from firstsight.system.cores import main; main()'
[ -n "$bundle" ] || [ -d "${XDG_CACHE_HOME:-$HOME/.cache}/firstsight/bundles/edge" ] || fail "$(usage)"

echo "Step 1 of 6: system packages." >&2
packages=(nvidia-jetpack python3-libnvinfer python3-venv python3-dev build-essential libportaudio2 network-manager dnsmasq-base)
# JetPack 6's TensorRT cannot be imported without it, and some images lack it. JetPack 7 has no such package.
[[ $l4t != 36.* ]] || packages+=(nvidia-l4t-dla-compiler)
[[ " $* " != *" --mosquitto "* ]] || packages+=(mosquitto)
sudo apt-get update
sudo apt-get install --yes "${packages[@]}"
sudo usermod --append --groups dialout "$(id -un)" # for firstsight flash
if systemctl is-active --quiet firstsight; then
    sudo systemctl stop firstsight # the builds need its memory
fi

echo "Step 2 of 6: llama.cpp." >&2
"$python" -m venv .venv
.venv/bin/pip install --upgrade pip
.venv/bin/pip install numpy jinja2 diskcache typing-extensions # what llama-cpp-python imports
# Every Orin is sm_87. More compilers than this do not fit in 8 GB.
tools/build-llama-cuda.sh 87 3

echo "Step 3 of 6: the runtime." >&2
.venv/bin/pip install ".[flash]"
# TensorRT is a system package. It alone is linked in: JetPack's other packages are built for an older NumPy.
site=$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
tensorrt=$("$python" -c 'import importlib.util as i; print(i.find_spec("tensorrt").submodule_search_locations[0])')
ln --symbolic --force --no-dereference "$tensorrt" "$site/tensorrt"
.venv/bin/python -c 'import tensorrt' ||
    fail "TensorRT cannot be imported, for the reason above. If a library is missing, run sudo ldconfig and try again."

echo "Step 4 of 6: the bundle." >&2
chosen=()
if [ -n "$bundle" ]; then
    adopted=$(.venv/bin/firstsight service adopt "$bundle")
    chosen=(--bundle "$adopted")
fi

echo "Step 5 of 6: the engines." >&2
healthy=true
.venv/bin/firstsight doctor --build "${chosen[@]}" || healthy=false

echo "Step 6 of 6: the service." >&2
.venv/bin/firstsight service install "${chosen[@]}" "$@"
$healthy || fail "The service runs, but step 5 found faults. To see them again, run: .venv/bin/firstsight doctor"
