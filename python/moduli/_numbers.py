"""Primes, factors, orders and roots of unity."""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._call import NOTHING, Call, Operation
from ._operands import Integers, host_array, integer


def is_prime(n: Integers, *, out: Any = None, device: str | None = None) -> Any:
    """Whether n is prime, for n below 2^65536.

    Below 2^64 the answer is proven. Above, False is proven, and True means a Baillie-PSW probable prime: no
    composite is known to pass.

    >>> is_prime(2**521 - 1)
    True
    >>> is_prime(np.arange(6))
    array([False, False,  True,  True, False,  True])
    """
    if isinstance(n, int) and out is None and device is None:
        return _native.is_prime(n)
    call = Call((n,), 2, out, device)
    numbers = call.exact(0)
    operation = Operation.is_prime
    if numbers is None:
        numbers = host_array(np.vectorize(_native.is_prime, otypes="?")(call.on_host(call.operands[0])))
        operation = Operation.mod
    assert numbers is not None
    return call.result(
        numbers.shape, lambda to: _native.run(operation, numbers, NOTHING, to, call.moduli, call.where), "?"
    )


def _on_each(function: Callable[..., int], *arguments: Integers) -> Any:
    """The last argument is the modulus. The work is done on the host."""
    if all(isinstance(argument, int) for argument in arguments):
        return function(*arguments)
    call = Call(arguments[:-1], arguments[-1], None, None)
    for index in range(len(call.operands)):
        call.exact(index)
    values = [call.on_host(operand).astype(object) for operand in call.operands]
    results = host_array(
        np.asarray(np.frompyfunc(function, len(arguments), 1)(*values, call.host_moduli()), object)
    )
    assert results is not None
    return call.result(results.shape, lambda to: _native.copy(results, to, call.where))


def factor(n: int) -> list[tuple[int, int]]:
    """The (prime, power) pairs of n, smallest first, for n from 1 to 2^128 - 1.

    >>> factor(2**67 - 1)
    [(193707721, 1), (761838257287, 1)]
    """
    return _native.factor(integer(n))


def order(a: Integers, m: Integers) -> Any:
    """The least k from 1 up with a^k = 1 modulo m. An a that shares a factor with m is a ValueError.

    >>> order(10, 7)
    6
    """
    return _on_each(lambda x, modulus: _native.order(x % modulus if modulus > 0 else 0, modulus), a, m)


def primitive_root(p: Integers) -> Any:
    """The least generator modulo the prime p.

    >>> primitive_root(998244353)
    3
    """
    return _on_each(_native.primitive_root, p)


def root_of_unity(n: Integers, p: Integers) -> Any:
    """primitive_root(p) to the power (p - 1) / n: a root of order exactly n. n must divide p - 1.

    >>> root_of_unity(8, 17)
    9
    """
    return _on_each(_native.root_of_unity, n, p)


def ntt_primes(bits: int, n: int, count: int = 1) -> list[int]:
    """The largest primes of exactly so many bits that are 1 modulo 2n, largest first.

    >>> ntt_primes(14, 1024, 1)
    [12289]
    """
    return _native.ntt_primes(integer(bits), integer(n), integer(count))
