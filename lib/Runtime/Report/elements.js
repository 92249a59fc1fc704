// Formats and small building blocks. Text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const stats = data.stats;

const count = (value) => Math.round(value).toLocaleString("en-US");
const percent = (value) => `${(100 * value).toFixed(1)}%`;
const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en-US", { maximumFractionDigits: 6 });
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function scaled(value, step, units) {
  let unit = 0;
  for (; value >= step && unit + 1 < units.length; ++unit) value /= step;
  return `${digits(value)}${units[unit]}`;
}
const bytes = (value) => scaled(value, 1024, [" B", " KiB", " MiB", " GiB"]);
const energy = (picojoules) => scaled(picojoules, 1000, [" pJ", " nJ", " µJ", " mJ", " J"]);
const seconds = (value) => scaled(value * 1e9, 1000, [" ns", " µs", " ms", " s"]);
const brief = (value) => scaled(value, 1000, ["", "k", "M", "G"]);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const aside = (text) => html("p", { class: "aside" }, text);
const show = (id, ...children) => document.getElementById(id).replaceChildren(...children);

// Each row is [label, value, whether to mark it].
function bars(rows, format) {
  const most = Math.max(1, ...rows.map(([, value]) => value));
  return html("div", { class: "bars" }, ...rows.flatMap(([label, value, marked]) => [
    html("span", {}, label),
    html("div", { class: marked ? "bar marked" : "bar", style: `width: ${(100 * value) / most}%` }),
    html("span", { class: "number" }, format(value)),
  ]));
}

// Each column is [heading, the value of a row, the format of a number]. Text has no format.
function sortableTable(rows, columns) {
  const body = html("tbody", {});
  const cell = (value, format) =>
    format ? html("td", { class: "number" }, format(value)) : html("td", { title: value }, value);
  const draw = (sorted) => body.replaceChildren(...sorted.map((row) =>
    html("tr", {}, ...columns.map(([, valueOf, format]) => cell(valueOf(row), format)))));

  const headings = columns.map(([title, valueOf, format]) => {
    const heading = html("th", format ? { class: "number" } : {}, html("button", {}, title));
    const compare = format ? (a, b) => a - b : (a, b) => a.localeCompare(b, "en", { numeric: true });
    heading.addEventListener("click", () => {
      const before = heading.getAttribute("aria-sort");
      const descending = before ? before === "ascending" : Boolean(format);
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      draw([...rows].sort((a, b) => (descending ? -1 : 1) * compare(valueOf(a), valueOf(b))));
    });
    return heading;
  });
  draw(rows);
  return html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body);
}

function showTooltip(event, text) {
  const tooltip = document.getElementById("tooltip");
  tooltip.hidden = !text;
  tooltip.textContent = text;
  tooltip.style.left = `${Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 24)}px`;
  tooltip.style.top = `${event.clientY + 14}px`;
}

// A canvas's context, sharp on any screen and measured in CSS pixels.
function sizeCanvas(canvas, width, height) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
