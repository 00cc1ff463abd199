#!/usr/bin/env bash
# older_cpu.sh MODULI CPU SET: on an emulated CPU, the command line picks that instruction set and
# prints what it prints on this one.
set -euo pipefail
moduli=$1
emulated=(qemu-x86_64 -cpu "$2" "$moduli")
unset MODULI_ISA

"${emulated[@]}" info --json | grep -F "\"isa\": \"$3\""

# Not piped in: a command that reads nothing may exit first, and break the pipe.
numbers=$(seq 4096)

same() {
  local here there
  here=$("$moduli" "$@" <<<"$numbers")
  there=$("${emulated[@]}" "$@" <<<"$numbers")
  [[ -n $here && $here == "$there" ]] || { echo "Results differ: moduli $*" && exit 1; }
}

same powmod 3 10^50 2^127-1
for bits in 30 32 45 50 60 64 128; do
  prime=$("$moduli" primes --bits $bits --length 4096)
  same ntt - --mod "$prime"
  same ntt - --mod "$prime" --inverse --wrap negacyclic --order bit-reversed
  same convolve - - --mod "$prime"
done
same convolve - - --mod 2^64
same convolve - -
for exponent in 1279 216091; do
  residue=$("$moduli" mersenne $exponent --iterations 40 | grep -o 'res64 [0-9a-f]*')
  "${emulated[@]}" mersenne $exponent --iterations 40 | grep -F "$residue"
done
