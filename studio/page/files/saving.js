// Saving a scene, a preset or a case of a suite.
/** @import {Json, JsonObject} from "../core/types.js" */
import { ask, messageOf } from "../core/api.js";
import { isObject, objectOr, oneOrMany, valueAt, withValue } from "../core/document.js";
import { allScopes, inherited, scopeChain, scopePath, usualPreset } from "../core/scopes.js";
import { edit, editsOf, reopen, reopenSaved, state } from "../core/store.js";
import { notify, showDialog } from "./dialog.js";

export const documentName = () => state.opened.file || String(valueAt(state.document, ["model"]) ?? "mascot");
export const documentStem = () => documentName().replace(/\.[^.]*$/, "");

const withExtension = (/** @type {string} */ name) => (/\.json$/i.test(name) ? name : `${name}.json`);
const folderNote = () => `Paths start from ${state.opened.folder}`;

/**
 * Gives whether the file was written. The server asks first if that would overwrite anything unseen.
 * @type {(request: string, body: {file: string} & JsonObject) => Promise<boolean>}
 */
async function write(request, body) {
    const { question, stamp } = (await ask(request, body)).facts;
    if (!question) notify(`Saved ${body.file}`);
    return !question || ((await showDialog({ title: "Overwrite?", text: question, action: "Overwrite" })) && write(request, { ...body, agreed: stamp }));
}

/** @param {string} file */
async function writeScene(file) {
    const { document } = state;
    const isWritten = await write("save-scene", { file, edits: editsOf(document) });
    if (isWritten) await reopenSaved(document);
    return isWritten;
}

export const saveSceneAs = (reason = "") =>
    showDialog(
        { title: "Save the scene", text: reason + folderNote(), action: "Save", boxes: { File: `${documentStem()}.json` } },
        ([file]) => writeScene(withExtension(file)),
    );

export const saveScene = () =>
    state.opened.file ? writeScene(state.opened.file).catch((error) => notify(`Not saved: ${messageOf(error)}`)) : saveSceneAs();

/** All that the scope's materials are set to. A map's settings add up, as they do in a scene. */
function gatheredSet() {
    /** @type {JsonObject} */
    let set = {};
    for (const [name, value] of inherited("set").flatMap((layer) => Object.entries(objectOr(layer)))) {
        const old = valueAt(set, [name]);
        const addsUp = state.facts.parameters[name]?.type === "map" && isObject(value) && old;
        set = withValue(set, [name], addsUp ? { ...(isObject(old) ? old : { file: old }), ...value } : value);
    }
    return set;
}

/**
 * From now on the scope wears the file, so its settings leave the scene, unless that would change the picture.
 * @param {string} file
 */
function wear(file) {
    const path = scopePath();
    const isWithin = (/** @type {string[]} */ other) => other.length > path.length && path.every((step, index) => step === other[index]);
    const isSetWithin = (/** @type {string} */ key) =>
        allScopes().some(([scope]) => scopeChain(scope).some((other) => isWithin(other) && valueAt(state.document, [...other, key])));
    let document = withValue(state.document, [...path, "preset"], file);
    if (isSetWithin("preset")) return edit(document);
    if (inherited("outline").length === 1) document = withValue(document, [...path, "outline"], undefined);
    // An "outline" that still applies puts its parameters back to their defaults.
    const isOutlined = isSetWithin("outline") || scopeChain().some((other) => valueAt(document, [...other, "outline"]));
    for (const name of Object.keys(objectOr(valueAt(document, [...path, "set"])))) {
        const isSetOnce = inherited("set").filter((layer) => valueAt(layer, [name]) !== undefined).length === 1;
        if (isSetOnce && !(isOutlined && state.facts.parameters[name]?.group === "Outline"))
            document = withValue(document, [...path, "set", name], undefined);
    }
    edit(document);
}

export function savePreset() {
    const outline = inherited("outline").at(-1);
    /** @type {Json[]} */
    const presets = [...oneOrMany(inherited("preset").at(-1) ?? usualPreset()), ...(outline ? [`outlines/${outline}`] : [])];
    const worn = presets[0];
    const scope = allScopes().find(([other]) => JSON.stringify(other) === JSON.stringify(state.scope))?.[1];
    const text = `It holds the settings of “${scope}” that differ from its parent, without keys.\n${folderNote()}`;
    const part = (state.scope.material ?? state.scope.model ?? (state.scope.ground ? "ground" : "look")).replace(/[/\\]/g, "-");
    // The file that the scope itself names; one that it inherits also dresses other materials.
    const isOwnFile = typeof worn === "string" && /\.json$/i.test(worn) && valueAt(state.document, [...scopePath(), "preset"]);
    const File = isOwnFile ? worn : `${documentStem()}-${part}.json`;
    return showDialog({ title: "Save the preset", text, action: "Save", boxes: { File } }, async ([name]) => {
        const file = withExtension(name);
        if (!(await write("save-preset", { file, presets, set: gatheredSet() }))) return false;
        wear(file);
        await reopen();
        return true;
    });
}

export function addToSuite() {
    const text = `The finished picture becomes the golden of a new case, for \`pica200 test\`.\n${folderNote()}`;
    const boxes = { Case: documentStem(), Suite: "suite.json" };
    return showDialog({ title: "Add to a suite", text, action: "Add", boxes }, async ([name, file]) => {
        const { golden } = (await ask("add-case", { name, file: withExtension(file), edits: editsOf(), time: state.time })).facts;
        notify(`Added ${name}, with the golden ${golden}`);
        return true;
    });
}
