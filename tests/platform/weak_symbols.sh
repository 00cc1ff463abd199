#!/usr/bin/env bash
# weak_symbols.sh NM SET OBJECT...: fails if the objects of an instruction set define a weak function
# that others could share. The linker might keep that copy, and crash a CPU that lacks the set.
set -euo pipefail
namespace="moduli::$2::"
symbols=$("$1" --demangle --defined-only "${@:3}")
if [[ $symbols != *" T $namespace"* && $symbols != *" W "*"$namespace"* ]]; then
  echo "The objects define nothing in $namespace"
  exit 1
fi
if grep ' W ' <<<"$symbols" | grep -vF "$namespace"; then
  echo "Move these weak functions into $namespace, or make them always_inline"
  exit 1
fi
