// Values that may be animated. Once a value has a track, changing it sets a key at the playhead.
/** @import {Json, JsonObject, Key, Path} from "./types.js" */
import { valueAt, withValue } from "./document.js";
import { rounded } from "./dom.js";
import { edit, state } from "./store.js";

const usualSeconds = 3;

/** @param {Path} path */
export const trackName = (path) => path.map((step) => step.replaceAll("~", "~0").replaceAll("/", "~1")).join("/");
/** @param {string} track */
export const trackPath = (track) => track.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

/** @param {string} track */
export const keysOf = (track, document = state.document) => /** @type {Key[]} */ (valueAt(document, ["timeline", track]) ?? []);
/** @param {string} track */
export const keyAt = (track, time = state.time) => keysOf(track).find((key) => Math.abs(key[0] - time) < 1e-3);

/** How many seconds the sequence shows. */
export const sequenceLength = () => Number(valueAt(state.document, ["duration"]) || state.facts.duration || usualSeconds);
/** @param {number} seconds */
export const onFrame = (seconds) => rounded(Math.round(seconds * state.facts.fps) / state.facts.fps, 4);

/**
 * Replaces, adds or removes one key.
 * @param {string} track
 * @param {Key | undefined} old
 * @param {Key | undefined} key
 */
export function withKey(track, old, key, document = state.document) {
    const keys = [...keysOf(track, document).filter((other) => other !== old), ...(key ? [key] : [])];
    // Without a "duration", the sequence would end at its last key.
    const timed = valueAt(document, ["timeline"]) ? document : withValue(document, ["duration"], rounded(sequenceLength(), 4));
    return withValue(timed, ["timeline", track], keys.length > 0 ? keys.sort((a, b) => a[0] - b[0]) : undefined);
}

/** @type {(track: string, value: Json, document?: JsonObject) => JsonObject} */
export function withKeyedValue(track, value, document = state.document) {
    const old = keyAt(track);
    return withKey(track, old, old?.[2] ? [old[0], value, old[2]] : [old?.[0] ?? state.time, value], document);
}

/** @type {(document: JsonObject, path: Path, value: Json | undefined) => JsonObject} */
export const withSetting = (document, path, value) =>
    value !== undefined && keysOf(trackName(path)).length > 0
        ? withKeyedValue(trackName(path), value, document)
        : withValue(document, path, value);

/** @type {(path: Path, value: Json | undefined) => void} */
export const setValue = (path, value) => edit(withSetting(state.document, path, value), trackName(path));

/**
 * What the document itself says at the playhead; nothing between keys.
 * @param {Path} path
 */
export const ownValue = (path) =>
    keysOf(trackName(path)).length > 0 ? keyAt(trackName(path))?.[1] : valueAt(state.document, path);
