// Joins the parts of the viewer, and opens it at the step that the address names.

import { Address } from "./address.js";
import { Caption } from "./caption.js";
import { Comparison } from "./comparison.js";
import { Controls } from "./controls.js";
import { readData } from "./data.js";
import { Diagram } from "./diagram.js";
import { byId } from "./dom.js";
import { Layout } from "./layout.js";
import { Playback } from "./run.js";
import { Spec } from "./spec.js";
import { Tabs } from "./tabs.js";
import { Topology } from "./topology.js";
import { Variables } from "./variables.js";

/** @typedef {{show: (state: import("./run.js").State) => void}} View */

const data = readData();
const playback = new Playback(data);
const address = new Address(data.run.omitted, go);
const controls = new Controls(playback, data.run.omitted, go);
const caption = new Caption(data.steps);
const diagram = new Diagram(data, (step) => controls.pick(step));
const spec = new Spec(data.run, playback.last);

/** @type {Map<string, View>} the panes that have anything to show, by their ids */
const views = new Map();
views.set("diagram", diagram).set("state", new Variables(data.run));
if (data.run.processes.length > 1) views.set("network", new Topology(data.run, playback));
if (data.run.sources.length > 0) views.set("spec", spec);
if (byId("comparison").hasChildNodes()) {
  views.set("comparison", new Comparison(data.run.abstract, (step) => controls.pick(step)));
}

const tabs = new Tabs([...views.keys()], () => show(controls.point));
const layout = new Layout(data.drawings, diagram, caption, tabs);

/** @param {import("./run.js").Point} point which the run need not have */
function go(point) {
  show(point);
  address.write(controls.point);
}

/** @param {import("./run.js").Point} point which the run need not have */
function show({ step, lap }) {
  const state = playback.stateAt(playback.point(step, lap));
  controls.show(state.point);
  caption.show(state);
  for (const [pane, view] of views) if (!byId(pane).hidden) view.show(state);
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement && target.matches(".place"))) return;
  const place = { source: Number(target.dataset.source), line: Number(target.dataset.line) };
  if (byId("spec").hidden) tabs.pick("spec");
  spec.showLine(place);
});
window.addEventListener("resize", () => {
  layout.arrange();
  show(controls.point);
});

layout.arrange();
show(address.read());
