// A wipe between the picture and a golden or a console's screenshot. The file never leaves the browser.
import { byId, canvasById, contextOf, inputById } from "../core/dom.js";
import { on } from "../core/store.js";
import { notify } from "../files/dialog.js";

/** @type {ImageBitmap | undefined} */
let reference;

/** @param {HTMLCanvasElement} canvas */
const pixelsOf = (canvas) => new Uint32Array(contextOf(canvas).getImageData(0, 0, canvas.width, canvas.height).data.buffer);

function showReference() {
    if (!reference) return;
    const [picture, canvas] = [canvasById("picture"), canvasById("reference")];
    Object.assign(canvas, { width: picture.width, height: picture.height });
    // Matching the width also suits an enlarged screenshot, and one with the bottom screen below the top one.
    const context = Object.assign(contextOf(canvas), { imageSmoothingEnabled: false });
    context.drawImage(reference, 0, 0, canvas.width, (reference.height * canvas.width) / reference.width);
    const theirs = pixelsOf(canvas);
    const count = pixelsOf(picture).reduce((sum, pixel, index) => sum + Number(pixel !== theirs[index]), 0);
    byId("difference").textContent = count === 0 ? "Identical" : `Pixels that differ: ${count.toLocaleString("en")}`;
    if (reference.width !== canvas.width) byId("difference").append(`, scaled from ${reference.width}×${reference.height}`);
}

function showWipe() {
    const share = inputById("wipe").valueAsNumber;
    byId("reference").style.clipPath = `inset(0 ${100 - share}% 0 0)`;
    byId("divider").style.left = `${share}%`;
}

/** @param {File} [file] */
async function compareWith(file) {
    reference = file && (await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => undefined));
    if (file && !reference) notify(`${file.name} is not a picture that the browser can read`);
    for (const id of ["reference", "divider", "wipe", "difference"]) byId(id).hidden = !reference;
    byId("compare").textContent = reference ? "Stop comparing" : "Compare…";
    inputById("reference-file").value = "";
    showWipe();
    showReference();
}

export function startCompare() {
    const chooser = inputById("reference-file");
    byId("compare").onclick = () => (reference ? compareWith() : chooser.click());
    chooser.onchange = () => compareWith(chooser.files?.[0]);
    byId("wipe").oninput = showWipe;
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        compareWith(event.dataTransfer?.files[0]);
    });
    on("picture", showReference);
}
