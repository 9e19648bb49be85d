// The preset and its parameters, for the chosen materials.
/** @import {Json, JsonObject, Parameter, Scope} from "../core/types.js" */
/** @import {Field} from "./fields.js" */
import { ask } from "../core/api.js";
import { isObject, objectOr, sameName, valueAt, withValue } from "../core/document.js";
import { byId, fillSelect, selectById, titleOf } from "../core/dom.js";
import { ownValue, setValue, trackName, trackPath } from "../core/keys.js";
import { allScopes, inherited, scopePath, usualPreset } from "../core/scopes.js";
import { edit, editsOf, on, state, update } from "../core/store.js";
import { choiceControl, colorControl, named, numberControl, switchControl, vectorControl } from "./controls.js";
import { curveControl } from "./curve.js";
import { showFields } from "./fields.js";

/**
 * The places that set a scope's parameters, in "set" and in the timeline.
 * @type {(document: JsonObject, scope: Scope) => {name: string, path: string[]}[]}
 */
function settingsIn(document, scope) {
    const set = [...scopePath(scope), "set"];
    const tracks = Object.keys(objectOr(valueAt(document, ["timeline"])))
        .filter((track) => sameName(trackName(trackPath(track).slice(0, set.length)), trackName(set)));
    return [
        ...Object.keys(objectOr(valueAt(document, set))).map((name) => ({ name, path: [...set, name] })),
        ...tracks.map((track) => ({ name: trackPath(track)[set.length] ?? "", path: ["timeline", track] })),
    ];
}

/** @type {(document: JsonObject, settings: {path: string[]}[]) => JsonObject} */
const without = (document, settings) => settings.reduce((rest, { path }) => withValue(rest, path, undefined), document);

/**
 * Changes the preset or outline, and drops the settings that nothing has any more: a scene refuses those.
 * @type {(key: string, value: Json | undefined) => Promise<void>}
 */
async function changePreset(key, value) {
    const path = [...scopePath(), key];
    const scopes = allScopes().map(([scope]) => scope).filter((scope) => settingsIn(state.document, scope).length > 0);
    const bare = without(withValue(state.document, path, value), scopes.flatMap((scope) => settingsIn(state.document, scope)));
    const orphans = await Promise.all(scopes.map(async (scope) => {
        const answer = await ask("frame", { edits: editsOf(bare), time: 0, scope }).catch(() => undefined);
        return settingsIn(state.document, scope).filter(({ name }) => answer && !valueAt(answer.facts.parameters, [name]));
    }));
    edit(without(withValue(state.document, path, value), orphans.flat()));
}

/** @type {(parameter: Parameter) => Field["control"]} */
function controlFor({ type, range, choices = [], default: usual }) {
    return (label, set) => {
        if (type === "number" || type === "integer") return numberControl(label, range, set, type === "integer");
        if (type === "pair") return vectorControl(label, range, set);
        if (type === "switch") return switchControl(label, set);
        if (type === "color") return colorControl(label, set);
        if (type === "curve") return curveControl(label, range, set);
        if (type === "expression") return choiceControl(label, () => named(state.facts.expressions), set);
        if (type === "choice") return choiceControl(label, () => named(choices), set);
        const source = usual === null ? "From the model" : "From the preset";
        return choiceControl(label, () => [[undefined, source], ["none", "None"], ...named(state.opened.images)], set);
    };
}

/** @type {(entry: [string, Parameter]) => Field} */
function parameterField([name, parameter]) {
    const { type, range, choices, help, mixed } = parameter;
    const path = [...scopePath(), "set", name];
    const own = ownValue(path);
    const group = parameter.group || "Parameters";
    const field = { label: titleOf(name), path, group, help, shape: [type, range, choices], control: controlFor(parameter) };
    if (type === "map") {
        const file = valueAt(own, isObject(own) ? ["file"] : []);
        // A map's other settings stay when its file changes.
        const set = (/** @type {Json | undefined} */ value) =>
            setValue(path, value && isObject(own) ? { ...own, file: value } : value);
        return { ...field, set, value: file ?? null };
    }
    // Where single materials override it, the control still shows what it sets.
    const isPlain = own !== undefined && (type !== "curve" || ["points", "steps", "power"].some((form) => form in objectOr(own)));
    return { ...field, mixed, value: mixed && isPlain ? own : parameter.value };
}

/** @type {(key: string, usual: Json, choices: () => [Json | undefined, string][]) => Field} */
const presetField = (key, usual, choices) => ({
    label: titleOf(key),
    path: [...scopePath(), key],
    value: inherited(key).at(-1) ?? usual,
    still: true,
    control: (label, set) => choiceControl(label, choices, set),
    set: (value) => changePreset(key, value),
});

function showLook() {
    const scopes = allScopes().map(([scope, label]) => /** @type {[string, string]} */ ([JSON.stringify(scope), label]));
    const chosen = JSON.stringify(state.scope);
    if (!scopes.some(([scope]) => scope === chosen)) return update({ scope: {} });
    fillSelect(selectById("scope"), scopes, chosen);
    if (state.tab !== "look") return;
    const parameters = Object.entries(state.facts.parameters).map(parameterField);
    showFields(byId("look"), [
        presetField("preset", usualPreset(), () => named([...state.opened.built_in_presets, ...state.opened.presets])),
        ...(state.scope.ground ? [] : [presetField("outline", null, () => [[undefined, "The preset's"], ...named(state.opened.outlines)])]),
        // What the model decides matters least to a look.
        ...parameters.filter(({ group }) => group !== "Material"),
        ...parameters.filter(({ group }) => group === "Material"),
    ]);
}

export function startLook() {
    byId("scope").onchange = () => update({ scope: JSON.parse(selectById("scope").value) });
    on("picture", showLook);
    on("tab", showLook);
}
