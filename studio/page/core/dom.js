const clickSlack = 2; // pixels

/**
 * A new element. Text among the children stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const inputById = /** @type {(id: string) => HTMLInputElement} */ (byId);
export const selectById = /** @type {(id: string) => HTMLSelectElement} */ (byId);
export const canvasById = /** @type {(id: string) => HTMLCanvasElement} */ (byId);

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Builds the children again only when what they are made from has changed, which keeps focus and drags alive.
 * @param {Element} parent
 * @param {unknown} source
 * @param {() => (Node | string)[]} build
 */
export function rebuild(parent, source, build) {
    const text = JSON.stringify(source);
    if (builtFrom.get(parent) === text) return;
    builtFrom.set(parent, text);
    parent.replaceChildren(...build());
}

/**
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 * @param {string} value
 */
export function fillSelect(select, options, value) {
    rebuild(select, options, () => options.map(([key, label]) => new Option(label, key)));
    if (select.value !== value) select.value = value;
}

/**
 * Shows a value in a box, unless the user is typing there.
 * @param {HTMLInputElement} input
 * @param {string | number} value
 */
export function showValue(input, value) {
    if (!input.dataset.typing) input.value = String(value);
    input.oninput ??= () => (input.dataset.typing = "yes");
    input.onblur ??= () => delete input.dataset.typing;
}

/**
 * Calls `take` with each number that is entered, within the box's limits.
 * @param {HTMLInputElement} input
 * @param {(value: number) => void} take
 */
export function onNumber(input, take) {
    input.onchange = () => {
        delete input.dataset.typing;
        if (input.value === "") return;
        take(clamp(input.valueAsNumber, Number(input.min || -Infinity), Number(input.max || Infinity)));
    };
}

/**
 * Follows the pointer that `start` put down, from when it has clearly moved until it lifts.
 * @param {PointerEvent} start
 * @param {(event: PointerEvent) => void} move
 * @param {() => void} [click] If it lifts without having moved.
 */
export function drag(start, move, click) {
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    let hasMoved = false;
    const follow = (/** @type {PointerEvent} */ event) => {
        if (event.pointerId !== start.pointerId) return;
        hasMoved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > clickSlack;
        if (hasMoved) move(event);
    };
    const lift = () => {
        dragging.abort();
        if (!hasMoved && start.button === 0) click?.();
    };
    addEventListener("pointermove", follow, options);
    addEventListener("pointerup", lift, options);
    addEventListener("pointercancel", () => dragging.abort(), options);
    addEventListener("selectstart", (event) => event.preventDefault(), options);
}

/**
 * An arrow key as a step right and up.
 * @param {KeyboardEvent} event
 * @returns {number[] | undefined}
 */
export const arrowOf = (event) => ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] })[event.key];

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(value: number, digits: number) => number} */
export const rounded = (value, digits) => Number(value.toFixed(digits));

/**
 * "light_table" as "Light table".
 * @param {string} name
 */
export const titleOf = (name) =>
    name.replace(/_/g, " ").replace(/color/g, "colour").replace(/^id$/, "ID").replace(/^./, (first) => first.toUpperCase());
