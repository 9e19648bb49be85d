// Where in the document the settings of a scope lie.
/** @import {Path, Scope} from "./types.js" */
import { objectOr, valueAt } from "./document.js";
import { state } from "./store.js";

/** @param {Scope} scope */
export function scopePath(scope = state.scope) {
    if (scope.ground) return ["ground"];
    return [...(scope.model ? ["models", scope.model] : []), ...(scope.material === undefined ? [] : ["materials", scope.material])];
}

/**
 * The objects whose settings reach the scope, outermost first.
 * @returns {Path[]}
 */
export function scopeChain({ model, material, ground } = state.scope) {
    if (ground) return [["ground"]];
    const owners = model ? [{}, { model }] : [{}];
    return [...owners, ...(material === undefined ? [] : owners.map((owner) => ({ ...owner, material })))].map(scopePath);
}

/** @param {string} key */
export const inherited = (key, scope = state.scope) =>
    scopeChain(scope).map((path) => valueAt(state.document, [...path, key])).filter((value) => value !== undefined);

export const usualPreset = () => (state.scope.ground ? "parts/ground" : state.opened.default_preset);

/** @returns {[Scope, label: string][]} */
export function allScopes() {
    /** @type {[Scope, string][]} */
    const scopes = [[{}, "All materials"]];
    for (const { name, materials } of state.facts.models) {
        if (name) scopes.push([{ model: name }, `${name}: all materials`]);
        for (const material of materials)
            scopes.push(name ? [{ model: name, material }, `${name}: ${material}`] : [{ material }, material]);
    }
    if (valueAt(state.document, ["ground"])) scopes.push([{ ground: true }, "The ground"]);
    return scopes;
}

/** The path of the key light. */
export const lightPath = () => ["lights", Object.keys(objectOr(valueAt(state.document, ["lights"])))[0] ?? "key"];
