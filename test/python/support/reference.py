"""Windows, convs and rescales in NumPy, with random operands and the text of their attributes."""

import numpy as np


def random(dtype, *shape, seed=0):
    rng = np.random.default_rng([seed, *shape])
    if np.dtype(dtype).kind == "f":
        return rng.normal(size=shape).astype(dtype)
    if np.dtype(dtype).kind == "b":
        return rng.random(shape) < 0.5
    return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def ints(**arrays):
    return ", ".join(f"{name} = array<i64: {', '.join(map(str, values))}>" for name, values in arrays.items())


def taps(x, fill, kernel, stride=(1, 1), dilation=(1, 1), pad=(0, 0, 0, 0)):
    """The input as each kernel position sees it."""
    x = np.pad(x, ((0, 0), pad[:2], pad[2:], (0, 0)), constant_values=fill)
    extent = [d * (k - 1) + 1 for k, d in zip(kernel, dilation, strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(x, extent, axis=(1, 2))[:, :: stride[0], :: stride[1]]
    return [windows[..., i * dilation[0], j * dilation[1]] for i, j in np.ndindex(*kernel)]


def convolve(x, weights, bias, input_zp=0, weight_zp=0, **window):
    width, groups = weights.shape[3], x.shape[3] // weights.shape[3]
    filters = (weights.astype(float) - weight_zp).reshape(groups, len(weights) // groups, -1, width)
    patches = np.stack(taps(x.astype(float) - input_zp, 0, weights.shape[1:3], **window), axis=3)
    sums = np.einsum("nhwtgc,gftc->nhwgf", patches.reshape(*patches.shape[:4], groups, width), filters)
    return (sums.reshape(*sums.shape[:3], -1) + bias).astype(bias.dtype)


def scale(x, multiplier, shift, double_round=False):
    x, shift = x.astype(np.int64), np.asarray(shift, np.int64)
    nudge = np.where(double_round & (shift > 31), np.where(x >= 0, 1 << 30, -(1 << 30)), 0)
    return (x * multiplier + (1 << (shift - 1)) + nudge) >> shift
