// Tells a click from the selecting of text.

/** How long a click on text waits for a second one, which would select a word, in milliseconds. */
const DOUBLE_CLICK = 300;

/**
 * Goes to the step that is clicked in an area, unless the click selects text.
 * @param {HTMLElement} area
 * @param {(event: MouseEvent) => number | undefined} stepAt
 * @param {(step: number) => void} pick
 */
export function onStepClick(area, stepAt, pick) {
  let waiting = 0;
  area.addEventListener("mousedown", () => clearTimeout(waiting));
  area.addEventListener("click", (event) => {
    const step = stepAt(event);
    if (step === undefined) return;
    const pickUnlessSelecting = () => {
      const selection = getSelection();
      if (!selection || selection.isCollapsed || !selection.containsNode(area, true)) pick(step);
    };
    const onText = event.target instanceof Element && event.target.matches("text, td");
    if (onText) waiting = window.setTimeout(pickUnlessSelecting, DOUBLE_CLICK);
    else pickUnlessSelecting();
  });
}
