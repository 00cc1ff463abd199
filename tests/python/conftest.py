"""The kinds of array under test, and the seed."""

import contextlib
import os

import hypothesis
import numpy as np
import pytest

import moduli

hypothesis.settings.register_profile(
    "quick",
    max_examples=400 if "MODULI_TEST_LONG" in os.environ else 60,
    deadline=None,
    database=None,
    print_blob=True,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("quick")


def pytest_report_header(config):
    return f"MODULI_TEST_SEED={config.getoption('hypothesis_seed')}"


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    config.option.hypothesis_seed = os.environ.get("MODULI_TEST_SEED", "1")


class Kind:
    """Makes arrays of one library on one device, and reads them back as objects."""

    def __init__(self, name):
        self.name = name
        self.on_gpu = name.endswith("gpu")
        self.options = {"device": "cuda"} if name == "copied to a gpu" else {}
        if self.on_gpu and not moduli.gpus():
            pytest.skip("no GPU")
        library = name.split()[0]
        self.module = pytest.importorskip(library) if library in ("cupy", "torch", "jax") else np
        if library == "jax":
            self.module.config.update("jax_enable_x64", True)

    def make(self, array):
        library = self.module.__name__
        if library == "torch":
            return self.module.from_numpy(array.copy()).to("cuda" if self.on_gpu else "cpu")
        if library == "jax":
            return self.module.device_put(array, self.module.devices("gpu" if self.on_gpu else "cpu")[0])
        return self.module.asarray(array)

    def read(self, result, m=1):
        wide = m > 2**64
        if self.module is not np and (self.on_gpu or not wide):
            example = self.make(np.zeros(1, np.int32))
            assert (type(result), result.device) == (type(example), example.device)
        with contextlib.suppress(AttributeError):
            result = result.tolist()
        values = np.array(result, object)
        if wide and self.on_gpu and self.module is not np:
            values = values[..., 0] + (values[..., 1] << 64) if values.size else values.ravel()
        return np.asarray(values, object).tolist()


@pytest.fixture(
    scope="session",
    params=["numpy", "copied to a gpu", "cupy gpu", "torch cpu", "torch gpu", "jax cpu", "jax gpu"],
)
def kind(request):
    return Kind(request.param)
