// Scene documents as immutable values. As in the files, a key matches in any letter case.
/** @import {Json, JsonObject, Path} from "./types.js" */

/** @type {(value: Json | undefined) => value is JsonObject} */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(value: Json | undefined) => JsonObject} */
export const objectOr = (value) => (isObject(value) ? value : {});

/** @type {(value: Json | undefined) => Json[]} */
export const oneOrMany = (value) => (Array.isArray(value) ? value : value === undefined ? [] : [value]);

/** @type {(a: string, b: string) => boolean} */
export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

/** @type {(object: JsonObject, name: string) => string} */
const keyIn = (object, name) =>
    Object.hasOwn(object, name) ? name : (Object.keys(object).find((key) => sameName(key, name)) ?? name);

/** @type {(value: Json | undefined, path: Path) => Json | undefined} */
export function valueAt(value, [name, ...rest]) {
    if (name === undefined) return value;
    if (!isObject(value)) return undefined;
    const key = keyIn(value, name);
    return Object.hasOwn(value, key) ? valueAt(value[key], rest) : undefined;
}

/**
 * A copy with that value, or without one. What is left empty goes too, unless being there means something.
 * @type {(root: Json | undefined, path: Path, value: Json | undefined, walked?: Path) => JsonObject}
 */
export function withValue(root, [name, ...rest], value, walked = []) {
    if (value === undefined && valueAt(root, [name, ...rest]) === undefined) return objectOr(root);
    const key = keyIn(objectOr(root), name);
    const here = [...walked, name];
    const child = rest.length > 0 ? withValue(valueAt(root, [key]), rest, value, here) : value;
    const mustStay = here[0] === "models" ? here.length <= 2 : here.length === 1 && ["ground", "fog"].includes(name);
    const isEmptied = rest.length > 0 && Object.keys(objectOr(child)).length === 0 && !mustStay;
    const copy = { ...objectOr(root), [key]: child ?? null };
    if (child === undefined || isEmptied) delete copy[key];
    return copy;
}

/**
 * The JSON merge patch (RFC 7396) that turns one document into another.
 * @type {(from: JsonObject, to: JsonObject) => JsonObject}
 */
export function difference(from, to) {
    /** @type {[string, Json][]} */
    const changes = Object.keys(from).flatMap((key) => (Object.hasOwn(to, key) ? [] : [[key, null]]));
    for (const [key, value] of Object.entries(to)) {
        const old = from[key];
        const change = isObject(old) && isObject(value) && old !== value ? difference(old, value) : undefined;
        if (change ? Object.keys(change).length > 0 : old !== value && JSON.stringify(old) !== JSON.stringify(value))
            changes.push([key, change ?? value]);
    }
    return Object.fromEntries(changes);
}

/** @type {(target: Json | undefined, patch: JsonObject) => JsonObject} */
export function patched(target, patch) {
    const result = new Map(Object.entries(objectOr(target)));
    for (const [key, value] of Object.entries(patch)) {
        if (value === null) result.delete(key);
        else result.set(key, isObject(value) ? patched(result.get(key), value) : value);
    }
    return Object.fromEntries(result);
}
