// The studio's page, used as an artist would.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { openPage, pica200, program, scratchFolder } from "./browser.js";
import { startStudio } from "./studio.js";

/**
 * @param {import("node:test").TestContext} t
 * @param {string} folder
 * @param {string[]} args
 */
async function openStudio(t, folder, args) {
    const address = await startStudio(t, folder, args);
    const page = await openPage(t, address.href, { permissions: ["clipboard-read", "clipboard-write"] });
    const drawn = () => page.locator("#frame[aria-busy=false]").waitFor();
    const picture = async () => {
        await drawn();
        return page.locator("#picture").evaluate((/** @type {HTMLCanvasElement} */ canvas) => canvas.toDataURL());
    };
    await drawn();
    return {
        page,
        drawn,
        picture,
        button: (/** @type {string} */ name) => page.getByRole("button", { name, exact: true }),
        control: (/** @type {string} */ name) => page.getByLabel(name, { exact: true }),
        notice: (/** @type {string} */ text) => page.locator("#notice", { hasText: text }).waitFor(),
        /** Requires the page to show exactly the pixels of a file. */
        async shows(/** @type {string} */ file) {
            writeFileSync(join(folder, "shown.png"), Buffer.from((await picture()).split(",")[1], "base64"));
            pica200(folder, ["diff", "shown.png", file]);
        },
        /** Requires that the action leads to another picture. */
        async redraws(/** @type {() => unknown} */ action) {
            const before = await picture();
            await action();
            await page.waitForFunction((old) => document.querySelector("canvas")?.toDataURL() !== old, before, { polling: 50 });
            await drawn();
        },
    };
}

/** @type {(page: import("playwright-core").Page, target: import("playwright-core").Locator, right: number, down: number) => Promise<void>} */
async function dragBy(page, target, right, down) {
    await target.scrollIntoViewIfNeeded();
    const box = await target.boundingBox();
    assert.ok(box);
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + right, y + down, { steps: 4 });
    await page.mouse.up();
}

test("a slider, the light table and keys, saved, give render the pixels that the page showed", async (t) => {
    const folder = scratchFolder(t);
    const { page, drawn, picture, button, control, notice, shows, redraws } = await openStudio(t, folder, []);
    const saved = (/** @type {string} */ name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
    const first = await picture();
    await redraws(() => dragBy(page, control("Ink width"), 25, 0));
    await redraws(() => page.keyboard.press("Control+z"));
    assert.ok((await picture()) === first, "one undo takes back a whole drag");
    await redraws(() => page.keyboard.press("Control+Shift+z"));
    await redraws(() => dragBy(page, control("Light table point 2"), -60, -20));
    await redraws(() => page.keyboard.press("Shift+ArrowLeft"));
    await redraws(() => control("Crease").fill("0.1"));
    await redraws(() => control("Crease").fill("0.55"));

    await button("Save preset…").click();
    await page.keyboard.press("Enter");
    await page.locator("dialog").waitFor({ state: "detached" });
    const preset = saved("mascot-look.json");
    assert.deepEqual([preset.extends, Object.keys(preset.set)], ["creature", ["ink_width", "light_table"]]);
    pica200(folder, ["render", "--preset", "mascot-look.json", "-o", "preset.png"]);
    await shows("preset.png");

    await redraws(() => control("Clip").selectOption("idle"));
    await redraws(() => button("dusk").click());
    await button("Key Recolour").click();
    await redraws(() => control("Playhead").fill("30"));
    await redraws(() => control("Recolour").fill("0.9"));
    await redraws(() => control("Playhead").fill("45"));
    await button("Key Recolour").click();
    await button("Recolour at 1.5 s").press("Delete");
    await dragBy(page, button("Recolour at 1 s"), 40, 0);
    await drawn();
    await control("Ease").selectOption("smooth");
    const moved = Number(await control("Key at").inputValue());
    assert.ok(moved > 1);
    await redraws(() => control("Playhead").fill("15"));
    await control("Selection").selectOption("face");
    await drawn();
    await redraws(() => control("Tint").fill("#2040ff"));
    await page.getByRole("tab", { name: "Scene" }).click();
    await page.getByText("Parts").click();
    await redraws(() => page.locator("#staging details:last-child [type=checkbox]").first().uncheck());
    await redraws(() => dragBy(page, page.locator("#frame"), 60, 20));
    await redraws(() => dragBy(page, page.locator("#light"), -20, 20));

    await page.keyboard.press("Control+s");
    await page.keyboard.press("Enter");
    await notice("Saved mascot.json");
    await page.locator("#unsaved").waitFor({ state: "hidden" });
    const scene = saved("mascot.json");
    assert.deepEqual(scene.timeline, { "set/recolor": [[0, 0], [moved, 0.9, "smooth"]] });
    assert.deepEqual([scene.preset, scene.set, scene.materials], ["mascot-look.json", undefined, { face: { set: { tint: "#2040ff" } } }]);
    pica200(folder, ["render", "mascot.json", "--time", "0.5", "-o", "scene.png"]);
    await shows("scene.png");
    await button("Play").click();
    await page.waitForFunction(() => Number(/** @type {HTMLInputElement} */ (document.getElementById("time")).value) > 0.7);
});

test("it follows the disk, outlasts a broken file, and asks before it overwrites", async (t) => {
    const folder = scratchFolder(t);
    // As editors save: beside the file, then over it.
    const write = (/** @type {string} */ name, /** @type {string} */ text) => {
        writeFileSync(join(folder, "draft"), text);
        renameSync(join(folder, "draft"), join(folder, name));
    };
    const paint = (/** @type {string} */ color) => pica200(folder, ["render", "cube", "--size", "8x8", "--background", color, "-o", "skin.png"]);
    const model = (/** @type {number} */ x) => `mtllib a.mtl\nusemtl <b>skin</b>\nv 0 0 0\nv 1 0 0\nv ${x} 1 0\nvt 0 0\nf 1/1 2/1 3/1\n`;
    const scene = (/** @type {string} */ more) => `// Mine.\n{\n  "version": 1,\n  "model": "a.obj", // the hero\n  "preset": "look.json"${more}\n}\n`;
    paint("ff0000");
    write("a.mtl", "newmtl <b>skin</b>\nKd 1 1 1\nmap_Kd skin.png\n");
    write("a.obj", model(0));
    write("look.json", `{"version": 1, "extends": "cel"}`);
    write("scene.json", scene(""));
    const { page, drawn, picture, button, control, notice, shows, redraws } = await openStudio(t, folder, ["scene.json"]);
    assert.deepEqual(await control("Selection").locator("option").allTextContents(), ["All materials", "<b>skin</b>"]);

    await redraws(() => paint("00ff00"));
    await redraws(() => write("a.obj", model(1)));
    const good = await picture();
    write("look.json", `{"version": 1, "extends": "cel",,}`);
    await page.getByRole("alert").filter({ hasText: "look.json: line 1" }).waitFor();
    assert.ok((await picture()) === good, "the last good picture stays");
    await redraws(() => write("look.json", `{"version": 1, "extends": "cel-jitter"}`));
    assert.ok(await page.locator("#error").isHidden());

    await redraws(() => control("Ink").fill("#ff00ff"));
    write("scene.json", "{");
    await page.getByRole("alert").filter({ hasText: "scene.json: line 1" }).waitFor();
    const theirs = scene(`,\n  "background": "#102030"`);
    await redraws(() => write("scene.json", theirs));
    await button("Save scene").click();
    await page.getByText("scene.json has changed on disk").waitFor();
    await button("Cancel").click();
    assert.equal(readFileSync(join(folder, "scene.json"), "utf8"), theirs);
    await button("Save scene").click();
    await button("Overwrite").click();
    await notice("Saved scene.json");
    assert.equal(readFileSync(join(folder, "scene.json"), "utf8"), scene(`,\n  "background": "#102030",\n  "set": {"ink": "#ff00ff"}`));
    pica200(folder, ["render", "scene.json", "-o", "scene.png"]);
    await shows("scene.png");

    // A preset without ink, which the scene still sets.
    await redraws(() => control("Preset").selectOption("unlit"));
    assert.ok(await page.locator("#error").isHidden());

    await redraws(() => control("Outline").selectOption("edges"));
    await control("Selection").selectOption("<b>skin</b>");
    await drawn();
    await redraws(() => control("Ink").fill("#0000ff"));
    const blue = await picture();
    await button("Save preset…").click();
    await button("Save").click();
    await page.locator("dialog").waitFor({ state: "detached" });
    await drawn();
    assert.equal(await control("Preset").inputValue(), '"scene-<b>skin<-b>.json"');
    assert.ok((await picture()) === blue, "a material looks the same in its new preset");
});

test("stale requests are dropped, and each view and export is what the commands give", async (t) => {
    const folder = scratchFolder(t);
    const { page, drawn, button, control, notice, shows, redraws } = await openStudio(t, folder, ["knot", "--set", "ink=#402010"]);

    /** @type {number[]} */
    const asked = [];
    let release = () => {};
    const held = new Promise((resolve) => (release = () => resolve(undefined)));
    await page.route("**/api/frame", async (route) => {
        asked.push(route.request().postDataJSON().edits.camera.yaw);
        await held;
        await route.continue();
    });
    await page.locator("#frame").focus();
    for (let press = 0; press < 12; ++press) await page.keyboard.press("ArrowRight");
    release();
    await drawn();
    assert.deepEqual(asked, [20, -35], "the first of twelve steps and the last");
    await page.unroute("**/api/frame");

    const exported = async (/** @type {string} */ entry) => {
        await button("Export").click();
        await button(entry).click();
    };
    const runCopiedCommand = async () => {
        await page.locator("#notice").evaluate((element) => element.replaceChildren());
        await exported("Copy the command line");
        await notice("Copied");
        const env = { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` };
        execSync(await page.evaluate(() => navigator.clipboard.readText()), { cwd: folder, env, stdio: "pipe" });
        await shows("render.png");
    };
    await redraws(() => page.locator("#frame").press("Shift+ArrowLeft"));
    await redraws(() => dragBy(page, control("Light table point 3"), 40, 10));
    for (const [name, label] of [["Buffer", "Depth"], ["Buffer", "Stencil"], ["Buffer", "Colour"], ["Stop after", "After pass: Surface"], ["Stop after", "After stage 0"], ["Stop after", "Finished picture"]]) {
        await redraws(() => control(name).selectOption({ label }));
        await runCopiedCommand();
    }

    await control("Length").fill("0.1");
    await control("Length").press("Enter");
    for (const entry of ["Picture (PNG)", "Trace (CTF)", "Animation (animated PNG)"]) {
        const [download] = await Promise.all([page.waitForEvent("download"), exported(entry)]);
        await download.saveAs(join(folder, download.suggestedFilename()));
    }
    pica200(folder, ["replay", "knot.ctf", "-o", "replayed.png"]);
    for (const file of ["knot.png", "replayed.png"]) await shows(file);
    const animation = readFileSync(join(folder, "knot-animation.png"));
    assert.equal(animation.readUInt32BE(animation.indexOf("acTL") + 4), 3, "frames in a tenth of a second");
    await exported("Add to a suite…");
    await page.keyboard.press("Enter");
    await notice("goldens/knot.png");
    pica200(folder, ["test", "suite.json"]);

    await page.locator("#reference-file").setInputFiles(join(folder, "goldens/knot.png"));
    await page.getByText("Identical").waitFor();
    await page.locator("#frame").click({ position: { x: 401, y: 161 } });
    const explained = JSON.parse(pica200(folder, ["explain", "knot.ctf", "--pixel", "200,80", "--json"]));
    await page.getByRole("heading", { name: explained.color.join(", ") }).waitFor();
    assert.equal(await page.locator("#pixel details").count(), explained.fragments.length);

    await page.getByRole("tab", { name: "Pixel" }).press("ArrowLeft");
    await redraws(() => page.getByRole("button", { name: "lerp(texture0, texture1, secondary.r)" }).click());
    await page.getByText("Pixels that differ").waitFor();
});
