// Fills in each section of the page.

function showCards() {
  const card = (label, value, detail) =>
    html("div", { class: "card" }, aside(label), html("strong", {}, value), aside(detail));
  const floor = stats.floor_cycles ? `${(stats.cycles / stats.floor_cycles).toFixed(2)}× the floor` : "";
  show("cards",
    card("Cycles", count(stats.cycles), floor),
    ...(stats.host_cycles ? [card("Host cycles", count(stats.host_cycles), `${percent(stats.host_mac_share)} of the multiply-adds`)] : []),
    card("Latency", seconds(stats.latency_seconds), `up to ${digits(stats.frames_per_second)} frames/s`),
    card("Utilisation", percent(stats.utilisation), `${brief(stats.useful_macs)} multiply-adds`),
    card("Energy (estimate)", energy(stats.energy_pj), `on ${digits(stats.area_mm2)} mm²`),
    card("Peak scratchpad", bytes(stats.peak_scratchpad_bytes), `and ${bytes(stats.peak_dram_bytes)} of DRAM`),
    card("DRAM traffic", bytes(stats.dram_bytes), `and ${bytes(stats.link_bytes)} on links`));
}

function showContext() {
  const barriers = stats.barrier_floor_cycles - stats.floor_cycles;
  const gap = barriers <= 0 ? "" : "Nothing overlaps across a pool over a whole map, which makes " +
    `${count(barriers)} cycles more unavoidable: ${percent(barriers / (stats.cycles - stats.floor_cycles))} of the gap. `;
  const cycles = [["Floor", stats.floor_cycles], ["With barriers", barriers > 0 && stats.barrier_floor_cycles],
    ["This program", stats.cycles, true], ["At -O0", stats.baseline_cycles], ["The host", stats.host_cycles]];
  show("comparison", bars(cycles.filter(([, value]) => value), count));
  show("host", "The floor is the busiest resource's time if nothing ever waits. " + gap + "The latency includes the " +
    `${plural(stats.host_ops, "op")} that the host runs, but not the ${bytes(stats.host_bytes)} that it rearranges.`);
  const parts = { arithmetic: "Arithmetic", on_chip: "On-chip memory", dram: "DRAM", links: "Links", leakage: "Static" };
  show("energy", bars(Object.entries(parts).map(([key, label]) => [label, stats.energy[key]]), energy));
}

function listNames(names) {
  const more = names.length > 4 ? ` and ${names.length - 4} more` : "";
  return names.slice(0, 4).join(", ") + more;
}

function showAdvice() {
  const items = data.advice.map(({ text, cycles, layers }) => html("li", {}, text,
    aside(`About ${count(cycles)} cycles (${percent(cycles / allCycles)}) in ${listNames(layers)}.`)));
  show("advice", ...(items.length ? items : [html("li", {}, "No single cause wastes 1% of the run.")]));
}

function showLayers() {
  const field = (name) => (row) => row[name];
  show("layers", sortableTable(stats.layers.map((layer, index) => ({ ...layer, index })), [
    ["#", field("index"), count],
    ["Layer", field("name")],
    ["Kind", field("kind")],
    ["Type", field("type")],
    ["Cycles", field("cycles"), count],
    ...(stats.host_cycles ? [["Host cycles", field("host_cycles"), count]] : []),
    ["Overlap", field("overlap_cycles"), count],
    ["Floor", field("floor_cycles"), count],
    ["Utilisation", field("utilisation"), percent],
    ["Bound", field("bound")],
    ["DRAM", field("dram_bytes"), bytes],
    ["Energy", field("energy_pj"), energy],
    ...(stats.cores.length > 1 ? [["Links", field("link_bytes"), bytes], ["Split", field("split")]] : []),
  ]));
}

function describeTiles(layer) {
  const used = layer.tile_cells.filter((cells) => cells > 0);
  const full = used.reduce((sum, cells) => sum + cells, 0) / (Math.max(used.length, 1) * data.lanes ** 2);
  const groups = layer.groups > 1 ? `${layer.groups} groups. ` : "";
  return `${groups}Runs ${count(used.length)} of ${plural(layer.tile_cells.length, "tile")}, ${percent(full)} full.`;
}

function showDecisions() {
  const entries = new Map();
  const entryOf = (name) => entries.get(name) ?? entries.set(name, { texts: new Set() }).get(name);
  const noted = new Set(data.notes.map((note) => note.layer));
  for (const layer of data.layers) {
    const hasTiles = layer.tile_columns > 0 && layer.tile_cells.length > 0;
    if (hasTiles && (layer.groups > 1 || layer.kind === "shift" || noted.has(layer.name))) entryOf(layer.name).tiled ??= layer;
  }
  for (const note of data.notes) entryOf(note.layer).texts.add(note.text);
  const cards = [...entries].map(([name, { tiled, texts }]) => html("div", { class: "card decision" },
    ...(tiled ? [tilePicture(tiled)] : []),
    html("div", {}, html("b", {}, name), ...[...(tiled ? [describeTiles(tiled)] : []), ...texts].map(aside))));
  show("decisions", ...(cards.length ? cards : [aside("The program has none.")]));
}

function showMachine() {
  const share = (cycles) => percent(cycles / Math.max(stats.cycles, 1));
  show("devices", sortableTable(stats.devices, [
    ["Device", (device) => device.device, count],
    ["Power", (device) => (device.on ? "on" : "off")],
    ["Peak scratchpad", (device) => device.peak_scratchpad_bytes, bytes],
    ["Peak DRAM", (device) => device.peak_dram_bytes, bytes],
    ["DRAM busy", (device) => device.dram_busy, share],
    ["Port out busy", (device) => device.port_out_busy, share],
    ["Port in busy", (device) => device.port_in_busy, share],
  ]));
  if (stats.links.length > 0) {
    show("links", sortableTable(stats.links, [
      ["Link", (link) => `core ${link.from} to core ${link.to}`],
      ["Traffic", (link) => link.bytes, bytes],
      ["Busy", (link) => link.busy, share],
    ]));
  }
  show("target", data.target_file);
}

document.title = `accel report: ${plural(data.layers.length, "layer")} on ${stats.target}`;
show("title", document.title);
showCards();
showContext();
showAdvice();
new Timeline(document.getElementById("timeline"));
show("roofline", ...roofline());
show("scratchpad", ...scratchpadUse());
showLayers();
showDecisions();
showMachine();
