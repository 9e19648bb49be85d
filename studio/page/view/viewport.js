// The picture's size, and what it shows.
import { byId, canvasById, clamp, fillSelect, selectById, titleOf } from "../core/dom.js";
import { on, state, update } from "../core/store.js";

const stageCount = 6;
const largestScale = 4;

function layOut() {
    const { width, height } = canvasById("picture");
    const shownWidth = width * (state.facts.pixel_aspect ?? 1);
    const room = byId("stage").getBoundingClientRect();
    // Whole pixels of the screen, so that all of the console's are equally large.
    const fitting = Math.floor(Math.min(room.width / shownWidth, room.height / height) * devicePixelRatio) / devicePixelRatio;
    const scale = Number(selectById("scale").value) || clamp(fitting, 1, largestScale);
    Object.assign(byId("frame").style, { width: `${shownWidth * scale}px`, height: `${height * scale}px` });
}

function listStops() {
    const { draw, stage } = state.view;
    const passes = Object.entries(state.facts.last_draws).filter(([name]) => state.facts.passes[name]?.target !== "shadow");
    /** @type {[object, string][]} */
    const stops = [[{}, "Finished picture"]];
    for (const [name, last] of passes) stops.push([{ draw: last }, `After pass: ${titleOf(name)}`]);
    for (let number = 0; number < stageCount; ++number) stops.push([{ stage: number }, `After stage ${number}`]);
    const chosen = JSON.stringify({ draw, stage });
    if (!stops.some(([stop]) => JSON.stringify(stop) === chosen))
        stops.push([{ draw, stage }, `After draw ${draw}${stage === undefined ? "" : `, stage ${stage}`}`]);
    fillSelect(selectById("stop"), stops.map(([stop, label]) => [JSON.stringify(stop), label]), chosen);
}

export function startViewport() {
    const choose = () => update({ view: { plane: selectById("plane").value, ...JSON.parse(selectById("stop").value) } });
    byId("plane").onchange = byId("stop").onchange = choose;
    byId("scale").onchange = layOut;
    new ResizeObserver(layOut).observe(byId("stage"));
    let shape = "";
    on("picture", () => {
        listStops();
        const now = [canvasById("picture").width, canvasById("picture").height, state.facts.pixel_aspect].join();
        if (now !== shape) layOut();
        shape = now;
    });
}
