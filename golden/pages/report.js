import { describeCount, followAddress, matches, remember } from "./page.js";
// The report's list of cases and its viewer. All panes share one zoom and one centre.

/** @typedef {{ canvas: HTMLCanvasElement, shown: ImageData, values: ImageData }} Picture */
/** @typedef {{ x: number, y: number }} Point */

const MAX_ZOOM = 64;
const BLINK_MILLISECONDS = 500;
/** How near to the slider's line a drag takes hold of it, in CSS pixels. */
const GRIP = 12;

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const contextOf = (/** @type {HTMLCanvasElement} */ canvas) =>
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const viewer = byId("viewer");
const detail = byId("detail");
const panes = byId("panes");
const search = byId("search");
const wipe = byId("wipe");
const values = byId("values");
const zoomLabel = byId("zoom");
const worstButton = byId("worst");
const modeButtons = [...byId("modes").querySelectorAll("button")];
const entries = [...byId("cases").querySelectorAll("li")];

const view = {
    /** @type {Map<string, Picture>} */
    pictures: new Map(),
    plane: "color",
    wasReplaced: false,
    mode: "side",
    zoom: 1,
    centre: { x: 0, y: 0 },
    /** @type {Point | null} */
    worst: null,
    showsResult: false,
};
/** @type {HTMLLIElement | null} */
let current = null;
/** Counts the selections, since pictures can finish decoding out of order. */
let requests = 0;

/**
 * Takes apart what is shown and what may lie below it: its alpha, or its exact depths.
 * @param {HTMLImageElement} image
 * @returns {Promise<Picture>}
 */
async function decode(image) {
    await image.decode();
    const { below } = image.dataset;
    const rows = below ? image.naturalHeight / 2 : image.naturalHeight;
    const canvas = document.createElement("canvas");
    canvas.width = image.naturalWidth;
    canvas.height = image.naturalHeight;
    const context = contextOf(canvas);
    context.drawImage(image, 0, 0);
    const all = context.getImageData(0, 0, canvas.width, canvas.height).data;
    const shown = new ImageData(all.slice(0, 4 * canvas.width * rows), canvas.width);
    const lower = all.slice(shown.data.length);
    if (below === "alpha") for (let i = 0; i < lower.length; i += 4) shown.data[i + 3] = lower[i];
    canvas.height = rows;
    context.putImageData(shown, 0, 0);
    return { canvas, shown, values: below === "depth" ? new ImageData(lower, canvas.width) : shown };
}

/** The chosen mode needs pictures that a missing golden or a change of size does not have. */
function allows(/** @type {string} */ mode) {
    return mode === "side" || view.pictures.has(mode === "difference" ? "Difference" : "Golden");
}

function activeMode() {
    return allows(view.mode) ? view.mode : "side";
}

/** Where the picture's corner lies in a pane, in CSS pixels. */
function cornerIn(/** @type {HTMLCanvasElement} */ pane) {
    return {
        x: Math.round(pane.clientWidth / 2 - view.centre.x * view.zoom),
        y: Math.round(pane.clientHeight / 2 - view.centre.y * view.zoom),
    };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} role
 */
function drawPicture(context, role) {
    const picture = view.pictures.get(role)?.canvas;
    if (!picture) return;
    const corner = cornerIn(context.canvas);
    const place = /** @type {const} */ ([corner.x, corner.y, picture.width * view.zoom, picture.height * view.zoom]);
    // The pane's chequered background shows through the picture alone.
    context.fillStyle = getComputedStyle(document.body).backgroundColor;
    context.fillRect(0, 0, context.canvas.clientWidth, context.canvas.clientHeight);
    context.clearRect(...place);
    context.imageSmoothingEnabled = view.zoom < 1;
    context.drawImage(picture, ...place);
}

function sliderEdge(/** @type {HTMLCanvasElement} */ pane) {
    return Math.round((pane.clientWidth * wipe.valueAsNumber) / Number(wipe.max));
}

function drawSlider(/** @type {CanvasRenderingContext2D} */ context) {
    const { clientWidth: width, clientHeight: height } = context.canvas;
    const edge = sliderEdge(context.canvas);
    drawPicture(context, "Golden");
    context.save();
    context.rect(edge, 0, width - edge, height);
    context.clip();
    drawPicture(context, "Result");
    context.restore();
    context.fillStyle = "#2f7bf0";
    context.fillRect(edge - 1, 0, 2, height);
    context.fillRect(edge - 5, height - 40, 10, 28);
}

/** A frame around the worst pixel, large enough to find it at any zoom. */
function markWorst(/** @type {CanvasRenderingContext2D} */ context) {
    if (!view.worst) return;
    const corner = cornerIn(context.canvas);
    const side = Math.max(view.zoom + 4, 15);
    const left = corner.x + (view.worst.x + 0.5) * view.zoom - side / 2;
    const top = corner.y + (view.worst.y + 0.5) * view.zoom - side / 2;
    for (const [width, colour] of /** @type {const} */ ([[3, "#fff"], [1.5, "#d0007a"]])) {
        context.lineWidth = width;
        context.strokeStyle = colour;
        context.strokeRect(left, top, side, side);
    }
}

function captionOf(/** @type {string} */ role) {
    const [golden, result] = view.wasReplaced ? ["Old golden", "New golden"] : ["Golden", "Result"];
    return { Golden: golden, Result: result, slider: `${golden} | ${result}` }[role] ?? role;
}

function draw() {
    zoomLabel.textContent = view.zoom < 1 ? `${Math.round(view.zoom * 100)}%` : `${view.zoom}×`;
    for (const pane of panes.querySelectorAll("canvas")) {
        pane.width = Math.round(pane.clientWidth * devicePixelRatio);
        pane.height = Math.round(pane.clientHeight * devicePixelRatio);
        const context = contextOf(pane);
        context.scale(devicePixelRatio, devicePixelRatio);
        const blinking = view.showsResult ? "Result" : "Golden";
        const role = pane.dataset.role === "blink" ? blinking : (pane.dataset.role ?? "");
        if (role === "slider") drawSlider(context);
        else drawPicture(context, role);
        if (role === "Difference" || view.zoom >= 8) markWorst(context);
        /** @type {Element} */ (pane.previousElementSibling).textContent = captionOf(role);
    }
}

function fit() {
    const pane = panes.querySelector("canvas");
    if (!pane) return;
    const canvases = [...view.pictures.values()].map((picture) => picture.canvas);
    const width = Math.max(...canvases.map((canvas) => canvas.width));
    const height = Math.max(...canvases.map((canvas) => canvas.height));
    const room = Math.min(pane.clientWidth / width, pane.clientHeight / height);
    view.zoom = room < 1 ? room : Math.min(Math.floor(room), MAX_ZOOM);
    view.centre = { x: width / 2, y: height / 2 };
    draw();
}

/** Steps to the next power of two. `offset`, from the pane's centre, stays over the same pixel. */
function zoomBy(/** @type {1 | -1} */ step, offset = { x: 0, y: 0 }) {
    const level = Math.log2(view.zoom);
    const zoom = Math.min(Math.max(2 ** ((step > 0 ? Math.floor(level) : Math.ceil(level)) + step), 0.25), MAX_ZOOM);
    const shift = 1 / view.zoom - 1 / zoom;
    view.centre = { x: view.centre.x + offset.x * shift, y: view.centre.y + offset.y * shift };
    view.zoom = zoom;
    draw();
}

/** What the buffer holds: four channels, a depth or a stencil value. */
function numbersOf(/** @type {number[]} */ rgba) {
    if (view.plane === "depth") return [(rgba[0] << 16) | (rgba[1] << 8) | rgba[2]];
    return view.plane === "stencil" ? [rgba[0]] : rgba;
}

function showValues(/** @type {Point | null} */ point) {
    values.replaceChildren();
    if (!point) return;
    const add = (/** @type {string} */ text) => {
        const span = values.appendChild(document.createElement("span"));
        span.textContent = text;
        return span;
    };
    add(`Pixel ${point.x},${point.y}`);
    const found = ["Golden", "Result"].flatMap((role) => {
        const picture = view.pictures.get(role);
        if (!picture) return [];
        const { width, height } = picture.values;
        if (point.x < 0 || point.y < 0 || point.x >= width || point.y >= height) return [];
        const start = 4 * (point.y * width + point.x);
        const rgba = [...picture.values.data.subarray(start, start + 4)];
        const [red, green, blue, alpha] = picture.shown.data.subarray(start, start + 4);
        const swatch = document.createElement("i");
        swatch.style.background = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
        add(`${captionOf(role)} ${numbersOf(rgba).join(", ")}`).prepend(swatch);
        return [numbersOf(rgba)];
    });
    if (found.length < 2) return;
    const changes = found[1].map((value, channel) => value - found[0][channel]);
    add(`Change ${changes.map((change) => (change > 0 ? `+${change}` : change)).join(", ")}`);
}

function makePane(/** @type {string} */ role) {
    const pane = document.createElement("canvas");
    pane.dataset.role = role;
    const isOnLine = (/** @type {PointerEvent} */ event) =>
        role === "slider" && Math.abs(event.offsetX - sliderEdge(pane)) <= GRIP;
    let dragsLine = false;
    pane.onpointerdown = (event) => {
        pane.setPointerCapture(event.pointerId);
        dragsLine = isOnLine(event);
    };
    pane.onpointermove = (event) => {
        if (event.buttons === 0) pane.style.cursor = isOnLine(event) ? "ew-resize" : "";
        if (event.buttons === 1 && dragsLine) {
            wipe.valueAsNumber = (event.offsetX / pane.clientWidth) * Number(wipe.max);
            draw();
        } else if (event.buttons === 1) {
            view.centre.x -= event.movementX / view.zoom;
            view.centre.y -= event.movementY / view.zoom;
            draw();
        }
        const corner = cornerIn(pane);
        showValues({
            x: Math.floor((event.offsetX - corner.x) / view.zoom),
            y: Math.floor((event.offsetY - corner.y) / view.zoom),
        });
    };
    pane.onpointerleave = () => showValues(view.worst);
    pane.ondblclick = (event) =>
        zoomBy(event.shiftKey ? -1 : 1, {
            x: event.offsetX - pane.clientWidth / 2,
            y: event.offsetY - pane.clientHeight / 2,
        });
    pane.title = "Drag to move. Double-click to zoom in, with Shift to zoom out.";
    const figure = document.createElement("figure");
    figure.append(document.createElement("figcaption"), pane);
    return figure;
}

function layOut() {
    const mode = activeMode();
    for (const button of modeButtons) {
        button.ariaPressed = String(button.dataset.mode === mode);
        button.disabled = !allows(button.dataset.mode ?? "");
    }
    wipe.hidden = mode !== "slider";
    worstButton.disabled = !view.worst;
    const roles = mode === "side" ? [...view.pictures.keys()] : [mode === "difference" ? "Difference" : mode];
    panes.replaceChildren(...roles.map(makePane));
}

const nameOf = (/** @type {HTMLLIElement} */ entry) => entry.querySelector(".name")?.textContent ?? "";

/** Shows a case: the buffer of this plane, or else the first that changed. */
async function select(/** @type {HTMLLIElement} */ entry, wantedPlane = "") {
    current?.querySelector("button")?.removeAttribute("aria-current");
    entry.querySelector("button")?.setAttribute("aria-current", "true");
    current = entry;
    const request = ++requests;
    const [head, ...buffers] = /** @type {HTMLTemplateElement} */ (entry.querySelector("template")).content.children;
    const chosen = buffers.find((each) => each.getAttribute("data-plane") === wantedPlane) ?? buffers[0];
    const buffer = /** @type {HTMLElement} */ (chosen ? document.importNode(chosen, true) : document.createElement("div"));
    const images = [...buffer.querySelectorAll("img")];
    const pictures = await Promise.all(images.map(decode));
    if (request !== requests) return;

    const { plane = "color", verdict, x, y } = buffer.dataset;
    view.pictures = new Map(images.map((image, index) => [image.alt, pictures[index]]));
    view.plane = plane;
    view.wasReplaced = verdict === "updated";
    view.worst = x === undefined ? null : { x: Number(x), y: Number(y) };
    viewer.hidden = images.length === 0;
    const heading = document.importNode(head, true);
    for (const tab of heading.querySelectorAll(".tabs button")) {
        tab.ariaPressed = String(tab.getAttribute("data-plane") === plane);
        tab.addEventListener("click", () => choose(entry, tab.getAttribute("data-plane") ?? ""));
    }
    heading.append(viewer);
    detail.replaceChildren(heading, buffer);
    detail.scrollTop = 0;
    layOut();
    fit();
    showValues(view.worst);
}

function choose(/** @type {HTMLLIElement} */ entry, plane = "") {
    remember({ case: nameOf(entry), buffer: plane });
    return select(entry, plane);
}

const accept = document.getElementById("accept");
const acceptEverything = accept?.querySelector("code")?.textContent ?? "";

/** The command at the top accepts the cases that the list shows, and no others. */
function offerToAccept(/** @type {HTMLLIElement[]} */ shown) {
    if (!accept) return;
    const options = shown.flatMap((entry) => entry.dataset.accept || []);
    const isAll = options.length === entries.filter((entry) => entry.dataset.accept).length;
    const [purpose, command, copy] = accept.children[0].children;
    accept.hidden = options.length === 0;
    purpose.textContent = isAll ? "Accept all" : `Accept all shown (${options.length})`;
    command.textContent = isAll ? acceptEverything : accept.dataset.start + options.join("");
    copy.textContent = "Copy";
}

/** Returns the entries that are left. */
function applyFilter() {
    for (const entry of entries) entry.hidden = !matches(entry.dataset.words ?? "", search.value);
    const shown = entries.filter((entry) => !entry.hidden);
    byId("count").textContent = describeCount(shown.length, entries.length, "case");
    offerToAccept(shown);
    return shown;
}

for (const entry of entries) entry.onclick = () => choose(entry);
for (const button of modeButtons) {
    button.onclick = () => {
        view.mode = button.dataset.mode ?? "side";
        layOut();
        if (view.zoom < 8) fit();
        else draw();
    };
}
byId("in").onclick = () => zoomBy(1);
byId("out").onclick = () => zoomBy(-1);
byId("fit").onclick = fit;
worstButton.onclick = () => {
    if (!view.worst) return;
    view.centre = { x: view.worst.x + 0.5, y: view.worst.y + 0.5 };
    view.zoom = 16;
    draw();
};
wipe.oninput = draw;
window.onresize = draw;

search.oninput = () => {
    const shown = applyFilter();
    remember({ filter: search.value });
    if (current?.hidden && shown.length > 0) choose(shown[0]);
};

document.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target === wipe) return;
    event.preventDefault();
    const shown = entries.filter((entry) => !entry.hidden);
    const next = shown[shown.findIndex((entry) => entry === current) + step];
    next?.querySelector("button")?.focus();
    next?.click();
};

document.onclick = ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches(".copy") || !target.previousElementSibling) return;
    getSelection()?.selectAllChildren(target.previousElementSibling);
    // Unlike navigator.clipboard, this also works on a page that a CI server sends over plain HTTP.
    if (document.execCommand("copy")) target.textContent = "Copied";
};

setInterval(() => {
    if (activeMode() !== "blink") return;
    view.showsResult = !view.showsResult;
    draw();
}, BLINK_MILLISECONDS);

followAddress((state) => {
    search.value = state.get("filter") ?? "";
    const shown = applyFilter();
    const entry = entries.find((each) => nameOf(each) === state.get("case")) ?? shown[0] ?? entries[0];
    if (!entry) return;
    entry.scrollIntoView({ block: "nearest" });
    select(entry, state.get("buffer") ?? "");
});
