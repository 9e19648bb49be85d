// Keeps the picture up to date. One request is under way at a time, and whatever changes meanwhile is drawn as one.
import { ask, messageOf } from "../core/api.js";
import { byId, canvasById, contextOf } from "../core/dom.js";
import { announce, on, reopen, showError, state, viewRequest } from "../core/store.js";

const pollMilliseconds = 250;
const pollsBetweenRetries = 6;

let isDrawing = false;
let isStale = false;
let isBroken = false;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Awaited<ReturnType<typeof ask>>} frame
 */
export function paint(canvas, { facts: { width, height }, content }) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    contextOf(canvas).putImageData(new ImageData(content, width, height), 0, 0);
}

/** @param {unknown} error */
function fail(error) {
    isBroken = true;
    showError(messageOf(error));
}

async function draw() {
    isStale = true;
    if (isDrawing) return;
    isDrawing = true;
    byId("frame").ariaBusy = "true";
    while (isStale) {
        isStale = false;
        const { document, scope } = state;
        try {
            const frame = await ask("frame", { ...viewRequest(), scope });
            paint(canvasById("picture"), frame);
            state.facts = frame.facts;
            isBroken = false;
            showError("");
        } catch (error) {
            fail(error);
        }
        // Facts about an earlier document would pull a slider back from under the pointer.
        if (state.facts.models && document === state.document && scope === state.scope) announce("picture");
    }
    isDrawing = false;
    byId("frame").ariaBusy = "false";
}

/** A broken scene is also tried again now and then, because what it lacks may be a file that nothing watches. */
async function followDisk() {
    for (let polls = 1; ; ++polls) {
        await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
        try {
            const { revision } = (await ask("changes")).facts;
            if (revision !== state.opened.revision || (isBroken && polls % pollsBetweenRetries === 0)) await reopen();
        } catch (error) {
            fail(error);
        }
    }
}

export function startPictures() {
    on("change", draw);
    draw();
    followDisk();
}
