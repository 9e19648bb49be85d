// All that the page knows, and the one way to change the document.
/** @import {Facts, JsonObject, Opened, Scope, View} from "./types.js" */
import { ask, messageOf } from "./api.js";
import { difference, patched, valueAt } from "./document.js";
import { byId } from "./dom.js";

const undoLimit = 500;

/** @param {string} message Empty once all is well. */
export function showError(message) {
    byId("error").textContent = message;
    byId("error").hidden = !message;
}

/** @type {Opened} */
const opened = await ask("open").then(
    (answer) => answer.facts,
    (error) => {
        showError(messageOf(error));
        setTimeout(() => location.reload(), 3000); // a broken scene may be mended meanwhile
        return new Promise(() => {});
    },
);

export const state = {
    opened,
    document: opened.initial,
    time: Number(valueAt(opened.initial, ["time"]) ?? 0),
    /** @type {Scope} */ scope: {},
    /** @type {View} */ view: { plane: "color" },
    /** @type {JsonObject[]} */ undo: [],
    /** @type {JsonObject[]} */ redo: [],
    tab: "look",
    /** Of the last good picture. */
    facts: /** @type {Facts} */ ({}),
};

/**
 * "change": the picture is out of date. "picture": `state.facts` describe the present document. "tab": another shows.
 * @typedef {"change" | "picture" | "tab"} Topic
 */
const topics = new EventTarget();
/** @type {(topic: Topic, listener: () => void) => void} */
export const on = (topic, listener) => topics.addEventListener(topic, listener);
/** @param {Topic} topic */
export const announce = (topic) => void topics.dispatchEvent(new Event(topic));

/** @param {Partial<typeof state>} changes */
export function update(changes) {
    Object.assign(state, changes);
    announce("change");
}

export const editsOf = (document = state.document) => difference(state.opened.document, document);
/** The keys of a request for what is on the screen. */
export const viewRequest = () => ({ edits: editsOf(), time: state.time, ...state.view });

// A drag, or a run of keys in one control, is undone as a whole.
let lastGesture = "";
addEventListener("pointerdown", () => (lastGesture = ""), true);
addEventListener("keydown", ({ key }) => ["Tab", "Enter", " ", "Delete"].includes(key) && (lastGesture = ""), true);

/**
 * @param {JsonObject} document
 * @param {string} gesture Names an edit that continues.
 */
export function edit(document, gesture = "") {
    if (!gesture || gesture !== lastGesture) state.undo = [...state.undo.slice(-undoLimit), state.document];
    lastGesture = gesture;
    update({ document, redo: [] });
}

/** @param {"undo" | "redo"} direction */
export function travel(direction) {
    const document = state[direction].pop();
    if (!document) return;
    state[direction === "undo" ? "redo" : "undo"].push(state.document);
    lastGesture = "";
    update({ document });
}

/** Takes up what is on disk now, with the unsaved edits and their history on top. */
export async function reopen() {
    /** @type {Opened} */
    const now = (await ask("open")).facts;
    const moved = (/** @type {JsonObject} */ document) => patched(now.document, editsOf(document));
    update({ opened: now, document: moved(state.document), undo: state.undo.map(moved), redo: state.redo.map(moved) });
}

/**
 * Takes up the scene that was just saved. Paths in the history hold only in the same folder.
 * @param {JsonObject} saved The document that was sent, which may have been edited since.
 */
export async function reopenSaved(saved) {
    /** @type {Opened} */
    const now = (await ask("open")).facts;
    const document = patched(now.document, difference(saved, state.document));
    update({ opened: now, document, ...(now.folder === state.opened.folder ? {} : { undo: [], redo: [] }) });
}
