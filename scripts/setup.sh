# shellcheck shell=bash
# What ./run and ./test share: installing packages, finding CUDA, and building.

# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build libgmp-dev libcli11-dev nlohmann-json3-dev libssl-dev)

die() {
  echo "moduli: $*" >&2
  exit 2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || die "this failed: $*"$'\n'"$output"
}

# install_missing PACKAGE...: on a system without apt, they are the user's to install.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "packages are missing. As root, run: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  # A broken third-party source fails the update, and need not stop the install.
  "${apt[@]}" update >/dev/null || true
  quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Succeeds if there is an nvcc of CUDA 12 or later, and leaves it on the PATH.
find_nvcc() {
  PATH=$PATH:/usr/local/cuda/bin
  [[ $(nvcc --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12))
}

# configure SOURCE BUILD OPTION...: runs CMake, unless it last ran there with the same arguments.
configure() {
  local source=$1 build=$2
  [[ -f $build/build.ninja && $(cat "$build/arguments" 2>/dev/null) == "$*" ]] && return
  rm -f "$build/CMakeCache.txt"
  quietly cmake -G Ninja -S "$source" -B "$build" "${@:3}"
  echo "$*" >"$build/arguments"
}
