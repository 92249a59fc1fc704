"""The HTML report, as headless Chromium shows it."""

import html
import json
import re
import shutil

import pytest

from support.assembly import assemble, sample
from support.tools import run

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium"),
]

NAMES = ["</script><script>console.log('ran')</script>", "<!-- <img src=x onerror=alert(1)>", "=1+1"]

# Uses the page as a reader would, and leaves what it saw in the title.
PROBE = """<script>
const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const names = () => texts("#layers td:nth-child(2)");
const seen = { cards: texts("#cards strong"), bars: texts("#comparison span"), names: names(),
               advice: texts("#advice li"), decisions: texts(".decision b"), links: texts("#links td"),
               points: texts("#roofline circle"), samples: texts("#scratchpad rect"),
               pictures: texts(".decision canvas").length };
const cycles = document.querySelectorAll("#layers th")[4];
seen.sorted = [0, 1].map(() => (cycles.click(), names()));
const timeline = document.getElementById("timeline");
const box = timeline.getBoundingClientRect();
const overMatrix = { clientX: box.x + box.width / 2, clientY: box.y + 25 };
timeline.dispatchEvent(new PointerEvent("pointermove", overMatrix));
seen.tooltip = texts("#tooltip")[0];
document.title = JSON.stringify(seen);
</script>"""


def view(folder, text):
    """What the probe sees in the report on a program. The console must stay silent."""
    page = folder / "report.html"
    run("accel-run", assemble(text, folder / "p.accel"), "--timing-only", f"--report={page}")
    page.write_text(page.read_text().replace("</body>\n</html>", PROBE))
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
    options = ["--headless", "--no-sandbox", f"--user-data-dir={folder}/profile", "--window-size=1200,900"]
    result = run("chromium", *options, *offline, "--enable-logging=stderr", "--dump-dom", page.as_uri())
    assert "CONSOLE" not in result.stderr
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", result.stdout)[1]))


def test_every_section_is_drawn_and_names_stay_text(tmp_path):
    first, second, third = NAMES
    layers = f"""
      accel_isa.layer(name = "{first}", kind = "copy")
      accel_isa.layer(name = "{second}", kind = "conv", useful_macs = 129600, floor_matrix = 900, groups = 2,
                      group_inputs = 12, group_outputs = 12, tile_columns = 2, tile_cells = [144, 0, 0, 144])
      accel_isa.layer(name = "{third}", kind = "copy")
      accel_isa.note(layer = "{third}", text = "<b>folded</b>")
      accel_isa.memory_sample(layer = 1, scratchpad_bytes = 4096)"""
    text = re.sub(r"accel_isa\.layer.*", layers, sample("isa.md", "conv.mlir"))
    text = text.replace("input_major) layer 0", "input_major) layer 1")
    seen = view(tmp_path, text.replace("outputs = [2]", "outputs = [2], baseline_cycles = 2000"))

    assert (seen["cards"][0], seen["cards"][2]) == ("1,585", "31.9%")
    assert seen["bars"] == ["Floor", "900", "This program", "1,585", "At -O0", "2,000"]
    assert seen["names"] == NAMES
    assert seen["sorted"] == [[second, first, third], [third, first, second]]
    assert any("Groups of 12 channels waste 44%" in advice for advice in seen["advice"])
    assert (seen["decisions"], seen["pictures"]) == ([second, third], 1)
    assert seen["points"] == [f"{second}: 50.6%, bound by matrix"]
    assert seen["samples"] == [f"{second}: 4 KiB on core 0"]
    assert seen["tooltip"] == f"{second}\nmatrix: cycles 349 to 1,249"


def test_two_devices_without_layers(tmp_path):
    seen = view(tmp_path, sample("isa.md", "exchange.mlir"))
    assert seen["names"] == ["(other)"]
    assert seen["links"][:3] == ["core 0 to core 1", "1.56 KiB", "29.5%"]
