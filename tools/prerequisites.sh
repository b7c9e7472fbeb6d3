#!/bin/sh
# Names all that is missing for a build. The package names are Debian's and Ubuntu's.
status=0
missing() {
    echo "error: missing $1" >&2
    status=1
}

if ! "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    missing "Python 3.11 or later. To name another interpreter: make PYTHON=python3.12"
else
    "$PYTHON" -c 'import ensurepip, venv' 2>/dev/null ||
        missing "Python's venv module (package python3-venv)"
    test -f "$("$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ||
        missing "Python's headers (package python3-dev)"
fi
echo '#include <stdio.h>' | $CC -x c -fsyntax-only - 2>/dev/null ||
    missing "a C compiler with the C library's headers: '$CC' does not work (package build-essential)"
echo '#include <vector>' | $CXX -x c++ -fsyntax-only - 2>/dev/null ||
    missing "a C++ compiler: '$CXX' does not work (package build-essential)"
exit $status
