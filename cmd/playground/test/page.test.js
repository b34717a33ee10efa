// The page's features one by one, in Chromium. Loading mc takes a while, so most tests share one tab.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import axe from "axe-core";
import { chromium } from "./browsers.js";
import { siteFolder, startHost } from "./host.js";
import { counter, endless } from "./specs.js";
import { eventually, fragment, Tab } from "./tab.js";

let host, browser, tab, folder;
before(async () => {
  host = await startHost();
  browser = await chromium();
  tab = await Tab.open(browser, host.url);
  folder = await mkdtemp(path.join(tmpdir(), "mc-playground-test"));
  const control = await browser.target().createCDPSession();
  await control.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: folder });
});
afterEach(() => assert.deepEqual(tab.errors.splice(0), []));
after(async () => {
  host?.close();
  await browser?.close();
  if (folder) await rm(folder, { recursive: true });
});

const specIs = (text, where = tab) => eventually(async () => assert.equal(await where.spec(), text));

async function hoverAfter(text) {
  await tab.cursorAfter(text);
  const { x, y } = await tab.page.evaluate(() => getSelection().getRangeAt(0).getBoundingClientRect().toJSON());
  await eventually(async () => {
    await tab.page.mouse.move(x - 30, y + 100);
    await tab.page.mouse.move(x - 4, y + 6);
    await tab.page.waitForSelector(".cm-lsp-hover-tooltip", { timeout: 2000 });
  });
}

/** Runs a test in a profile of its own, on a host that lacks mc itself. The page is then quick to load. */
async function withoutMc(test) {
  const bare = await startHost();
  bare.missing = ".wasm.bin";
  const profile = await browser.createBrowserContext();
  try {
    await test((prepare) => Tab.open(profile, bare.url, prepare));
  } finally {
    bare.close();
    await profile.close();
    await tab.page.bringToFront();
  }
}

describe("the editor", () => {
  it("colours words by their place", async () => {
    await tab.follow(fragment("var iné = 1 // if\ncost c when true: max(steps) == 1\n"));
    assert.deepEqual(await tab.texts("#editor .token-keyword"), ["var", "cost", "when"]);
    assert.deepEqual(await tab.texts("#editor .token-comment"), ["// if"]);
  });

  it("marks an error as it is typed, and applies its quick fix", async () => {
    await tab.follow(fragment(counter));
    await tab.typeAfter("small: total", "l");
    await tab.sees(".cm-lintRange-error", /^totall$/);
    await tab.click("#problems", "1 problem");
    await tab.click(".cm-diagnosticAction");
    await specIs(counter);
    await tab.sees("#problems", /^$/);
  });

  it("explains, completes, finds and renames a name", async () => {
    await tab.follow(fragment(counter));
    await hoverAfter("small: total");
    await tab.sees(".cm-lsp-hover-tooltip", /How far it has got/);

    await tab.typeAfter("total <= 3", " + LIM");
    await tab.click(".cm-completionLabel", "LIMIT");
    await tab.sees("#editor .cm-line", /<= 3 \+ LIMIT$/m);

    await tab.press("F12");
    await tab.sees("#editor .cm-activeLine", /^param LIMIT/);

    await tab.press("F2");
    await tab.fill(".cm-lsp-rename-panel input", "TOP\n");
    await specIs(counter.replace("<= 3", "<= 3 + LIMIT").replaceAll("LIMIT", "TOP"));
    await tab.page.waitForSelector("#params-TOP");
  });

  it("ends a line wherever mc does, in a link and in pasted text", async () => {
    const hiding = "// a\u0085var a = 1 // b\u2028var b = 1 // c\u2029var c = 1 // é😀\r";
    const shown = "// a\nvar a = 1 // b\nvar b = 1 // c\nvar c = 1 // é😀\n";
    await tab.follow(fragment(hiding));
    await specIs(shown);
    await tab.page.$eval("#editor .cm-content", (content, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      content.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, hiding);
    await specIs(shown + shown);
    await tab.page.focus("#editor .cm-content");
    await tab.press("Control", "z");
    await specIs(shown);
  });

  it("formats", async () => {
    await tab.follow(fragment(counter.replace("total <= 3", "total<=   3")));
    await tab.click("#format");
    await specIs(counter);
  });

  it("shows a definition in an imported file", async () => {
    await tab.follow(fragment('import "election/chang-roberts.mc"\ninvariant mine: must_start\n'));
    await tab.cursorAfter("must_st");
    await tab.press("F12");
    await tab.sees("#import .cm-activeLine", /^def must_start/);
    await tab.click("#import button");
  });
});

describe("verdicts", () => {
  it("follow a spec of the catalogue, its parameters and its assumptions", async () => {
    await tab.pick("lelann");
    await tab.fill("#params-N", "2..3");
    await tab.check(/^holds/);
    assert.deepEqual(await tab.texts("#report tbody td:first-child"), ["2", "3"]);
    await tab.click("#settings summary");
    await tab.fill("#assumptions-network", "lossy");
    await tab.check(/^violated/);
    await tab.click("#params button", "Reset");
    assert.deepEqual(await tab.page.$$eval("#settings .field input", (all) => all.filter((e) => e.value).length), 0);
  });

  it("come with a run for each violation, if the check keeps going", async () => {
    await tab.follow(fragment(`${counter}invariant tiny: total <= 1\n`, { params: { LIMIT: "5" }, keepGoing: true }));
    await tab.check(/^violated/);
    const titles = await tab.page.$$eval("#finding option", (options) => options.map((option) => option.value));
    for (const [property, steps] of [["tiny", 2], ["small", 4]]) {
      await tab.page.select("#finding select", titles.find((title) => title.includes(property)));
      await tab.viewerAt("#finding", `0 / ${steps}`);
    }
  });

  it("go as soon as anything changes", async () => {
    const changes = [
      () => tab.typeAfter("total <= 3", " "),
      () => tab.fill("#params-LIMIT", "2"),
      () => tab.page.select("#assumptions-fairness", "none"),
      () => tab.click("#keepGoing"),
      () => tab.click("#params button", "Reset"),
      () => tab.follow(fragment(endless)),
    ];
    await tab.follow(fragment(counter));
    await tab.page.$eval("#settings details", (details) => (details.open = true));
    for (const change of changes) {
      await tab.check(/^holds/);
      await change();
      assert.doesNotMatch(await tab.page.$eval("#results", (e) => e.textContent), /holds/, String(change));
    }
  });

  it("do not arrive for a spec that changed during the check", async () => {
    await tab.follow(fragment(counter));
    await tab.page.waitForSelector("#params-LIMIT");
    await tab.page.evaluate(() => {
      document.querySelector("#check").click();
      const limit = document.querySelector("#params-LIMIT");
      // This comes after the request has gone to the worker, and before its answer.
      setTimeout(() => Object.assign(limit, { value: "4" }).dispatchEvent(new Event("input")));
    });
    await tab.page.waitForSelector('#stop[aria-disabled="true"]');
    await tab.sees("#conclusion", /^out of date/);
    await tab.check(/^violated/);
  });

  it("give way to an error for a setting that the spec lacks, which still has its control", async () => {
    await tab.follow(fragment(counter, { params: { GONE: "1" } }));
    await tab.check(/^error/);
    await tab.sees("#report", /GONE/);
    await tab.fill("#params-GONE", " ");
    await tab.check(/^holds/);
  });
});

describe("stepping", () => {
  it("says once that a run cannot go on", async () => {
    await tab.follow(fragment("var done = false\naction finish when !done { done = true }\n"));
    await tab.click("#stepping-tab");
    await tab.click(".move", "finish");
    await tab.sees("#position", /^Step 1\. .*There are no moves\.$/);
  });
});

describe("links", () => {
  it("that are damaged, huge or too new get a message, and change nothing", async () => {
    const good = fragment(endless);
    const flipped = good.slice(0, 40) + (good[40] === "A" ? "B" : "A") + good.slice(41);
    await tab.follow(fragment(counter));
    for (const [hash, message] of [
      [good.slice(0, -6), /damaged/],
      [flipped, /damaged/],
      ["#v1=%%%", /damaged/],
      ["#hello", /damaged/],
      [fragment(7), /damaged/],
      [fragment(endless, { params: { N: 3 } }), /damaged/],
      [fragment(endless, { assumptions: { weather: "fine" } }), /damaged/],
      [fragment(endless, {}, "../spec.mc"), /damaged/],
      [fragment(" ".repeat(20e6)), /too large/],
      [`#v1=${"A".repeat(1.1e6)}`, /too large/],
      [good.replace("v1", "v2"), /newer/],
    ]) {
      await tab.follow(hash);
      await tab.sees("#notice", message);
      assert.equal(await tab.spec(), counter);
      await tab.click("#notice-close");
    }
  });
});

describe("work", () => {
  it("outlasts an example, a link and a reload", () => withoutMc(async (open) => {
    const mine = await open();
    await mine.typeAfter("N = 2", " // mine");
    await mine.click("#open");
    await mine.click(".choice", "A lock with a flaw");
    assert.doesNotMatch(await mine.spec(), /mine/);
    await mine.follow(fragment(counter));
    await mine.typeAfter("LIMIT = 3", "0");
    await mine.reload();
    await specIs(counter.replace("LIMIT = 3", "LIMIT = 30"), mine);
    await mine.pick("lock.mc");
    assert.match(await mine.spec(), /N = 2 \/\/ mine/);
  }));

  it("is kept twice if two tabs edit it", () => withoutMc(async (open) => {
    const first = await open();
    await first.typeAfter("N = 2", " // both");
    const second = await open();
    await second.typeAfter("both", " second");
    await first.page.bringToFront();
    await first.typeAfter("both", " first");
    await first.sees("#notice", /Another tab/);
    const third = await open();
    const lines = [];
    for (const i of [1, 2]) {
      await third.click("#open");
      await third.click(`#choices ul:first-of-type li:nth-child(${i}) .choice`);
      lines.push(/both.*/.exec(await third.spec())[0]);
    }
    assert.deepEqual(lines, ["both first", "both second"]);
  }));

  it("opens from version 1 of the storage, beside entries that cannot be read", () => withoutMc(async (open) => {
    const stored = {
      "mc-playground/v1/draft/1": '{"savedAt":1,"work":{"path":"old.mc","text":"param N = 1","settings":' +
        '{"params":{"N":"4"},"assumptions":{},"test":"","keepGoing":false,"witnesses":false}}}',
      "mc-playground/v1/draft/2": '{"savedAt":2,"work":{"path":',
      "mc-playground/v2/draft/3": "{}",
    };
    const store = (entries) => void Object.assign(localStorage, entries);
    const mine = await open((page) => page.evaluateOnNewDocument(store, stored));
    await specIs("param N = 1", mine);
    assert.equal(await mine.page.$eval("#params-N", (e) => e.value), "4");
    assert.deepEqual(await mine.page.evaluate(() => ({ ...localStorage })), stored);
  }));

  it("that the storage refuses is marked, and stays within reach", () => withoutMc(async (open) => {
    const mine = await open();
    await mine.sees("#notice", /mc could not be loaded/);
    await mine.page.evaluate(() => {
      for (let size = 1 << 23; size >= 1; size >>= 1) {
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // Half as much may fit.
        }
      }
    });
    await mine.typeAfter("N = 2", " // mine");
    await mine.sees("#notice", /storage is full/);
    await mine.sees("#saved", /not saved/);
    await mine.follow(fragment(counter));
    await mine.pick("lock.mc");
    assert.match(await mine.spec(), /mine/);
  }));

  it("is downloaded with its imports, or as it is if it has errors", async () => {
    const downloaded = (name) => eventually(() => readFile(path.join(folder, name), "utf8"));
    await tab.pick("lelann");
    await tab.click("#download");
    const whole = await downloaded("lelann.mc");
    assert.doesNotMatch(whole, /^import/m);
    await tab.follow(fragment(whole, { params: { N: "2" } }));
    await tab.check(/^holds/);

    const broken = 'import "election/lib-ring.mc"\nvar = ';
    await tab.follow(fragment(broken, {}, "broken.mc"));
    await tab.click("#download");
    assert.equal(await downloaded("broken.mc"), broken);
    await tab.sees("#notice", /imports could not be included/);
  });

  it("comes from a file in UTF-16, and stays saved under a name in any script", async () => {
    const littleEndian = Buffer.from(`\uFEFF// é😀\n${counter}`, "utf16le");
    for (const [name, bytes, shownName] of [
      ["cafe\u0301.mc", littleEndian, "café.mc"],
      [`a${"𠮷".repeat(30)}.mc`, Buffer.from(littleEndian).swap16(), `a${"𠮷".repeat(30)}.mc`],
    ]) {
      await writeFile(path.join(folder, name), bytes);
      await (await tab.page.$("#file")).uploadFile(path.join(folder, name));
      await tab.sees("#file-name", new RegExp(`^${shownName}$`));
      await specIs(`// é😀\n${counter}`);
      await tab.click("#open");
      await tab.sees(".choice b", new RegExp(`${shownName} \\(open\\)`));
      await tab.click("#picker button", "Close");
    }
  });

  it("comes from a file as editors save it, goes back to one, and can be deleted", async () => {
    const file = path.join(folder, "zähler 1.mc");
    await writeFile(file, `\uFEFF${counter.replaceAll("\n", "\r\n")}`);
    await (await tab.page.$("#file")).uploadFile(file);
    await tab.sees("#file-name", /^zähler-1\.mc$/);
    await tab.check(/^holds/);
    await tab.click("#download");
    await eventually(async () => assert.equal(await readFile(path.join(folder, "zähler-1.mc"), "utf8"), counter));

    await tab.click("#open");
    tab.page.once("dialog", (question) => question.accept());
    await tab.click('[aria-label^="Delete zähler"]');
    assert.doesNotMatch((await tab.texts("#choices")).join(), /zähler/);
    await tab.click("#picker button", "Close");
  });
});

describe("the page", () => {
  it("shows markup in a spec as text", async () => {
    const markup = "</script><img src=x.png><b id=alive>";
    await tab.follow(fragment(`// ${markup} ![a](x.png) [b](x.html)
var word = "a"
action say { word = "${markup}" }
invariant quiet: word != "${markup}"
test "${markup}" { fails quiet }
`));
    await tab.check(/^violated/);
    const viewer = await tab.viewerAt("#finding", "0 / 1");
    await hoverAfter("quiet: word");
    assert.ok((await tab.texts(".cm-lsp-hover-tooltip")).join().includes(markup));
    assert.ok((await viewer.$eval("body", (e) => e.innerText)).includes(markup));
    for (const frame of [tab.page, viewer]) assert.equal(await frame.$('#alive, [src^="x."], [href^="x."]'), null);
  });

  it("is forbidden to reach another origin", async () => {
    const other = await startHost();
    const isRefused = (url) => fetch(url, { mode: "no-cors" }).then(() => false, () => true);
    const refused = await tab.page.evaluate(isRefused, other.url);
    other.close();
    assert.deepEqual([refused, other.requests], [true, []]);
    await eventually(() => assert.match(tab.errors.join(), /connect-src/));
    tab.errors.length = 0;
  });

  it("links to the licences of what it ships", async () => {
    const link = await tab.page.$eval("#manual a", (a) => a.getAttribute("href"));
    const text = await readFile(path.join(siteFolder, link), "utf8");
    for (const name of ["Go 1.", "@codemirror/view", "marked", "dompurify"]) {
      assert.ok(text.includes(`==== ${name}`), name);
    }
  });

  it("can be worked from the keyboard", async () => {
    const focused = () => tab.page.evaluate(() => document.activeElement.id || document.activeElement.className);
    await tab.follow(fragment(counter));
    await tab.page.waitForSelector("#params-LIMIT");
    await tab.cursorAfter("total");
    await tab.press("Control", "Enter");
    await tab.sees("#conclusion", /^holds/);
    await tab.press("Escape");
    await tab.press("Tab");
    assert.equal(await focused(), "params-LIMIT");
    await tab.page.focus("#verdicts-tab");
    await tab.press("ArrowRight");
    await tab.sees("#position", /Step 0/);
    for (let i = 0; i < 4 && (await focused()) !== "move"; i++) await tab.press("Tab");
    for (const step of [1, 2]) {
      await tab.press("Enter");
      await tab.sees("#position", new RegExp(`Step ${step}`));
    }
    assert.equal(await tab.spec(), counter);
  });

  for (const [width, height, scheme] of [[1280, 800, "light"], [390, 844, "dark"]]) {
    it(`fits ${width} px, and passes axe's rules when ${scheme}`, async () => {
      const audit = async () => {
        const { violations } = await tab.page.evaluate(() => window.axe.run({ iframes: false, preload: false }));
        assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`), []);
        assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), width);
      };
      await tab.page.setViewport({ width, height });
      await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
      await tab.page.evaluate(axe.source);
      await tab.follow(fragment(counter, { params: { LIMIT: "4" } }));
      assert.ok(await (await tab.page.$("#check")).isIntersectingViewport({ threshold: 1 }));
      await tab.check(/^violated/);
      assert.ok(await (await tab.page.$("#report table")).isIntersectingViewport({ threshold: 1 }));
      await audit();
      await tab.click("#stepping-tab");
      await tab.sees("#position", /Step 0/);
      await audit();
      await tab.click("#open");
      await audit();
      await tab.click("#picker button", "Close");
    });
  }
});
