"use strict";

// Text from the trace reaches the page only through textContent and append,
// and in the diagram's layers, which are already escaped.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const trace = { ...data.trace, steps: data.steps, layers: data.layers };
const lastStep = trace.steps.length - 1;
const TOP_LEVEL = -1;
const nameOf = (process) => trace.processes[process] ?? "top-level";
let current = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// stateAt replays the changes: thousands of steps take about a millisecond.
function stateAt(index) {
  const values = [], links = new Map();
  let before = [];
  for (let i = 0; i <= index; i++) {
    if (i === index) before = values.slice();
    Object.assign(values, trace.steps[i].changed);
    for (const link of trace.steps[i].mail) links.set(`${link.from} ${link.to}`, link);
  }
  const mail = [...links.values()].filter((link) => link.messages.length > 0);
  mail.sort((a, b) => a.from - b.from || a.to - b.to);
  const changed = (slot) => index > 0 && slot in trace.steps[index].changed;
  return { values, before, changed, mail, step: trace.steps[index], outages: trace.steps[index].outages ?? [] };
}

// Variables

const slotsOf = Map.groupBy(trace.variables.keys(), (slot) => trace.variables[slot].process);
// Processes with the same variables share a table, with a column each.
const kinds = Map.groupBy(slotsOf.keys(), (process) =>
  JSON.stringify([process === TOP_LEVEL, slotsOf.get(process).map((slot) => trace.variables[slot].name)]));

// difference strikes out what went from a variable, and stresses what came.
function difference(state, slot) {
  const pieces = state.step.marked?.[slot] ?? ["", state.before[slot], state.values[slot]];
  return pieces.map((text, i) => (i % 3 === 0 || text === "" ? text : element(i % 3 === 1 ? "del" : "ins", "", text)));
}

function showVariables(state) {
  const cell = (slot) => state.changed(slot)
    ? element("td", "changed", ...difference(state, slot))
    : element("td", "", state.values[slot]);
  const head = (process) => state.step.faulty.includes(process)
    ? element("th", "harm", `${nameOf(process)} (faulty)`)
    : element("th", "", process === TOP_LEVEL ? "global" : nameOf(process));
  byId("variables").replaceChildren(...[...kinds.values()].map((processes) => {
    const names = slotsOf.get(processes[0]).map((slot) => element("th", "", trace.variables[slot].name));
    let rows = [[element("th", ""), ...names], ...processes.map((p) => [head(p), ...slotsOf.get(p).map(cell)])];
    // The longer side runs down the page.
    if (names.length > processes.length) rows = rows[0].map((_, column) => rows.map((row) => row[column]));
    const [first, ...rest] = rows.map((row) => element("tr", "", ...row));
    return element("table", "", element("thead", "", first), element("tbody", "", ...rest));
  }));
}

function showMail(state) {
  byId("mail-heading").hidden = state.mail.length === 0;
  byId("mail").replaceChildren(...state.mail.map((link) => element("tr", "",
    element("th", "", `${nameOf(link.from)} → ${nameOf(link.to)}`),
    element("td", "", link.messages.join(", ")))));
}

// Topology

const NODE_LINES = 3, NODE_CHARACTERS = 20, NODE_WIDTH = 156;
const clip = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);
// A node shows the variables that change, if it has more than fit.
const changingNames = new Set(trace.steps.slice(1).flatMap((step) => Object.keys(step.changed).map((slot) => trace.variables[slot].name)));
const changing = (slot) => changingNames.has(trace.variables[slot].name);
const nodeSlots = trace.processes.map((_, process) => (slotsOf.get(process) ?? [])
  .toSorted((a, b) => changing(b) - changing(a)).slice(0, NODE_LINES));
const nodeHeight = 24 + 14 * nodeSlots.reduce((most, slots) => Math.max(most, slots.length), 0);
const radiusX = Math.max(190, trace.processes.length * 44), radiusY = Math.max(nodeHeight + 20, trace.processes.length * (nodeHeight + 20) / 4);
const centres = trace.processes.map((_, process, all) => {
  const angle = 2 * Math.PI * process / all.length - (all.length === 2 ? Math.PI : Math.PI / 2);
  return { x: radiusX * Math.cos(angle), y: radiusY * Math.sin(angle) };
});

// between returns the point a fraction of the way along the part of a link that no node covers.
function between(from, to, fraction) {
  const a = centres[from], dx = centres[to].x - a.x, dy = centres[to].y - a.y;
  const covered = Math.min((NODE_WIDTH / 2 + 2) / Math.abs(dx), (nodeHeight / 2 + 2) / Math.abs(dy), 0.5);
  const t = covered + fraction * (1 - 2 * covered);
  return { x: a.x + t * dx, y: a.y + t * dy, degrees: Math.atan2(dy, dx) * 180 / Math.PI };
}

function arrow(from, to, className) {
  const a = between(from, to, 0), b = between(from, to, 1);
  return shape("g", { class: className },
    shape("path", { d: `M${a.x} ${a.y}L${b.x} ${b.y}` }),
    shape("path", { class: "solid", d: "M0 0l-7 -3v6z", transform: `translate(${b.x} ${b.y}) rotate(${b.degrees})` }));
}

function node(process, state) {
  const { x, y } = centres[process], top = y - nodeHeight / 2;
  const marks = [state.step.movers.includes(process) ? "moved" : "", state.step.faulty.includes(process) ? "faulty harm" : ""];
  for (const { sides, isLink } of state.outages) {
    const side = sides.findIndex((processes) => processes.includes(process));
    if (!isLink && side >= 0) marks.push(`side-${side + 1}`);
  }
  return shape("g", { class: marks.join(" ") },
    shape("rect", { class: "node", x: x - NODE_WIDTH / 2, y: top, width: NODE_WIDTH, height: nodeHeight, rx: 8 }),
    shape("text", { class: "strong middle", x, y: top + 16 }, clip(nameOf(process), NODE_CHARACTERS)),
    ...nodeSlots[process].map((slot, line) => shape("text",
      { class: state.changed(slot) ? "middle change strong" : "middle", x, y: top + 30 + 14 * line },
      clip(`${trace.variables[slot].name} = ${state.values[slot]}`, NODE_CHARACTERS))));
}

function mailLabel({ from, to, messages }) {
  const own = from === to || from === TOP_LEVEL;
  const at = own ? { x: centres[to].x, y: centres[to].y - nodeHeight / 2 - 8 } : between(from, to, 0.6);
  // Opposite directions of a link keep to different sides.
  const side = own ? 0 : from < to ? -7 : 7;
  const more = messages.length > 1 ? ` +${messages.length - 1}` : "";
  return shape("text", { class: "halo middle send", x: at.x, y: at.y + 4 + side }, clip(messages[0], NODE_CHARACTERS) + more);
}

// partedLinks draws a broken line for each failed link, and each link across a partition.
function partedLinks({ sides: [a, b], isLink }) {
  const [left, right] = [new Set(a), new Set(b)];
  const crosses = ([from, to]) => (left.has(from) && right.has(to)) || (right.has(from) && left.has(to));
  return (isLink ? [[a[0], b[0]]] : trace.links).filter(crosses).map(([from, to]) => {
    const [start, end] = [0, 1].map((fraction) => between(Math.min(from, to), Math.max(from, to), fraction));
    return shape("path", { class: "harm thick dashed", d: `M${start.x} ${start.y}L${end.x} ${end.y}` });
  });
}

const wires = shape("g", {}), overlay = shape("g", {});

function setUpTopology() {
  byId("network").hidden = centres.length < 2;
  if (centres.length < 2) return;
  for (const [from, to] of trace.links) if (from !== to) wires.append(arrow(from, to, "rule"));
  const ys = centres.map((centre) => centre.y);
  const top = Math.min(...ys) - nodeHeight / 2 - 18, height = Math.max(...ys) + nodeHeight / 2 + 6 - top;
  const half = radiusX + NODE_WIDTH / 2 + 8;
  byId("topology").setAttribute("viewBox", `${-half} ${top} ${2 * half} ${height}`);
  byId("topology").setAttribute("width", 2 * half);
  byId("topology").append(wires, overlay);
}

function showTopology(state) {
  if (centres.length < 2) return;
  const mail = state.mail.filter((link) => link.to !== TOP_LEVEL);
  byId("outages").replaceChildren(...state.outages.map(({ text }) => element("div", "", text)));
  overlay.replaceChildren(
    ...state.outages.flatMap(partedLinks),
    ...mail.filter(({ from, to }) => from !== to && from !== TOP_LEVEL).map(({ from, to }) => arrow(from, to, "send")),
    ...centres.map((_, process) => node(process, state)),
    ...mail.map(mailLabel));
}

// Spec

let shownSource;

function showSource(step) {
  const blamed = current === lastStep ? trace.blamed : [];
  const places = [...step.at, ...blamed].filter((at) => at.line > 0);
  const source = trace.sources.find((s) => s.name === places[0]?.file) ?? shownSource ?? trace.sources[0];
  const pane = byId("source");
  byId("spec").hidden = !source;
  if (!source) return;
  if (source !== shownSource) {
    shownSource = source;
    byId("file").textContent = source.name;
    pane.replaceChildren();
    source.text.split("\n").forEach((text, i) => {
      pane.appendChild(element("div", "", text)).dataset.line = i + 1;
    });
  }
  for (const line of pane.querySelectorAll(".current, .blamed")) line.className = "";
  const lineAt = (at) => (at.file === source.name ? pane.children[at.line - 1] : undefined);
  for (const at of step.at) lineAt(at)?.classList.add("current");
  for (const at of blamed) lineAt(at)?.classList.add("blamed");
  const focus = places.length > 0 && lineAt(places[0]);
  if (focus) pane.scrollTop = focus.offsetTop - pane.clientHeight / 4;
}

// Diagram

const groups = trace.layers.map(() => byId("layers").appendChild(shape("g", {})));

function showNearLayers() {
  const { scrollTop, clientHeight } = byId("diagram");
  trace.layers.forEach((layer, i) => {
    const near = layer.bottom > scrollTop - clientHeight && layer.top < scrollTop + 2 * clientHeight;
    if (near !== groups[i].hasChildNodes()) groups[i].innerHTML = near ? layer.markup : "";
  });
}

function showCursor(step) {
  const cursor = byId("cursor");
  cursor.style.height = `${step.bottom - step.top}px`;
  cursor.style.transform = `translateY(${step.top}px)`;
  cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  showNearLayers();
}

// Stepping

const showComparison = setUpComparison(trace.abstract, go);

function go(index) {
  current = Math.max(0, Math.min(lastStep, index));
  const state = stateAt(current);
  byId("slider").value = current;
  byId("position").textContent = `${trace.omitted + current} / ${trace.omitted + lastStep}`;
  byId("summary").textContent = state.step.summary;
  byId("first").disabled = byId("back").disabled = current === 0;
  byId("last").disabled = current === lastStep;
  byId("next").disabled = current === lastStep && trace.loop === null;
  showVariables(state);
  showMail(state);
  showTopology(state);
  showComparison(current);
  showSource(state.step);
  showCursor(state.step);
}

const commands = {
  first: () => go(0),
  back: () => go(current - 1),
  next: () => go(current === lastStep && trace.loop !== null ? trace.loop + 1 : current + 1),
  last: () => go(lastStep),
};
const keys = new Map([
  ["Home", commands.first], ["End", commands.last],
  ["ArrowLeft", commands.back], ["ArrowUp", commands.back], ["k", commands.back],
  ["ArrowRight", commands.next], ["ArrowDown", commands.next], ["j", commands.next],
  ["PageUp", () => go(current - 10)], ["PageDown", () => go(current + 10)],
]);
const goToLinkedStep = () => go(Number.parseInt(location.hash.slice(1), 10) || 0);

for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
document.addEventListener("keydown", (event) => {
  if (!keys.has(event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys.get(event.key)();
});
byId("slider").max = lastStep;
byId("slider").addEventListener("input", (event) => go(event.target.valueAsNumber));
byId("run").addEventListener("click", (event) => {
  const y = event.clientY - byId("run").getBoundingClientRect().top;
  go(trace.steps.findLastIndex((step) => step.top <= y));
});
byId("diagram").addEventListener("scroll", showNearLayers);
window.addEventListener("resize", showNearLayers);
window.addEventListener("hashchange", goToLinkedStep);

setUpTopology();
goToLinkedStep();
