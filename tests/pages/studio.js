// Starts a studio for a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { program } from "./browser.js";

/**
 * Gives the address that it prints.
 * @param {import("node:test").TestContext} test
 * @param {string} folder
 * @param {string[]} args
 */
export async function startStudio(test, folder, args = []) {
    const studio = spawn(program, ["studio", ...args, "--no-open"], { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
    test.after(() => studio.kill());
    let errors = "";
    studio.stderr.on("data", (text) => (errors += text));
    const [address] = await Promise.race([once(createInterface(studio.stdout), "line"), once(studio, "close")]);
    if (typeof address !== "string") throw new Error(errors);
    return new URL(address);
}
