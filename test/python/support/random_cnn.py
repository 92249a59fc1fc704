"""Random graphs of grouped convs, concats, slices and shuffles."""

import random


class RandomCnn:
    """Layers in the zoo's format, on maps of one size and of odd widths."""

    def __init__(self, seed, steps=9, strides=False):
        self.random = random.Random(seed)
        self.layers, self.widths = [], []
        width = self.random.choice([3, 10, 12, 21])
        size = self.random.choice([[5, 7], [6, 8]]) if strides else [3, 4]
        self.add("input", [], width, shape=[self.random.choice([1, 1, 2]), *size, width])
        self.conv(0)
        self._first = 0
        if strides:
            self.layers[1]["stride"], self._first = [2, 2], 1
        kinds = [self.conv] * 3 + [self.concat, self.slice, self.shuffle, self.roll]
        kinds += [self.depthwise, self.per_channel, self.residual]
        for _ in range(steps):
            self.random.choice(kinds)(self.pick())
        used = {source for layer in self.layers for source in layer["in"]}
        for index in range(1, len(self.layers)):
            if index not in used or self.random.random() < 0.05:
                self.add("output", [index], 0)

    def add(self, op, sources, width, **attributes):
        self.layers.append({"op": op, "in": sources, **attributes})
        self.widths.append(width)
        return len(self.layers) - 1

    def pick(self):
        """Mostly the last layer, so that chains grow long."""
        last = len(self.layers) - 1
        return last if self.random.random() < 0.7 else self.random.randint(self._first, last)

    def divisor(self, x):
        width = self.widths[x]
        return self.random.choice([d for d in range(2, min(width, 9)) if width % d == 0] or [1])

    def window(self):
        size = self.random.choice([1, 1, 3])
        return {"kernel": [size, size], "stride": [1, 1], "dilation": [1, 1], "pad": [size // 2] * 4}

    def conv(self, x):
        groups = self.random.choice([1, self.divisor(x), self.divisor(x)])
        widths = [12, 18, 30, 35, 42] if groups == 1 else [groups * w for w in (2, 3, 5, 6, 10, 18)]
        out = self.random.choice([width for width in widths if width <= 64])
        return self.add("conv", [x], out, out=out, groups=groups, **self.window())

    def depthwise(self, x):
        out = self.widths[x] * self.random.choice([1, 1, 2])
        return self.add("conv", [x], out, out=out, groups=self.widths[x], **self.window())

    def per_channel(self, x):
        op = self.random.choice(["relu", "sigmoid", "affine", "maxpool"])
        return self.add(op, [x], self.widths[x], **(self.window() if op == "maxpool" else {}))

    def concat(self, x):
        parts = [
            x,
            *(self.random.randrange(self._first, len(self.layers)) for _ in range(self.random.randint(1, 2))),
        ]
        self.random.shuffle(parts)
        return self.add("concat", parts, sum(self.widths[part] for part in parts))

    def slice(self, x, size=None):
        size = size or self.random.randint((self.widths[x] + 2) // 3, self.widths[x])
        return self.add("slice", [x], size, start=self.random.randint(0, self.widths[x] - size), size=size)

    def shuffle(self, x):
        return self.add("shuffle", [x], self.widths[x], groups=self.divisor(x))

    def roll(self, x):
        if self.widths[x] == 1:
            return x
        return self.add("roll", [x], self.widths[x], shift=self.random.randint(1, self.widths[x] - 1))

    def residual(self, x):
        narrow, wide = sorted(
            [x, self.random.randrange(self._first, len(self.layers))], key=self.widths.__getitem__
        )
        if self.widths[wide] > self.widths[narrow]:
            wide = self.slice(wide, self.widths[narrow])
        return self.add(self.random.choice(["add", "mul"]), [narrow, wide], self.widths[narrow])
