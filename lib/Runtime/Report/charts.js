// The timeline, the roofline, the scratchpad's use and the pictures of weight tiles.

const units = Object.keys(stats.busy);
const hues = { matrix: 217, drain: 265, vector: 150, load: 32, store: 12, send: 325, receive: 300, dram: 32, link: 325, host: 0 };
const allCycles = stats.cycles + stats.host_cycles;
const colourOf = (name, light = 48) => (name in hues ? `hsl(${hues[name]} 62% ${light}%)` : "#8893a3");

// About five round numbers from `low` to `high`.
function linearTicks(low, high) {
  const rough = Math.max((high - low) / 6, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const ticks = [];
  for (let tick = Math.ceil(low / step) * step; tick <= high; tick += step) ticks.push(tick);
  return ticks;
}

class Timeline {
  static left = 150;
  static right = 52;
  static top = 20;
  static pitch = 17;

  constructor(canvas) {
    this.canvas = canvas;
    this.tracks = data.tracks
      .flatMap((core, index) => core.map((spans, unit) => ({ core: stats.cores[index], unit: units[unit], spans })))
      .concat({ core: { busy: { host: stats.host_cycles } }, unit: "host", spans: data.host_track })
      .filter((track) => track.spans.length > 0);
    this.dragStart = null;
    canvas.addEventListener("pointerdown", (event) => {
      this.dragStart = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event.offsetX));
    canvas.addEventListener("pointerleave", (event) => showTooltip(event, ""));
    canvas.addEventListener("dblclick", () => this.zoom(0, allCycles));
    addEventListener("resize", () => this.draw());
    this.zoom(0, allCycles);
  }

  get width() { return this.canvas.clientWidth - Timeline.left - Timeline.right; }
  xOf(cycle) { return Timeline.left + ((cycle - this.low) / (this.high - this.low)) * this.width; }
  cycleAt(x) { return this.low + Math.min(Math.max((x - Timeline.left) / this.width, 0), 1) * (this.high - this.low); }

  zoom(low, high) {
    [this.low, this.high] = [low, Math.max(high, low + 10)];
    this.draw();
  }

  release(x) {
    const start = this.dragStart ?? x;
    this.dragStart = null;
    if (Math.abs(x - start) > 4) this.zoom(this.cycleAt(Math.min(x, start)), this.cycleAt(Math.max(x, start)));
    else this.draw();
  }

  move(event) {
    if (this.dragStart !== null) {
      const context = this.draw();
      context.fillStyle = "#2a63c433";
      context.fillRect(this.dragStart, 0, event.offsetX - this.dragStart, this.canvas.clientHeight);
    }
    const track = this.tracks[Math.floor((event.offsetY - Timeline.top) / Timeline.pitch)];
    const [from, to] = [this.cycleAt(event.offsetX - 1), this.cycleAt(event.offsetX + 1)];
    const spans = track?.spans ?? [];
    const at = spans.findIndex((start, i) => i % 3 === 0 && start < to && spans[i + 1] > from);
    showTooltip(event, at < 0 ? "" :
      `${stats.layers[spans[at + 2]].name}\n${track.unit}: cycles ${count(spans[at])} to ${count(spans[at + 1])}`);
  }

  draw() {
    const height = Timeline.top + Timeline.pitch * this.tracks.length;
    const context = sizeCanvas(this.canvas, this.canvas.clientWidth, height);
    context.font = "11px system-ui, sans-serif";
    this.tracks.forEach((track, row) => this.drawTrack(context, track, row));
    context.textAlign = "center";
    context.fillStyle = "#5d6878";
    for (const tick of linearTicks(this.low, this.high)) {
      context.fillText(count(tick), this.xOf(tick), 11);
      context.fillRect(this.xOf(tick), 14, 1, 5);
    }
    return context;
  }

  drawTrack(context, { core, unit, spans }, row) {
    const y = Timeline.top + row * Timeline.pitch;
    context.fillStyle = core.core % 2 ? "#e9edf3" : "#f6f8fb";
    context.fillRect(0, y, this.canvas.clientWidth, Timeline.pitch);
    for (let i = 0; i < spans.length; i += 3) {
      if (spans[i + 1] < this.low || spans[i] > this.high) continue;
      const [from, to] = [this.xOf(Math.max(spans[i], this.low)), this.xOf(Math.min(spans[i + 1], this.high))];
      context.fillStyle = colourOf(unit, [40, 62, 50][spans[i + 2] % 3]);
      context.fillRect(from, y + 2, Math.max(to - from, 0.15), Timeline.pitch - 4);
    }
    context.fillStyle = "#1d2430";
    context.textAlign = "left";
    if (this.tracks[row - 1]?.core !== core && unit !== "host") {
      const oneEach = stats.cores.length === stats.devices.length;
      context.fillText(oneEach ? `device ${core.device}` : `dev ${core.device}, core ${core.core}`, 4, y + 12);
    }
    context.textAlign = "right";
    context.fillText(unit, Timeline.left - 6, y + 12);
    context.fillText(percent(core.busy[unit] / allCycles), this.canvas.clientWidth - 4, y + 12);
  }
}

// An axis is {low, high, ticks, label, format, log}. Returns the picture, and its two scales.
function plot(across, up) {
  const [left, right, top, bottom] = [66, 548, 22, 262];
  const scale = ({ low, high, log }, from, to) => {
    const warp = log ? Math.log : (value) => value;
    return (value) => from + ((warp(value) - warp(low)) / (warp(high) - warp(low))) * (to - from);
  };
  const [x, y] = [scale(across, left, right), scale(up, bottom, top)];
  const picture = svg("svg", { viewBox: "0 0 570 300", role: "img", "aria-label": `${up.label} by ${across.label}` },
    ...across.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
      svg("text", { x: x(tick), y: bottom + 14, "text-anchor": "middle" }, across.format(tick))]),
    ...up.ticks.flatMap((tick) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, up.format(tick))]),
    svg("text", { x: (left + right) / 2, y: bottom + 32, "text-anchor": "middle" }, across.label),
    svg("text", { x: left, y: 12 }, up.label));
  return { picture, x, y };
}

function logAxis(values, label) {
  const first = Math.floor(Math.log10(Math.min(...values) / 1.2));
  const last = Math.ceil(Math.log10(Math.max(...values) * 1.2));
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
  return { low: ticks[0], high: ticks.at(-1), ticks, label, format: brief, log: true };
}

function roofline() {
  const peak = stats.peak_macs_per_cycle;
  const ridge = peak / data.dram_bytes_per_cycle;
  const points = stats.layers.filter((layer) => layer.utilisation > 0).map((layer) => (
    { layer, intensity: layer.useful_macs / layer.dram_bytes, rate: layer.utilisation * layer.peak_macs_per_cycle }));
  if (points.length === 0) return [aside("No layer has multiply-adds.")];
  const across = logAxis([ridge, ...points.map((point) => point.intensity).filter(Number.isFinite)],
    "multiply-adds for each byte of DRAM");
  const up = logAxis([peak, ...points.map((point) => point.rate)], "multiply-adds a cycle");
  const { picture, x, y } = plot(across, up);
  const start = Math.max(across.low, up.low / data.dram_bytes_per_cycle);
  const corners = [[start, start * data.dram_bytes_per_cycle], [ridge, peak], [across.high, peak]];
  picture.append(svg("polyline", { class: "limit", points: corners.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }));
  for (const { layer, intensity, rate } of points) {
    picture.append(svg("circle", {
      cx: x(Math.min(intensity, across.high)), cy: y(rate), r: 3 + 12 * Math.sqrt(layer.cycles / stats.cycles),
      fill: colourOf(layer.bound), "fill-opacity": 0.55,
    }, svg("title", {}, `${layer.name}: ${percent(layer.utilisation)}, bound by ${layer.bound}`)));
  }
  const legend = [...new Set(points.map((point) => point.layer.bound))].map((bound) =>
    html("span", { style: `color: ${colourOf(bound, 38)}` }, ` ● ${bound}`));
  return [picture, html("p", { class: "aside" }, "A layer's size shows its cycles, and its colour its bound:", ...legend,
    ". One above the roof had its bytes fetched during other layers.")];
}

function scratchpadUse() {
  const samples = data.memory.filter((sample) => stats.layers[sample.layer]?.instructions > 0);
  if (samples.length === 0) return [aside(`The program has no samples. Its peak is ${bytes(stats.peak_scratchpad_bytes)}.`)];
  const capacity = Math.max(...data.scratchpad_bytes);
  const { picture, x, y } = plot(
    { low: 0, high: stats.cycles, ticks: linearTicks(0, stats.cycles), label: "cycle", format: brief },
    { low: 0, high: capacity, ticks: [0, 1, 2, 3, 4].map((i) => (i * capacity) / 4), label: "the fullest core", format: bytes });
  for (const sample of samples) {
    const layer = stats.layers[sample.layer];
    const top = y(Math.min(Math.max(sample.scratchpad_bytes, 0), capacity));
    picture.append(svg("rect", {
      x: x(layer.start), y: top, width: x(layer.finish) - x(layer.start), height: y(0) - top,
      fill: colourOf("matrix", 66), "shape-rendering": "crispEdges",
    }, svg("title", {}, `${layer.name}: ${bytes(sample.scratchpad_bytes)} on core ${sample.core}`)));
  }
  picture.append(svg("line", { class: "limit", x1: x(0), x2: x(stats.cycles), y1: y(capacity), y2: y(capacity) }));
  return [picture];
}

function tilePicture(layer) {
  const columns = layer.tile_columns;
  const rows = Math.ceil(layer.tile_cells.length / columns);
  const size = Math.min(24, 112 / Math.max(rows, columns));
  const gap = size > 5 ? 1 : 0;
  const canvas = html("canvas", { role: "img", "aria-label": `${rows} by ${columns} weight tiles` });
  const context = sizeCanvas(canvas, Math.ceil(columns * size), Math.ceil(rows * size));
  layer.tile_cells.forEach((cells, i) => {
    if (cells <= 0) return;
    context.fillStyle = colourOf("matrix", 88 - (50 * cells) / data.lanes ** 2);
    context.fillRect((i % columns) * size, Math.floor(i / columns) * size, size - gap, size - gap);
  });
  return canvas;
}
