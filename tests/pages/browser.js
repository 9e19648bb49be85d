// What the tests of pages share: the program, a scratch folder and headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const program = process.env.PICA200_PROGRAM ?? fileURLToPath(new URL("../../build/pica200", import.meta.url));

/**
 * A folder that is removed when the test ends.
 * @param {import("node:test").TestContext} test
 */
export function scratchFolder(test) {
    const folder = mkdtempSync(join(tmpdir(), "pica200-"));
    test.after(() => rmSync(folder, { recursive: true }));
    return folder;
}

/**
 * Runs the program and requires its exit code.
 * @param {string} folder
 * @param {string[]} args
 */
export function pica200(folder, args, exit = 0) {
    const run = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
    assert.equal(run.status, exit, run.stderr);
    return run.stdout;
}

/**
 * Opens a page. The test fails if the page throws, logs an error or opens a dialog.
 * @param {import("node:test").TestContext} test
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function openPage(test, url, options = {}) {
    const executablePath =
        process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    /** @type {string[]} */
    const faults = [];
    test.after(async () => {
        await browser.close();
        assert.deepEqual(faults, []);
    });
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 }, ...options });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("dialog", (dialog) => {
        faults.push(`dialog: ${dialog.message()}`);
        return dialog.dismiss();
    });
    await page.goto(url);
    return page;
}
