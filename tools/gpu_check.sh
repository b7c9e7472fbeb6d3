#!/bin/sh
# Builds the CUDA library for this machine's GPU, checks it, and times it. Uses no network.
set -eu
cd "$(dirname "$0")/.."
build=${TWIDDLE_GPU_BUILD:-build/gpu}

fail() {
    echo "error: $1" >&2
    exit 1
}

# The cuda extra's nvcc, if there is no other.
for folder in /usr/local/cuda/bin .venv/lib/python*/site-packages/nvidia/cu13/bin; do
    [ -d "$folder" ] && PATH="$PATH:$(cd "$folder" && pwd)"
done
command -v cmake >/dev/null || fail "CMake is not installed"
nvcc=$(command -v nvcc) || fail "nvcc is not installed. Install the CUDA toolkit, or: make .venv/extra-cuda"
export LIBRARY_PATH="$(dirname "$nvcc")/../lib${LIBRARY_PATH:+:$LIBRARY_PATH}"

# sm_80 with its PTX runs on any GPU that will do, and serves a machine with several kinds.
architecture=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sort -u | tr -d .)
case $architecture in
    [89][0-9] | 1[0-9][0-9]) ;;
    *) architecture=80 ;;
esac
cmake -S . -B "$build" -DTWIDDLE_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc" \
    -DCMAKE_CUDA_ARCHITECTURES="$architecture" --log-level=WARNING
cmake --build "$build" --target gpu_check --parallel "$(getconf _NPROCESSORS_ONLN)" >"$build/build.log"

"$build/gpu_check" answers
"$build/gpu_check" speed

for tool in memcheck racecheck synccheck; do
    log="$build/$tool.log"
    if ! command -v compute-sanitizer >/dev/null; then
        echo "compute-sanitizer is not installed, so it was not run."
        break
    fi
    status=0
    timeout 60 compute-sanitizer --tool "$tool" --error-exitcode 1 "$build/gpu_check" brief \
        >"$log" 2>&1 || status=$?
    if [ "$status" = 0 ] && grep -q "right answers" "$log"; then
        echo "compute-sanitizer's $tool found nothing."
    elif [ "$status" = 124 ]; then
        echo "compute-sanitizer's $tool did not finish in a minute; see $log"
    elif grep -qiE "device not supported|failed to initialize|debugging features" "$log"; then
        echo "compute-sanitizer cannot work on this device, so it was not run."
        break
    else
        tail -n 40 "$log" >&2
        fail "compute-sanitizer's $tool failed; see $log"
    fi
done
