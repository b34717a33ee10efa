// What the viewer's tests ask the browser. It judges by what is drawn where, and knows nothing of the layouts.

const all = (selector) => [...document.querySelectorAll(selector)];
const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
const squeezed = (text) => text.replace(/\s/g, "");

// The boxes of an element's lines of text, or of its shape.
function boxes(element) {
  if (element instanceof SVGElement) return [element.getBoundingClientRect()];
  const found = [], texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      found.push(...range.getClientRects());
    }
  }
  return found;
}

// Whether all of an element is drawn: within the window and its pane, and not under the diagram's fixed headings.
function inView(element) {
  if (!element?.checkVisibility()) return false;
  const pane = element.closest(".pane"), outer = pane.getBoundingClientRect();
  const view = {
    left: Math.max(0, outer.left), right: Math.min(innerWidth, outer.left + pane.clientLeft + pane.clientWidth),
    top: Math.max(0, outer.top), bottom: Math.min(innerHeight, outer.top + pane.clientTop + pane.clientHeight),
  };
  const corner = document.getElementById("corner").getBoundingClientRect();
  if (element.closest("#run, #lanes")) view.left = corner.right;
  if (element.closest("#run, #numbers")) view.top = corner.bottom;
  return boxes(element).every((box) =>
    box.left >= view.left - 1 && box.right <= view.right + 1 &&
    box.top >= view.top - 1 && box.bottom <= view.bottom + 1);
}

// What is wrong with the view of the current step, given its mover and some words that its caption must have.
function faultsOfStep(step, { mover, words }) {
  const row = `#layers [data-step="${step}"]`;
  const captions = [all("#caption"), all(`${row} text:not(.halo)`)];
  const caption = captions.find((parts) => parts.length > 0 && parts.every(inView)) ?? [];
  const text = squeezed(caption.map((part) => part.textContent).join(""));
  const faults = words.filter((word) => !text.includes(squeezed(word))).map((word) => `${word} is out of view`);
  if (!inView(all("#numbers .current")[0])) faults.push("the number is out of view");
  if (mover) {
    const dots = all(`${row} :is(circle, path)`).filter(inView);
    const lane = all("#heads text").find((name) => name.textContent === mover);
    const middle = (element) => (boxes(element)[0].left + boxes(element)[0].right) / 2;
    if (!inView(lane)) faults.push(`the lane of ${mover} is out of view`);
    if (!dots.some((dot) => Math.abs(middle(dot) - middle(lane)) < 2)) faults.push("the move is out of view");
  }
  const changed = all("#variables .changed");
  if (changed[0]?.checkVisibility() && !changed.some(inView)) faults.push("no changed variable is in view");
  return faults;
}

// Goes through a run by its Next button, and lists all that is wrong on the way.
function faultsOfRun(steps) {
  const places = () => JSON.stringify(all("nav, .pane:not(.spoken)").map((pane) => pane.getBoundingClientRect()));
  document.getElementById("first").click();
  const atStart = places();
  return steps.flatMap((expected, step) => {
    const faults = faultsOfStep(step, expected);
    if (places() !== atStart || scrollX !== 0 || scrollY !== 0) faults.push("the page has jumped");
    if (!all("#explanation .decides").every(inView)) faults.push("the false condition is out of view");
    document.getElementById("next").click();
    return faults.map((fault) => `step ${step}: ${fault}`);
  });
}

// The pairs of elements that overprint each other.
function overprinted(selector) {
  const found = all(selector).map((element) => element.getBoundingClientRect());
  return found.flatMap((a, i) =>
    found.slice(0, i).filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
}

async function until(condition) {
  const deadline = Date.now() + 20000;
  for (let running = 0; running < 2; running = condition() ? running + 1 : 0) {
    if (Date.now() > deadline) return false;
    await frame();
  }
  return true;
}

Object.assign(globalThis, { all, inView, faultsOfRun, overprinted, until });
