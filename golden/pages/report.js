// The report's list of cases and its viewer. All panes share one zoom and one centre.

/** @typedef {{ canvas: HTMLCanvasElement, values: ImageData }} Picture */
/** @typedef {{ x: number, y: number }} Point */

const MAX_ZOOM = 64;
const BLINK_MILLISECONDS = 500;

const byId = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const contextOf = (/** @type {HTMLCanvasElement} */ canvas) =>
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const viewer = byId("viewer");
const detail = byId("detail");
const panes = byId("panes");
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
    mode: "side",
    zoom: 1,
    centre: { x: 0, y: 0 },
    /** @type {Point | null} */
    worst: null,
    showsResult: false,
};
/** @type {HTMLLIElement | null} */
let current = null;

/**
 * Joins the colours with their alpha, which lies below them where there is any.
 * @param {HTMLImageElement} image
 * @returns {Promise<Picture>}
 */
async function decode(image) {
    await image.decode();
    const rows = Number(image.dataset.rows);
    const canvas = document.createElement("canvas");
    canvas.width = image.naturalWidth;
    canvas.height = image.naturalHeight;
    const context = contextOf(canvas);
    context.drawImage(image, 0, 0);
    const all = context.getImageData(0, 0, canvas.width, canvas.height).data;
    const exact = new ImageData(all.slice(0, 4 * canvas.width * rows), canvas.width);
    const alpha = all.subarray(exact.data.length);
    for (let i = 0; i < alpha.length; i += 4) exact.data[i + 3] = alpha[i];
    canvas.height = rows;
    context.putImageData(exact, 0, 0);
    return { canvas, values: exact };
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

function drawSlider(/** @type {CanvasRenderingContext2D} */ context) {
    const { clientWidth: width, clientHeight: height } = context.canvas;
    const edge = Math.round((width * wipe.valueAsNumber) / Number(wipe.max));
    drawPicture(context, "Golden");
    context.save();
    context.rect(edge, 0, width - edge, height);
    context.clip();
    drawPicture(context, "Result");
    context.restore();
    context.fillStyle = "#2f7bf0";
    context.fillRect(edge - 1, 0, 2, height);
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
        /** @type {Element} */ (pane.previousElementSibling).textContent = role === "slider" ? "Golden | Result" : role;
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
        const image = view.pictures.get(role)?.values;
        if (!image || point.x < 0 || point.y < 0 || point.x >= image.width || point.y >= image.height) return [];
        const start = 4 * (point.y * image.width + point.x);
        const rgba = [...image.data.subarray(start, start + 4)];
        const swatch = document.createElement("i");
        swatch.style.background = `rgb(${rgba.slice(0, 3).join(" ")} / ${rgba[3] / 255})`;
        add(`${role} ${numbersOf(rgba).join(", ")}`).prepend(swatch);
        return [numbersOf(rgba)];
    });
    if (found.length < 2) return;
    const changes = found[1].map((value, channel) => value - found[0][channel]);
    add(`Change ${changes.map((change) => (change > 0 ? `+${change}` : change)).join(", ")}`);
}

function makePane(/** @type {string} */ role) {
    const pane = document.createElement("canvas");
    pane.dataset.role = role;
    pane.onpointerdown = (event) => pane.setPointerCapture(event.pointerId);
    pane.onpointermove = (event) => {
        if (event.buttons === 1) {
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

async function select(/** @type {HTMLLIElement} */ entry) {
    current?.querySelector("button")?.removeAttribute("aria-current");
    entry.querySelector("button")?.setAttribute("aria-current", "true");
    current = entry;
    const template = /** @type {HTMLTemplateElement} */ (entry.querySelector("template"));
    const content = document.importNode(template.content, true);
    const images = [...content.querySelectorAll("img")];
    const pictures = await Promise.all(images.map(decode));
    if (current !== entry) return;

    const { plane = "color", x, y } = template.dataset;
    view.pictures = new Map(images.map((image, index) => [image.alt, pictures[index]]));
    view.plane = plane;
    view.worst = x === undefined ? null : { x: Number(x), y: Number(y) };
    viewer.hidden = images.length === 0;
    content.querySelector(".place")?.replaceWith(viewer);
    detail.replaceChildren(content);
    layOut();
    fit();
    showValues(view.worst);
}

for (const entry of entries) entry.onclick = () => select(entry);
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

const search = byId("search");
search.oninput = () => {
    const wanted = search.value.toLowerCase();
    for (const entry of entries) {
        const labels = [...entry.querySelectorAll(".name, .badge")];
        entry.hidden = !labels.some((label) => label.textContent?.toLowerCase().includes(wanted));
    }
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

if (entries.length > 0) await select(entries[0]);

export {};
