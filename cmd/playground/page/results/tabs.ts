// The tabs of the results, with the keys that a list of tabs is expected to have.
import { byId } from "../dom";

const names = ["verdicts", "stepping"] as const;
type Name = (typeof names)[number];

function tab(name: Name): HTMLButtonElement {
  return byId(`${name}-tab`, HTMLButtonElement);
}

export function selectTab(selected: Name): void {
  for (const name of names) {
    tab(name).setAttribute("aria-selected", String(name === selected));
    tab(name).tabIndex = name === selected ? 0 : -1;
    byId(name, HTMLElement).hidden = name !== selected;
  }
}

/** Makes the tabs work, and calls back when the user picks one. */
export function listenToTabs(onPick: (name: Name) => void): void {
  names.forEach((name, i) => {
    tab(name).onclick = () => {
      selectTab(name);
      onPick(name);
    };
    tab(name).onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const other = tab(names[1 - i]);
      other.focus();
      other.click();
    };
  });
}
