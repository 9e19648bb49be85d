import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openPage, pica200, program, scratchFolder } from "./browser.js";

const AWKWARD = `<img src=x onerror="alert(1)"> & Zoé's`;

/**
 * Makes goldens from `before`, and opens the report of running `after` against them.
 * @param {import("node:test").TestContext} context
 * @param {object[]} before
 * @param {object[]} after
 * @param {boolean} updates
 */
async function openReport(context, before, after, updates = false) {
    const folder = scratchFolder(context);
    const defaults = { model: "cube", preset: "cel", size: "48x32", background: "#10203040" };
    const write = (/** @type {object[]} */ cases) =>
        writeFileSync(join(folder, "suite.json"), JSON.stringify({ version: 1, defaults, cases }));
    write(before);
    pica200(folder, ["test", "suite.json", "--update"]);
    write(after);
    pica200(folder, ["test", "suite.json", "--report", "report", ...(updates ? ["--update"] : [])], updates ? 0 : 1);
    const url = pathToFileURL(join(folder, "report/index.html")).href;
    const page = await openPage(context, url, { viewport: { width: 1280, height: 800 } });
    return { folder, page };
}

/** The colour that the first pane shows in its middle. */
function middleOfPane(/** @type {import("playwright-core").Page} */ page, offset = 0) {
    return page.locator("#panes canvas").first().evaluate((/** @type {HTMLCanvasElement} */ pane, shift) => {
        const pixel = pane.getContext("2d")?.getImageData(pane.width / 2 + shift, pane.height / 2, 1, 1);
        return pixel?.data.join();
    }, offset);
}

test("the report lists the worst first, and shows each failure exactly", async (context) => {
    const { folder, page } = await openReport(
        context,
        [{ name: "same" }, { name: "slight" }, { name: AWKWARD, background: "#000000" }, { name: "resized" }],
        [
            { name: "same" },
            { name: "new" },
            { name: "slight", background: "#10203041" },
            { name: AWKWARD, background: "#ffffff" },
            { name: "resized", size: "32x32" },
        ],
    );
    assert.deepEqual(await page.locator("#cases .name").allTextContents(), ["resized", AWKWARD, "slight", "new", "same"]);
    await page.getByText("the sizes differ: 48x32 became 32x32").waitFor();
    assert.ok(await page.getByRole("button", { name: "Difference" }).isDisabled());

    await page.keyboard.press("ArrowDown");
    await page.getByRole("heading", { name: AWKWARD }).waitFor();
    assert.match(await page.locator(".explanation").innerText(), /Final colour: \(255, 255, 255, 255\)/);
    assert.equal(await page.locator("#panes canvas").count(), 3);

    await page.getByRole("button", { name: "Worst pixel" }).click();
    await page.getByRole("button", { name: "Slider" }).click();
    assert.equal(await page.locator("#zoom").innerText(), "16×");
    assert.deepEqual([await middleOfPane(page, -4), await middleOfPane(page, 4)], ["0,0,0,255", "255,255,255,255"]);
    await page.locator("#wipe").fill("1000");
    assert.equal(await middleOfPane(page, 4), "0,0,0,255");

    await page.getByRole("button", { name: "Blink" }).click();
    for (const shown of ["Result", "Golden"]) await page.locator("figcaption", { hasText: shown }).waitFor();
    await page.locator("#panes canvas").hover();
    await page.locator("#values", { hasText: "Change +255, +255, +255, 0" }).waitFor();

    const accept = await page.locator("main .command code").innerText();
    execSync(accept, { cwd: folder, env: { PATH: dirname(program) } });
    pica200(folder, ["test", "suite.json", `--case=${AWKWARD}`]);
    pica200(folder, ["test", "suite.json", "--case=slight"], 1);

    // A canvas alone would round the colour of so transparent a pixel.
    await page.locator("#cases button", { hasText: "slight" }).click();
    await page.getByRole("heading", { name: "slight" }).waitFor();
    const [, was, now] = (await page.locator(".summary").innerText()).match(/\(([\d, ]+)\) became \(([\d, ]+)\)/) ?? [];
    assert.match(await page.locator("#values").innerText(), new RegExp(`Golden ${was}\\s+Result ${now}`));

    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
});

const SOLID = { size: "96x64", background: "#102030", compare: ["color", "depth"] };
const BEFORE = ["nudged", "repainted", "swapped"].map((name) => ({ name, ...SOLID, camera: { distance: 3 } }));
const AFTER = [
    { ...BEFORE[0], compare: "depth", camera: { distance: 3, yaw: 30.0005 } },
    { ...BEFORE[1], background: "#802030" },
    { ...BEFORE[2], model: "sphere", background: "#ffffff" },
];

test("a case is one entry, sorted by its figure, with depth in grey and a slider that can be dragged", async (context) => {
    const { page } = await openReport(context, [{ ...BEFORE[0], camera: { distance: 3, yaw: 30 } }, ...BEFORE.slice(1)], AFTER);
    assert.deepEqual(await page.locator("#cases .name").allTextContents(), ["swapped", "repainted", "nudged"]);
    const figures = (await page.locator("#cases .change").allTextContents()).map(parseFloat);
    assert.ok(figures[0] > figures[1] && figures[1] > figures[2] && figures[2] > 0);
    await page.getByText("Accept colour, depth").waitFor();

    await page.getByRole("button", { name: "Depth", exact: true }).click();
    await page.locator("#values", { hasText: /Golden \d+\s*Result \d+\s*Change [-+]\d+$/ }).waitFor();
    assert.match((await middleOfPane(page)) ?? "", /^([1-9]\d*),\1,\1,255$/);

    await page.getByRole("button", { name: "Slider" }).click();
    const pane = await page.locator("#panes canvas").boundingBox();
    const values = await page.locator("#values").boundingBox();
    assert.ok(pane && values && values.y + values.height <= 800);
    await page.mouse.move(pane.x + pane.width / 2, pane.y + 50);
    await page.mouse.down();
    await page.mouse.move(pane.x + pane.width / 4, pane.y + 50);
    await page.mouse.up();
    assert.ok(Math.abs(Number(await page.locator("#wipe").inputValue()) - 250) <= 2);

    await page.locator("main").evaluate((main) => main.scrollTo(0, 400));
    await page.locator("#cases button", { hasText: "repainted" }).click();
    await page.getByRole("heading", { name: "repainted" }).waitFor();
    assert.equal(await page.locator("main").evaluate((main) => main.scrollTop), 0);
});

test("the filter and the case live in the address, and Accept all follows the filter", async (context) => {
    const before = ["fox red", "fox blue", AWKWARD, "wolf"].map((name) => ({ name }));
    const { folder, page } = await openReport(context, before, before.map((entry) => ({ ...entry, background: "#ffffff" })));
    await page.locator("#search").fill("FAILED x");
    await page.locator("#cases button", { hasText: "fox blue" }).click();
    await page.goto("about:blank");
    await page.goBack();
    await page.reload();
    await page.getByRole("heading", { name: "fox blue" }).waitFor();
    assert.equal(await page.locator("#count").innerText(), "3 of 4 cases");

    execSync(await page.locator("#accept code").innerText(), { cwd: folder, env: { PATH: dirname(program) } });
    assert.match(pica200(folder, ["test", "suite.json"], 1), /^failed: wolf\n[^]*3 passed, 1 failed/);
    await page.locator("#search").fill("no such case");
    assert.ok(await page.locator("#accept").isHidden());
});

test("a trace that would hang comes before a failure, and the filter finds it", async (context) => {
    const trace = join(scratchFolder(context), "stuck.ctf");
    pica200(dirname(trace), ["render", "cube", "--size", "16x16", "--trace", trace]);
    const FINALIZE = "\x78\x56\x34\x12\x10\x00\x0f\x00";
    writeFileSync(trace, readFileSync(trace, "latin1").replaceAll(FINALIZE, "\0".repeat(8)), "latin1");
    const { page } = await openReport(
        context,
        [{ name: "white" }],
        [{ name: "white", background: "#ffffff" }, { name: "stuck", trace }],
    );
    assert.deepEqual(await page.locator("#cases .name").allTextContents(), ["stuck", "white"]);
    await page.locator("#search").fill("would hang");
    assert.deepEqual(await page.locator("#cases li:visible .name").allTextContents(), ["stuck"]);
});

test("a report of an update shows what was replaced", async (context) => {
    const { page } = await openReport(context, [{ name: "a", background: "#000000" }], [{ name: "a", background: "#ffffff" }], true);
    await page.locator("#values", { hasText: /Old golden 0, 0, 0, 255\s*New golden 255, 255, 255, 255/ }).waitFor();
});

test("a report of 1,000 failures decodes only the one that is shown", async (context) => {
    const names = Array.from({ length: 1000 }, (_, number) => ({ name: `case-${number}`, size: "16x16" }));
    const { page } = await openReport(context, names, names.map((entry) => ({ ...entry, background: "#ffffff" })));
    await page.locator("#search").fill("case-999");
    await page.locator("#cases li:not([hidden]) button").click();
    await page.getByRole("heading", { name: "case-999" }).waitFor();
    assert.equal(await page.evaluate(() => document.images.length), 3);
});
