"""What it takes to import TensorFlow Privacy 0.9.0 beside a current TensorFlow, quietly.

The package's own ``__init__`` imports TensorFlow Estimator, which TensorFlow has dropped, but it
has a switch to skip that. Its queries then work, and unlike its optimizers they do not need the
old Keras (``tf-keras`` and ``TF_USE_LEGACY_KERAS=1``), so the reader's Keras is left as it is.
"""

from __future__ import annotations

import contextlib
import functools
import os
import random
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

_HOW_TO_INSTALL = """DP-SGD needs dputil's extra [dp-sgd], and TensorFlow Privacy, which no extra
can bring ({error}). In a notebook, run
    import dputil.notebook; dputil.notebook.prepare(["tensorflow-privacy"])
or, in a shell,
    pip install "tensorflow>=2.20" "numpy<2.6" dp-accounting dm-tree
    pip install --no-deps --ignore-requires-python tensorflow-privacy==0.9.0"""


@functools.cache
def import_tensorflow_privacy() -> tuple[Any, Any]:
    """Return the ``tensorflow`` module and TensorFlow Privacy's ``GaussianSumQuery`` class.

    Use this in place of ``import tensorflow_privacy``, which fails on current TensorFlow.
    TensorFlow's start-up logs are hidden, and so are its later ones unless the environment
    variable ``TF_CPP_MIN_LOG_LEVEL`` is set. Errors are raised as usual.

    ``dputil`` does not use the package's Keras optimizers, such as ``DPKerasSGDOptimizer``. They
    need the old Keras (``tf-keras``), and in version 0.9.0 each of these makes the usual ε untrue
    with no error:

    - Keras's ``fit`` shuffles the rows into fixed batches. That is not Poisson sampling, so of the
      two values of ε in TensorFlow Privacy's report, the smaller does not apply.
    - The optimizer cuts a batch into ``num_microbatches`` parts, and clips each part's *average*.
      It needs a loss with ``reduction="none"``. Setting ``num_microbatches=1`` stops the error that
      an averaged loss gives, but clips the whole batch as one. With several students in a part, one
      of them can move it by 2C, and the noise was chosen for C.
    - ``num_microbatches=None`` clips each student, but divides by the actual size of the batch,
      which Poisson sampling must keep secret.
    - After one call of ``fit``, gradients that you pass to ``apply_gradients`` get neither clipping
      nor noise.
    - The losses and accuracies that ``fit`` prints and keeps in its history are exact statistics.

    Their noise also comes from TensorFlow's generator, which is not cryptographic.

    Raises
    ------
    ModuleNotFoundError
        If either is missing, with the commands that install them.
    """
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    vars(sys)["skip_tf_privacy_import"] = True
    # The import draws from the global generators of Python and NumPy.
    state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    try:
        with _no_native_stderr():
            import tensorflow as tf
            from tensorflow_privacy.privacy.dp_query.gaussian_query import GaussianSumQuery

            tf.config.list_physical_devices()  # The search for a GPU writes logs too.
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(_HOW_TO_INSTALL.format(error=error)) from error
    finally:
        random.setstate(state)
        np.random.set_state(numpy_state)  # noqa: NPY002
    return tf, GaussianSumQuery


@contextlib.contextmanager
def one_cpu_thread() -> Iterator[None]:
    """Run graphs on the CPU, one operation at a time: ours are too small to gain by sharing out."""
    tf, _ = import_tensorflow_privacy()
    with tf.device("/CPU:0"), tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
        yield


@contextlib.contextmanager
def _no_native_stderr() -> Iterator[None]:
    """Discard what is written to descriptor 2: TensorFlow's first logs obey no setting."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
