#!/usr/bin/env bash
# install.sh WAY SOURCE BUILD [PYTHON]: installs moduli in a new folder, and runs a Lucas-Lehmer test with it.
set -euo pipefail
way=$1 source=$2 build=$3 python=${4:-}
skip() {
  echo "$1"
  exit 77
}
[[ $way == find_package || $way == pip_sdist || -n ${MODULI_TEST_LONG:-} ]] || skip "needs ./test --long"
[[ $way != pip_* || -n $python ]] || skip "needs -DMODULI_PYTHON=ON"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

run_user_project() {
  cmake -G Ninja -S "$source/tests/install/user" -B user "$@"
  cmake --build user
  user/user | grep -x prime
}

pip_install() {
  "$python" -m venv venv
  venv/bin/pip install --quiet "$1"
  env -u PYTHONPATH venv/bin/python -c "import moduli; print(moduli.mersenne.test(11213).status)" | grep -x prime
  ls venv/lib/*/site-packages/moduli/{py.typed,_native.pyi}
}

case $way in
find_package)
  cmake --install "$build" --prefix "$folder/prefix"
  prefix/bin/moduli mersenne 11213 | grep 'is prime'
  run_user_project -DCMAKE_PREFIX_PATH="$folder/prefix"
  ;;
fetch_content) run_user_project -DCHECKOUT="$source" ;;
pip_sdist)
  # It makes the sdist, and the wheel from that. CUDA would only double the time.
  CMAKE_ARGS=-DMODULI_CUDA=OFF "$python" -m build --outdir dist "$source"
  pip_install dist/*.whl
  ;;
pip_git) pip_install "git+file://$source" ;;
esac
