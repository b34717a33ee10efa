// @ts-check
"use strict";

/**
 * A value that a variable of the abstract system takes, already spelled.
 * @typedef {{step: number, name: string, value: string}} AbstractChange
 */

/**
 * Ties the comparison with an abstract system or an object to the run: a click on a part of it goes to its step.
 * @param {AbstractChange[]} changes in the order of their steps
 * @param {(step: number) => void} go
 * @returns {(step: number) => void} a function that shows the comparison as of a step
 */
function setUpComparison(changes, go) {
  const parts = [...document.querySelectorAll("#comparison [data-step]")];
  /** @param {Element} part */
  const stepOf = (part) => Number(part.getAttribute("data-step"));
  for (const part of parts) part.addEventListener("click", () => go(stepOf(part)));

  return (step) => {
    for (const part of parts) part.classList.toggle("current", stepOf(part) === step);
    const rows = abstractState(changes, step).map((variable) => variableRow(variable, step));
    document.getElementById("abstract")?.replaceChildren(...rows);
  };
}

/**
 * Returns the latest change to each variable, up to a step.
 * @param {AbstractChange[]} changes
 * @param {number} step
 */
function abstractState(changes, step) {
  /** @type {Map<string, AbstractChange>} */
  const latest = new Map();
  for (const change of changes) {
    if (change.step <= step && latest.get(change.name)?.value !== change.value) latest.set(change.name, change);
  }
  return [...latest.values()];
}

/**
 * @param {AbstractChange} variable
 * @param {number} step
 */
function variableRow(variable, step) {
  const row = document.createElement("tr");
  row.appendChild(document.createElement("th")).textContent = variable.name;
  const cell = row.insertCell();
  cell.textContent = variable.value;
  cell.classList.toggle("changed", step > 0 && variable.step === step);
  return row;
}
