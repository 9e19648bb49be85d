// Starts each part of the page, and looks after the header and the shortcuts.
import { byId, inputById } from "./core/dom.js";
import { editsOf, on, state, travel } from "./core/store.js";
import { startExports } from "./files/exports.js";
import { documentName, savePreset, saveScene, saveSceneAs } from "./files/saving.js";
import { startLook } from "./panels/look.js";
import { explainClick, startPixel } from "./panels/pixel.js";
import { startStages } from "./panels/stages.js";
import { startStaging } from "./panels/staging.js";
import { startTabs } from "./panels/tabs.js";
import { startTracks } from "./sequence/tracks.js";
import { playOrPause, startTransport } from "./sequence/transport.js";
import { resetView, startCamera } from "./view/camera.js";
import { startCompare } from "./view/compare.js";
import { startLight } from "./view/light.js";
import { startPictures } from "./view/pictures.js";
import { startViewport } from "./view/viewport.js";

function showHeader() {
    const title = `${documentName()} · pica200 studio`;
    if (document.title !== title) [document.title, byId("title").textContent] = [title, documentName()];
    byId("unsaved").hidden = Object.keys(editsOf()).length === 0;
    for (const direction of /** @type {const} */ (["undo", "redo"])) inputById(direction).disabled = state[direction].length === 0;
}

/**
 * @param {KeyboardEvent} event
 * @returns {(() => unknown) | undefined}
 */
function shortcutOf({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
    if (!(target instanceof Element) || target.closest("dialog") || altKey) return undefined;
    if (ctrlKey || metaKey) {
        const undoing = { z: () => travel(shiftKey ? "redo" : "undo"), y: () => travel("redo") };
        return { s: () => (shiftKey ? saveSceneAs() : saveScene()), ...(target.matches("[data-typing]") ? {} : undoing) }[key.toLowerCase()];
    }
    if (target.matches("select, [type=text], [type=number]")) return undefined;
    if (key === " ") return target.matches("button, summary, [type=checkbox], [type=color]") ? undefined : playOrPause;
    return key === "f" ? resetView : undefined;
}

addEventListener("keydown", (event) => {
    const action = shortcutOf(event);
    if (!action) return;
    event.preventDefault();
    action();
});
// Looking around is no work to lose.
addEventListener("beforeunload", (event) => Object.keys(editsOf()).some((key) => key !== "camera") && event.preventDefault());
byId("undo").onclick = () => travel("undo");
byId("redo").onclick = () => travel("redo");
byId("save-scene").onclick = () => saveScene();
byId("save-preset").onclick = savePreset;
on("change", showHeader);
showHeader();

startViewport();
startCamera(explainClick);
startLight();
startCompare();
startTabs();
startLook();
startStaging();
startStages();
startPixel();
startTransport();
startTracks();
startExports();
startPictures();
