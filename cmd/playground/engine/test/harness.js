// Runs the client and the built site's workers in a browser, without the playground's page.

import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { chromium, firefox } from "../../test/browsers.js";
import { siteFolder, startHost } from "../../test/host.js";

export const root = join(import.meta.dirname, "../../../..");
export const run = promisify(execFile);

/** Opens a page whose global `engine` is a loaded Engine. The browser is Chromium, unless MC_BROWSER is "firefox". */
export async function openEngine() {
  const host = await startHost();
  const assets = (await readdir(siteFolder)).find((name) => name.startsWith("mc-playground-"));
  const entryPoints = [join(import.meta.dirname, "../client.ts")];
  const client = await build({ entryPoints, bundle: true, globalName: "window.client", write: false });

  const browser = await (process.env.MC_BROWSER === "firefox" ? firefox() : chromium());
  const close = () => browser.close().finally(host.close);
  try {
    const page = await browser.newPage();
    await page.goto(`${host.url}${assets}/style.css`); // any file of the site gives the page its origin
    await page.evaluate(client.outputFiles[0].text);
    await page.evaluate(async () => {
      window.engine = await window.client.Engine.load({ wasm: "mc.wasm.bin", worker: "worker.js" });
      await window.engine.catalogue();
    });
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
