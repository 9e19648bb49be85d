// The studio's server, without a browser.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pica200, scratchFolder } from "./browser.js";
import { startStudio } from "./studio.js";

/**
 * @param {URL} address
 * @param {string} path
 * @param {object} [body] Makes it a POST.
 * @param {Record<string, string>} headers
 */
async function send(address, path, body, headers = { "X-Token": address.searchParams.get("token") ?? "" }) {
    const sent = request({ host: address.hostname, port: address.port, path, method: body ? "POST" : "GET", headers, agent: false });
    const [response] = await once(sent.end(JSON.stringify(body)), "response");
    const chunks = [];
    for await (const chunk of response) chunks.push(chunk);
    return { status: response.statusCode, headers: response.headers, bytes: Buffer.concat(chunks) };
}

/** @type {(address: URL, name: string, body?: object) => Promise<any>} */
const ask = async (address, name, body = {}) =>
    JSON.parse((await send(address, `/api/${name}`, { edits: {}, time: 0, ...body })).bytes.toString().split("\n")[0]);

test("it listens on loopback, and refuses a missing token and a foreign Host or Origin", async (t) => {
    const folder = scratchFolder(t);
    const address = await startStudio(t, folder, ["cube"]);
    assert.match(address.href, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
    const port = Number(address.port).toString(16).toUpperCase().padStart(4, "0");
    const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, "g"));
    assert.deepEqual(listeners, ["0100007F"]);

    const token = address.searchParams.get("token") ?? "";
    const other = await startStudio(t, folder, ["cube"]);
    /** @type {Record<string, string>[]} */
    const refused = [
        {},
        { "X-Token": other.searchParams.get("token") ?? "" },
        { "X-Token": token.slice(1) },
        { "X-Token": token, Host: `localhost.example:${address.port}` },
        { "X-Token": token, Origin: "http://example.test" },
        { "X-Token": token, Origin: other.origin },
        { "X-Token": token, Origin: "null" },
    ];
    const body = { edits: {}, time: 0, file: "saved.json" };
    for (const headers of refused) {
        for (const name of ["open", "frame", "save-scene"])
            assert.equal((await send(address, `/api/${name}`, body, headers)).status, 403, JSON.stringify(headers));
    }
    assert.equal((await send(address, "/", undefined, { Host: "example.test" })).status, 403);
    assert.deepEqual(readdirSync(folder), []);

    await send(address, "/api/save-scene", body, { "X-Token": token, Origin: address.origin });
    assert.deepEqual(readdirSync(folder), ["saved.json"]);
    for (const path of ["/saved.json", "/../saved.json", "/api/open"]) assert.equal((await send(address, path)).status, 404);
    assert.match((await send(address, "/")).headers["content-security-policy"], /default-src 'self'/);
    await assert.rejects(startStudio(t, folder, ["--port", address.port]), /cannot listen on port/);
});

test("it reaches only the folders that it was opened on", async (t) => {
    const folder = scratchFolder(t);
    for (const name of ["art", "looks", "art-private"]) mkdirSync(join(folder, name));
    for (const name of ["art/own.png", "art-private/secret.png"]) pica200(folder, ["render", "cube", "--size", "8x8", "-o", name]);
    writeFileSync(join(folder, "art/scene.json"), `{"version": 1, "model": "cube"}`);
    writeFileSync(join(folder, "looks/look.json"), `{"version": 1, "extends": "cel"}`);
    symlinkSync("../art-private", join(folder, "art/door"));
    symlinkSync("../art-private/secret.png", join(folder, "art/link.png"));
    const address = await startStudio(t, folder, ["art/scene.json", "--preset", "looks/look.json"]);

    const opened = await ask(address, "open");
    assert.deepEqual([opened.images, opened.presets, opened.initial.preset], [["own.png"], ["../looks/look.json"], "../looks/look.json"]);
    assert.equal((await ask(address, "frame", { edits: { preset: "../looks/look.json", set: { color_map: "own.png" } } })).width, 400);

    const outside = /outside the folders/;
    for (const file of ["../art-private/secret.png", "..\\art-private\\secret.png", join(folder, "art-private/secret.png"), "door/secret.png", "link.png"]) {
        const set = { color_map: { file } };
        for (const edits of [{ set }, { model: file }, { preset: { extends: "cel", set } }, { timeline: { "set/color_map": [[0, file]] } }])
            assert.match((await ask(address, "frame", { edits })).error, outside);
        assert.match((await ask(address, "save-preset", { file: "new.json", presets: "cel", set })).error, outside);
    }
    for (const file of ["../art-private/new.json", "door/new.json", "missing/../door/new.json", join(folder, "new.json")]) {
        for (const name of ["save-scene", "save-preset", "add-case"])
            assert.match((await ask(address, name, { file, presets: "cel", set: {}, name: "case" })).error, outside);
    }
    assert.ok((await ask(address, "add-case", { file: "suite.json", name: "../../art-private/case" })).error);
    assert.deepEqual(readdirSync(join(folder, "art-private")), ["secret.png"]);
    assert.ok(!existsSync(join(folder, "new.json")));
});

test("it saves over nothing unasked, and never over an input", async (t) => {
    const folder = scratchFolder(t);
    const write = (/** @type {string} */ name, /** @type {string} */ text) => writeFileSync(join(folder, name), text);
    const read = (/** @type {string} */ name) => readFileSync(join(folder, name), "utf8");
    write("base.json", `{"version": 1, "extends": "cel"}`);
    write("look.json", `{"version": 1, "extends": "base.json"}`);
    write("scene.json", `{"version": 1, "model": "cube", "preset": "look.json"}`);
    write("notes.json", "first");
    const address = await startStudio(t, folder, ["scene.json"]);
    await ask(address, "frame");

    const preset = { presets: "look.json", set: { specular_size: 0.25 } };
    assert.match((await ask(address, "save-scene", { file: "look.json" })).error, /read from this file/);
    assert.match((await ask(address, "save-preset", { ...preset, file: "scene.json" })).error, /read from this file/);
    assert.match((await ask(address, "save-preset", { ...preset, file: "base.json" })).error, /read from this file/);
    assert.match((await ask(address, "save-scene", { file: "cube.png" })).error, /not a JSON file/);
    assert.match((await ask(address, "save-scene", { file: "scene.json", edits: { set: { inc: 1 } } })).error, /unknown parameter/);

    const { question, stamp } = await ask(address, "save-preset", { ...preset, file: "notes.json" });
    assert.match(question, /already exists/);
    write("notes.json", "second");
    assert.ok((await ask(address, "save-preset", { ...preset, file: "notes.json", agreed: stamp })).question);
    assert.equal(read("notes.json"), "second");

    write("look.json", `{"version": 1, "extends": "base.json", "bones": 16}`);
    const changed = await ask(address, "save-preset", { ...preset, file: "look.json" });
    assert.match(changed.question, /changed on disk/);
    assert.deepEqual(await ask(address, "save-preset", { ...preset, file: "look.json", agreed: changed.stamp }), {});
    assert.equal(read("look.json"), `{"version": 1, "extends": "base.json", "bones": 16, "set": {"specular_size": 0.25}}`);
    assert.deepEqual(readdirSync(folder).sort(), ["base.json", "look.json", "notes.json", "scene.json"]);
});

test("a scene or a case in another folder still finds its files", async (t) => {
    const folder = scratchFolder(t);
    writeFileSync(join(folder, "it's.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    mkdirSync(join(folder, "tests"));
    writeFileSync(join(folder, "tests/suite.json"),
        `{"version": 1, "defaults": {"size": "32x32", "set": {"ink": "#ff0000"}}, "cases": [{"name": "old", "model": "cube"}]}`);
    pica200(folder, ["test", "tests/suite.json", "--update"]);
    const address = await startStudio(t, folder, ["it's.obj"]);
    const view = { edits: { timeline: { "set/recolor": [[0, 0], [1, 1]] }, set: { recolor: 0.1 } }, time: 0.5 };

    assert.deepEqual(await ask(address, "add-case", { ...view, file: "tests/suite.json", name: "new" }), { golden: "tests/goldens/new.png" });
    assert.match((await ask(address, "add-case", { ...view, file: "tests/suite.json", name: "OLD" })).error, /already a case/);
    pica200(folder, ["test", "tests/suite.json"]);
    await ask(address, "save-scene", { ...view, file: "shots/one.json" });
    pica200(folder, ["render", "shots/one.json", "--time", "0.5", "-o", "one.png"]);
    pica200(folder, ["diff", "one.png", "tests/goldens/new.png"]);
});

test("it refuses to open what render refuses", async (t) => {
    const folder = scratchFolder(t);
    await assert.rejects(startStudio(t, folder, ["missing.glb"]), /missing\.glb/);
    await assert.rejects(startStudio(t, folder, ["--preset", "cell"]), /unknown preset "cell"/);
});
