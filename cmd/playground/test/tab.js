// What a user does in one tab of the playground.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

/** Retries an assertion until it passes, or for half a minute. */
export async function eventually(assertion) {
  for (const deadline = Date.now() + 30_000; ; await sleep(30)) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Writes a link's fragment as docs/playground.md describes it. */
export function fragment(text, settings = {}, path = "spec.mc") {
  const all = { params: {}, assumptions: {}, test: "", keepGoing: false, witnesses: false, ...settings };
  return `#v1=${gzipSync(JSON.stringify({ path, text, settings: all })).toString("base64url")}`;
}

export class Tab {
  /** Uncaught errors, and what the Content-Security-Policy refused. */
  errors = [];

  /** Opens a tab in a browser, or in one of its profiles. `prepare` may set the page up first. */
  static async open(browser, url, prepare = () => {}) {
    const tab = new Tab();
    tab.page = await browser.newPage();
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && tab.errors.push(line.text()));
    await prepare(tab.page);
    await tab.page.goto(url);
    await tab.page.waitForSelector(".cm-content");
    return tab;
  }

  texts(selector) {
    return this.page.$$eval(selector, (found) => found.filter((e) => e.checkVisibility()).map((e) => e.textContent));
  }

  /** Waits until the visible elements that a selector finds have some text. */
  sees(selector, pattern) {
    return eventually(async () => assert.match((await this.texts(selector)).join("\n"), pattern));
  }

  /** Clicks the first visible element that a selector finds, and that has some text. */
  click(selector, text = "") {
    return eventually(async () => {
      const found = await this.page.evaluateHandle((selector, text) => {
        const all = [...document.querySelectorAll(selector)];
        return all.find((e) => e.checkVisibility() && e.textContent.includes(text));
      }, selector, text);
      assert.ok(found.asElement(), `no ${selector} has the text "${text}"`);
      await found.click();
    });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.down(key);
    for (const key of keys.reverse()) await this.page.keyboard.up(key);
  }

  /** Returns the lines that the editor has drawn, which for a short spec are all. */
  async spec() {
    return (await this.texts("#editor .cm-line")).join("\n");
  }

  /** Puts the cursor just after the first place in the editor that has some text. */
  async cursorAfter(text) {
    const spec = await this.spec();
    assert.ok(spec.includes(text), `the spec lacks "${text}"`);
    const lines = spec.slice(0, spec.indexOf(text) + text.length).split("\n");
    await this.page.focus("#editor .cm-content");
    await this.page.evaluate((line, column) => {
      const drawn = document.querySelectorAll("#editor .cm-line")[line];
      const nodes = document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode() && column > nodes.currentNode.length) column -= nodes.currentNode.length;
      getSelection().collapse(nodes.currentNode, column);
      document.dispatchEvent(new Event("selectionchange")); // the browser's own event may come after the next key
    }, lines.length - 1, lines.at(-1).length);
  }

  async typeAfter(place, text) {
    await this.cursorAfter(place);
    await this.page.keyboard.type(text);
  }

  async fill(selector, text) {
    await this.page.waitForSelector(selector, { visible: true });
    await this.page.focus(selector);
    await this.press("Control", "a");
    await this.page.keyboard.type(text);
  }

  /** Follows a link in this tab. */
  async follow(hash) {
    await this.page.evaluate((hash) => void (location.hash = hash), hash);
    await eventually(async () => assert.equal(await this.page.evaluate(() => location.hash), ""));
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector(".cm-content");
  }

  async pick(name) {
    await this.click("#open");
    await this.page.type("#search", name);
    await this.click(".choice b", name);
    await this.sees("#file-name", new RegExp(name));
  }

  async check(conclusion) {
    await this.click("#check");
    await this.sees("#conclusion", conclusion);
  }

  /** Returns the verdict of each property, by its name. */
  async verdicts() {
    const rows = await this.page.$$eval("#report tbody tr", (found) => {
      return found.map((row) => [...row.cells].map((cell) => cell.textContent));
    });
    return Object.fromEntries(rows.map(([, name, verdict]) => [name, verdict]));
  }

  /** Returns the trace viewer's frame in a box, once its position reads as given. */
  viewerAt(box, position) {
    return eventually(async () => {
      const frame = await (await this.page.$(`${box} iframe`)).contentFrame();
      assert.equal(await frame.$eval("#position", (e) => e.textContent), position);
      return frame;
    });
  }
}
