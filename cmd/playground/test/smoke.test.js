// A first visit from beginning to end, the same in each browser. Each step builds on the last.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { chromium, firefox } from "./browsers.js";
import { startHost } from "./host.js";
import { endless } from "./specs.js";
import { eventually, fragment, Tab } from "./tab.js";

for (const launch of [chromium, firefox]) {
  describe(`a first visit in ${launch.name}`, () => {
    let host, browser, tab;
    const requested = [];
    before(async () => {
      host = await startHost();
      browser = await launch();
      tab = await Tab.open(browser, host.url, (page) => page.on("request", (request) => requested.push(request.url())));
    });
    after(async () => {
      host?.close();
      await browser?.close();
    });

    it("finds the lock's bug, with a download of under 6 MB", async () => {
      await tab.check(/violated.*exclusive/);
      assert.deepEqual(await tab.verdicts(), { exclusive: "violated", deadlock: "inconclusive" });
      const bytes = new Map(host.requests.map(({ url, bytes }) => [url, bytes]));
      const total = [...bytes.values()].reduce((a, b) => a + b);
      assert.ok(total > 1e6 && total < 6e6, `${total} bytes`);
    });

    it("steps through the counterexample", async () => {
      // Both nodes look, and both take.
      const viewer = await tab.viewerAt("#finding", "0 / 4");
      await viewer.focus("#next");
      for (const [step, action] of ["look", "look", "take", "take"].entries()) {
        await tab.press("Enter");
        await tab.viewerAt("#finding", `${step + 1} / 4`);
        assert.match(await viewer.$eval("#caption", (e) => e.textContent), new RegExp(action));
      }
    });

    it("reaches the bug by clicking moves, and takes one back", async () => {
      await tab.click("#stepping-tab");
      for (const [step, move] of ["Node[0] look", "Node[1] look", "Node[0] take", "Node[1] take"].entries()) {
        await tab.sees("#position", new RegExp(`Step ${step}\\.`));
        await tab.click(".move", move);
      }
      await tab.sees("#position", /Step 4.*exclusive/);
      await tab.viewerAt("#walk", "4 / 4");
      await tab.click("#undo");
      await tab.sees("#position", /^Step 3\. Pick a move/);
      assert.deepEqual(await tab.texts(".move"), ["Node[0] leave", "Node[1] take"]);
    });

    it("withdraws the results at an edit, and verifies the repair", async () => {
      await tab.typeAfter("take when state == SawFree", " && !locked");
      assert.deepEqual(await tab.texts(".move"), []);
      await tab.click("#verdicts-tab");
      assert.deepEqual(await tab.verdicts(), {});
      await tab.sees("#finding .heading", /^out of date/);
      await tab.fill("#params-N", "3");
      await tab.check(/^holds/);
      assert.deepEqual(await tab.verdicts(), { exclusive: "holds", deadlock: "holds" });
      // Nobody is inside, or one of three is; each of the others is idle or has looked.
      await tab.sees("#report", new RegExp(`N=3[^]*explored: ${2 ** 3 + 3 * 2 ** 2} states`));
    });

    it("keeps the work over a reload", async () => {
      const spec = await tab.spec();
      await tab.reload();
      assert.equal(await tab.spec(), spec);
      assert.equal(await tab.page.$eval("#params-N", (e) => e.value), "3");
    });

    it("shares a link that works in another profile", async () => {
      await tab.click("#share");
      await tab.sees("#copied", /link/);
      const link = await tab.page.$eval("#link", (e) => e.value);
      await tab.click("#sharing button");
      const profile = await browser.createBrowserContext();
      const friend = await Tab.open(profile, link);
      await eventually(async () => assert.equal(await friend.spec(), await tab.spec()));
      await friend.check(/^holds/);
      await friend.sees("#report", /N=3/);
      await profile.close();
      await tab.page.bringToFront();
    });

    it("stops a long check as inconclusive, and can check again", async () => {
      await tab.follow(fragment(endless));
      await tab.click("#check");
      await tab.sees("#progress", /states/);
      await tab.click("#stop");
      await tab.sees("#conclusion", /^inconclusive/);
      await tab.sees("#report", /interrupted/);
      assert.ok(!Object.values(await tab.verdicts()).includes("holds"));
      await tab.typeAfter("x > 0", " && x != 16807");
      await tab.check(/^violated/);
    });

    it("has asked only for the site's own files, and met no error", () => {
      assert.deepEqual(host.requests.filter(({ method, found }) => method !== "GET" || !found), []);
      assert.ok(requested.includes(host.url));
      assert.deepEqual(requested.filter((url) => !url.startsWith(host.url) && !/^(data|about|blob):/.test(url)), []);
      assert.deepEqual(tab.errors, []);
    });
  });
}
