// Times the first check after the page has loaded, for the suite playground of bench.
// The arguments are the folder of the site, and a file with a CheckJob.
// The output is the check's JSON report, with the seconds that the page waited.

import { readFile } from "node:fs/promises";

const [site, file] = process.argv.slice(2);
process.env.MC_SITE = site;
const { openEngine } = await import("./harness.js");
const job = JSON.parse(await readFile(file, "utf8"));
const { page, close } = await openEngine();
try {
  // Nobody presses Check at once, and a browser that has just started keeps the processors busy.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const timed = await page.evaluate(async (job) => {
    const began = performance.now();
    const { json, conclusion } = await window.engine.check(job);
    if (!json) throw new Error(conclusion.text);
    return `{"seconds": ${(performance.now() - began) / 1000}, "report": ${json}}`;
  }, job);
  console.log(timed);
} finally {
  await close();
}
