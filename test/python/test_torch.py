"""PyTorch modules, as they are, give PyTorch's values."""

from types import SimpleNamespace

import numpy as np
import pytest

import accel
from support.frameworks import require, run_litert
from support.models import assert_outputs

pytestmark = [pytest.mark.large, pytest.mark.filterwarnings("ignore:.*remark")]


@pytest.fixture
def torch():
    require("torch", "onnxscript")
    import torch

    torch.manual_seed(0)
    return torch


@pytest.fixture
def net(torch):
    """Makes a module from a function of its layers and its inputs."""

    class Net(torch.nn.Module):
        def __init__(self, function, *layers):
            super().__init__()
            self.function, self.layers = function, torch.nn.ModuleList(layers)

        def forward(self, *inputs):
            return self.function(*self.layers, *inputs)

    return lambda *parts: Net(*parts).eval()


def check(module, *inputs, **options):
    program = accel.compile(module, inputs, verify=False, check=True, **options)
    assert_outputs(program.run(*inputs), [module(*inputs).detach().numpy()])
    return program


@pytest.mark.parametrize("dialect", [None, "tosa", "linalg"])
def test_a_cnn_runs_on_the_machine_under_its_modules_names(torch, net, dialect):
    def forward(left, right, grouped, norm, dense, x):
        x = torch.cat([left(x), right(x)], 1).relu()
        return dense(norm(grouped(x.roll(5, 1))).relu().mean((2, 3)))

    nn = torch.nn
    norm = nn.BatchNorm2d(64)
    norm.running_mean.normal_(std=0.1)
    convs = nn.Conv2d(3, 26, 3, padding=1), nn.Conv2d(3, 38, 1), nn.Conv2d(64, 64, 3, stride=2, groups=32)
    program = check(
        net(forward, *convs, norm, nn.Linear(64, 10)), torch.randn(1, 3, 9, 9), dialect=dialect, no_host=True
    )
    assert {"layers.0", "layers.1", "layers.2", "layers.4"} <= {
        layer["name"] for layer in program.stats["layers"]
    }


@pytest.mark.parametrize(
    "layer",
    [
        lambda nn: nn.ConvTranspose2d(8, 8, 4, stride=2, padding=1, groups=8),
        lambda nn: nn.ZeroPad2d(-1),
        lambda nn: nn.AvgPool2d(2, divisor_override=3),
        lambda nn: nn.AdaptiveAvgPool2d(2),
        lambda nn: nn.PixelShuffle(2),
        lambda nn: nn.Upsample(size=(13, 9), mode="bilinear"),
        lambda nn: nn.GroupNorm(2, 8),
    ],
)
def test_a_layer(torch, layer):
    check(layer(torch.nn), torch.randn(1, 8, 7, 7))


def test_extreme_values(torch, net):
    functional = torch.nn.functional
    check(net(lambda x: functional.softplus(x).log()), torch.tensor([-20.0, 100]))
    check(net(lambda x: x.relu() + functional.relu6(x)), torch.tensor([np.inf, np.nan, -1, 7]))
    check(net(lambda x: x.to(torch.uint8).float()), torch.tensor([100.0, 200]))
    check(net(lambda x: x.float() / 255), torch.tensor([0, 100, 200, 255], dtype=torch.uint8))


def test_a_buffer_that_forward_changes_is_state(torch):
    class Total(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("total", torch.ones(1))

        def forward(self, x):
            return 2 * self.total.add_(x)

    module, one = Total(), torch.ones(1)
    program = accel.compile(module, [one])
    assert module.total == 1
    assert [program(one).item() for _ in range(3)] == [4, 6, 8]
    program.reset()
    assert program(one) == 4


def test_a_cache_whose_buffers_have_aliases(torch):
    class Decoder(torch.nn.Module):
        """Like Hugging Face's static cache, it writes its buffers through an object that is no module."""

        def __init__(self):
            super().__init__()
            self.project = torch.nn.Linear(8, 24)
            self.cache = SimpleNamespace(keys=torch.zeros(4, 8), values=torch.zeros(4, 8))
            self.register_buffer("keys", self.cache.keys, persistent=False)
            self.register_buffer("values", self.cache.values, persistent=False)

        def forward(self, x, position):
            query, key, value = self.project(x).chunk(3, dim=1)
            self.cache.keys.index_copy_(0, position, key)
            self.cache.values.index_copy_(0, position, value)
            return (query @ self.cache.keys.T).softmax(1) @ self.values

    module = Decoder().eval().requires_grad_(False)
    steps = [(torch.randn(1, 8), torch.tensor([position])) for position in (0, 1, 3, 2, 1)]
    program = accel.compile(module, steps[0], check=True)
    assert not module.keys.any() and module.keys is module.cache.keys
    expected = [module(*step).numpy() for step in steps]
    assert_outputs([program(*step) for step in steps], expected)
    program.reset()
    assert_outputs([program(*steps[0])], expected[:1])


def test_an_exported_program_and_its_file(torch, tmp_path):
    module, x = torch.nn.Linear(4, 4), torch.randn(1, 4)
    exported = torch.export.export(module, (x,))
    torch.export.save(exported, tmp_path / "model.pt2")
    for model in (exported, tmp_path / "model.pt2"):
        assert_outputs(accel.compile(model).run(x), [module(x).detach().numpy()])


def test_a_hugging_face_module(torch):
    require("transformers")
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    module = transformers.BertModel(transformers.BertConfig(vocab_size=50, **sizes)).eval()
    inputs = {"input_ids": torch.randint(0, 50, (1, 8)), "attention_mask": torch.tensor([[1] * 5 + [0] * 3])}
    actual, expected = accel.compile(module, inputs)(**inputs), module(**inputs)
    assert_outputs([actual[name] for name in expected], [y.detach().numpy() for y in expected.values()])


def test_a_pt2e_module_runs_in_integers(torch, net):
    require("torchao", "litert_torch")
    from litert_torch.quantize import pt2e_quantizer
    from torchao.quantization.pt2e import quantize_pt2e

    convs, x = [torch.nn.Conv2d(16, 16, 3, padding=1) for _ in range(2)], torch.randn(1, 16, 8, 8)
    module = torch.export.export(net(lambda a, b, x: b(a(x).relu()) + x, *convs), (x,)).module()
    scheme = pt2e_quantizer.get_symmetric_quantization_config(is_per_channel=True)
    module = quantize_pt2e.prepare_pt2e(module, pt2e_quantizer.PT2EQuantizer().set_global(scheme))
    module(x)
    module = quantize_pt2e.convert_pt2e(module)
    program, expected = accel.compile(module, [x], no_host=True), module(x).detach().numpy()
    np.testing.assert_allclose(program(x), expected, rtol=0, atol=np.ptp(expected) / 255)
    assert {layer["type"] for layer in program.stats["layers"] if layer["useful_macs"]} == {"i8"}


def test_tokens_can_be_quantised_with(torch, tmp_path):
    require("litert_torch")
    module, tokens = (
        torch.nn.Sequential(torch.nn.Embedding(100, 32), torch.nn.Linear(32, 16)),
        torch.arange(8)[None],
    )
    accel.frontends.quantize_torch(module, [(tokens,)], tmp_path / "model.tflite")
    program = accel.compile(tmp_path / "model.tflite")
    given = tokens.numpy().astype(program.inputs[0].dtype)
    np.testing.assert_allclose(
        program(given), run_litert(tmp_path / "model.tflite", [given])[0], rtol=0, atol=1
    )
    np.testing.assert_allclose(program(given, floats=True), module(tokens).detach(), rtol=0, atol=0.05)
