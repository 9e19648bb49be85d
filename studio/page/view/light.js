// The ball that turns the key light.
import { arrowOf, byId, clamp, drag, rounded } from "../core/dom.js";
import { ownValue, withSetting } from "../core/keys.js";
import { lightPath } from "../core/scopes.js";
import { edit, on, state } from "../core/store.js";

const degreesPerPixel = 1.5;
const degreesPerArrow = 5;

/** @param {"yaw" | "pitch"} name */
const angle = (name) => Number(ownValue([...lightPath(), name]) ?? state.facts.light[name]);

/** @type {(yaw: number, pitch: number) => void} */
function aim(yaw, pitch) {
    const turned = withSetting(state.document, [...lightPath(), "yaw"], rounded(yaw - 360 * Math.round(yaw / 360), 1));
    edit(withSetting(turned, [...lightPath(), "pitch"], rounded(clamp(pitch, -90, 90), 1)), "light");
}

function showLight() {
    const [yaw, pitch] = [state.facts.light.yaw, state.facts.light.pitch].map((degrees) => (degrees * Math.PI) / 180);
    const ball = byId("ball");
    byId("light").hidden = !state.facts.light.directional;
    ball.classList.toggle("behind", Math.cos(yaw) < 0);
    ball.style.setProperty("--x", `${50 + 46 * Math.sin(yaw) * Math.cos(pitch)}%`);
    ball.style.setProperty("--y", `${50 - 46 * Math.sin(pitch)}%`);
}

export function startLight() {
    byId("light").onpointerdown = (start) => {
        const [yaw, pitch] = [angle("yaw"), angle("pitch")];
        drag(start, ({ clientX, clientY }) =>
            aim(yaw + (clientX - start.clientX) * degreesPerPixel, pitch + (start.clientY - clientY) * degreesPerPixel));
    };
    byId("light").onkeydown = (event) => {
        const arrow = arrowOf(event);
        if (!arrow) return;
        event.preventDefault();
        aim(angle("yaw") + arrow[0] * degreesPerArrow, angle("pitch") + arrow[1] * degreesPerArrow);
    };
    on("picture", showLight);
}
