import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openPage, pica200, scratchFolder } from "./browser.js";

const oddName = `<img src=x onerror=alert(1)> & "café's"`;
const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

test("the status board lists the worst first, keeps names as text, and filters", async (t) => {
    const folder = scratchFolder(t);
    mkdirSync(join(folder, "art"));
    writeFileSync(join(folder, "art/a-good.obj"), `${triangle}vn 0 0 1\nf 1//1 2//1 3//1\n`);
    writeFileSync(join(folder, `art/b${oddName}.obj`), `${triangle}o <b>part</b>\nf 1 2 3\nf 1 1 2\n`);
    writeFileSync(join(folder, "art/c-cut.glb"), "glTF");
    pica200(folder, ["check", "art", "--report", "board"], 1);

    const page = await openPage(t, pathToFileURL(join(folder, "board/index.html")).href);
    const names = () => page.locator("tbody tr:visible .asset > b").allTextContents();
    assert.deepEqual(await names(), ["art/c-cut.glb", `art/b${oddName}.obj`, "art/a-good.obj"]);
    assert.deepEqual(await page.locator(".badge").allTextContents(), ["fail", "warn", "pass"]);
    const warned = page.locator("tbody tr").nth(1);
    assert.match(await warned.innerText(), /triangles without area: 1, in <b>part<\/b>/);
    assert.equal(await warned.locator(".mark.warn").getAttribute("title"), "geometry: warn");
    assert.deepEqual(await page.evaluate(() => [...document.images].map((image) => image.naturalWidth)), [200, 200]);

    await page.getByLabel("fail").uncheck();
    assert.equal((await names()).length, 2);
    await page.getByLabel("Filter").fill("GOOD");
    assert.deepEqual(await names(), ["art/a-good.obj"]);

    await page.getByLabel("Filter").fill("degenerate-triangles");
    assert.equal((await names()).length, 1);
    await page.getByLabel("Filter").fill("area  warn art/");
    await page.reload();
    assert.deepEqual(await names(), [`art/b${oddName}.obj`]);
    assert.equal(await page.locator("#count").innerText(), "1 of 3 assets");
    assert.equal(await page.getByLabel("fail").isChecked(), false);
    assert.equal(await warned.locator("li .grade").first().innerText(), "warn");

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
});
