// The editor of a look-up table: drag a point, click to add one, double-click or press Delete to remove it.
/** @import {Json} from "../core/types.js" */
/** @import {Control, Setter} from "./controls.js" */
import { objectOr } from "../core/document.js";
import { arrowOf, clamp, drag, make, rounded } from "../core/dom.js";
import { state } from "../core/store.js";
import { choiceControl, named, numberControl } from "./controls.js";

const [width, height, margin] = [320, 124, 12];
const mostPoints = 512;
const usualPower = 8;

/** @type {(tag: string, attributes: Record<string, string | number>) => SVGElement} */
const shape = (tag, attributes) => setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

/** @type {(element: SVGElement, attributes: Record<string, string | number>) => SVGElement} */
function setAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
}

/** @type {(label: string, range: number[], set: Setter) => Control} */
export function curveControl(label, [low, high], set) {
    let form = "points";
    /** @type {number[][]} */
    let points = [];
    let power = { power: usualPower, scale: 1 };
    let [left, right] = [low, high]; // the inputs in view

    const across = (/** @type {number} */ x) => margin + ((x - left) / (right - left)) * (width - 2 * margin);
    const down = (/** @type {number} */ y) => height - margin - clamp(y, 0, 1) * (height - 2 * margin);
    const grid = [0, 0.5, 1].map((share) => `M${across(low)} ${down(share)}H${across(high)}M${across(low + share * (high - low))} ${down(0)}V${down(1)}`);
    const [area, line, handles] = [shape("path", { class: "area" }), shape("path", { class: "line" }), shape("g", {})];
    const ends = [shape("text", { x: margin + 7, y: height - 2 }), shape("text", { x: width - margin - 7, y: height - 2, "text-anchor": "end" })];
    const graph = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label });
    const help = Object.assign(shape("title", {}), { textContent: "Click to add a point, drag to move it, double-click to remove it" });
    graph.append(help, shape("path", { class: "grid", d: grid.join("") }), ...ends, area, line, handles);

    /** @param {number} count */
    const powerPoints = (count) =>
        Array.from({ length: count + 1 }, (_, step) => [step / count, rounded(power.scale * (step / count) ** power.power, 3)]);

    function redraw() {
        const course = form === "power" ? powerPoints(100) : points;
        const steps = course.map(([x, y]) => (form === "steps" ? `H${across(x)}V${down(y)}` : `L${across(x)} ${down(y)}`));
        const path = `M${across(low)} ${down(course[0][1])}${steps.join("")}H${across(high)}`;
        line.setAttribute("d", path);
        area.setAttribute("d", `${path}V${down(0)}H${across(low)}`);
        const shown = form === "power" ? [] : points;
        while (handles.children.length > shown.length) handles.lastChild?.remove();
        while (handles.children.length < shown.length) handles.append(shape("circle", { tabindex: 0, role: "slider" }));
        shown.forEach(([x, y], index) => setAttributes(handleOf(index), {
            cx: across(x), cy: down(y), r: shown.length > 32 ? 1.5 : 4.5,
            "aria-label": `${label} point ${index + 1}`, "aria-valuetext": `${x}, ${y}`,
        }));
        [ends[0].textContent, ends[1].textContent] = [String(left), String(right)];
        powerRow.hidden = form !== "power";
    }

    // A glint's whole shape lies in the last hundredths of its table.
    const closeUp = make("button", { ariaLabel: `${label} close up`, ariaPressed: "false", title: "Fill the graph with the inner points" }, "Zoom");
    closeUp.onclick = () => {
        const inner = form === "power" ? [0.01 ** (1 / power.power), high] : points.map(([x]) => x).filter((x) => x > low && x < high);
        const isClose = closeUp.ariaPressed === "false" && inner.length > 0;
        const [first, last] = [Math.min(...inner), Math.max(...inner)];
        const room = Math.max(last - first, 0.03);
        [left, right] = isClose ? [rounded(Math.max(first - room, low), 2), rounded(Math.min(last + room, high), 2)] : [low, high];
        closeUp.ariaPressed = String(isClose);
        redraw();
    };

    const handleOf = (/** @type {number} */ index) => /** @type {SVGElement} */ (handles.children[index]);
    const indexOf = (/** @type {Event} */ event) => [...handles.children].findIndex((handle) => handle === event.target);

    /** @param {number[][]} changed */
    function commit(changed) {
        points = changed;
        redraw();
        set({ [form]: points });
    }

    /** @type {(index: number, point: number[]) => void} */
    function move(index, [x, y]) {
        const kept = [rounded(clamp(x, points[index - 1]?.[0] ?? low, points[index + 1]?.[0] ?? high), 3), rounded(clamp(y, 0, 1), 3)];
        commit(points.map((point, at) => (at === index ? kept : point)));
    }

    /** @param {number[]} point */
    function add(point) {
        const index = points.filter(([x]) => x <= point[0]).length;
        points = [...points.slice(0, index), point, ...points.slice(index)];
        move(index, point);
        handleOf(index).focus();
        return index;
    }

    /** @param {number} index */
    function remove(index) {
        if (index < 0 || points.length === 1) return;
        commit(points.filter((_, at) => at !== index));
        handleOf(Math.max(index - 1, 0)).focus();
    }

    /** @param {PointerEvent} event */
    function pointOf({ clientX, clientY }) {
        const box = graph.getBoundingClientRect();
        const [x, y] = [clientX - box.left, box.bottom - clientY].map((offset) => (offset * width) / box.width - margin);
        return [left + (x / (width - 2 * margin)) * (right - left), y / (height - 2 * margin)];
    }

    graph.onpointerdown = (start) => {
        if (form === "power" || start.button !== 0 || (indexOf(start) < 0 && points.length === mostPoints)) return;
        start.preventDefault();
        const index = indexOf(start) < 0 ? add(pointOf(start)) : indexOf(start);
        handleOf(index).focus();
        drag(start, (event) => move(index, pointOf(event)));
    };
    graph.ondblclick = (event) => remove(indexOf(event));
    graph.onkeydown = (event) => {
        const index = indexOf(event);
        const [x, y] = points[index];
        const [nextX, nextY] = points[index + 1] ?? [high, y];
        const arrow = arrowOf(event);
        const step = event.shiftKey ? 0.1 : 0.01;
        if (arrow) move(index, [x + arrow[0] * step * Math.max(right - left, 0.1), y + arrow[1] * step]);
        else if (event.key === "Delete" || event.key === "Backspace") remove(index);
        else if (event.key === "Enter") add([(x + nextX) / 2, (y + nextY) / 2]);
        else return;
        event.preventDefault();
    };

    const exponent = numberControl(`${label} power`, [1, 200], (value) => set({ ...power, power: value }));
    const powerRow = make("div", { className: "control" }, ...exponent.parts);
    const strips = () => state.opened.images.filter((name) => /\.(png|bmp|tga)$/i.test(name));
    const forms = choiceControl(
        `${label} form`,
        () => [["points", "Lines"], ["steps", "Steps"], ["power", "Power"], ...named(strips())],
        (choice) => {
            if (choice === "points" || choice === "steps") set({ [choice]: form === "power" ? powerPoints(8) : points });
            else set(choice === "power" ? power : choice);
        },
    );

    const show = (/** @type {Json} */ value) => {
        const curve = objectOr(value);
        form = ["power", "steps", "points"].find((name) => name in curve) ?? "";
        if (form === "power") power = { power: Number(curve.power), scale: Number(curve.scale ?? 1) };
        else points = /** @type {number[][]} */ (curve[form]);
        forms.show(form);
        exponent.show(power.power);
        redraw();
    };
    return { parts: [...forms.parts, closeUp, make("div", { className: "curve" }, graph, powerRow)], show };
}
