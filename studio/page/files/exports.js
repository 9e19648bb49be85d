// The Export menu. Files arrive as downloads.
import { ask, messageOf } from "../core/api.js";
import { byId, make } from "../core/dom.js";
import { viewRequest } from "../core/store.js";
import { notify } from "./dialog.js";
import { addToSuite, documentStem, saveSceneAs } from "./saving.js";

/** @type {(request: string, ending: string) => Promise<void>} */
async function download(request, ending) {
    const name = documentStem() + ending;
    notify(`Drawing ${name}…`);
    const href = URL.createObjectURL(new Blob([(await ask(request, viewRequest())).content]));
    make("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    notify(`Exported ${name}`);
}

async function copyCommand() {
    const { command } = (await ask("command", viewRequest())).facts;
    if (command) {
        await navigator.clipboard.writeText(command);
        notify(`Copied: ${command}`);
    } else if (await saveSceneAs("Options cannot say all of this, so the command needs a saved scene.\n")) {
        await copyCommand();
    }
}

/** @type {Record<string, () => Promise<unknown>>} */
const entries = {
    "Picture (PNG)": () => download("png", ".png"),
    "Animation (animated PNG)": () => download("animation", "-animation.png"),
    "Trace (CTF)": () => download("trace", ".ctf"),
    "Copy the command line": copyCommand,
    "Add to a suite…": addToSuite,
    "Save the scene as…": () => saveSceneAs(),
};

export function startExports() {
    for (const [label, action] of Object.entries(entries)) {
        const onclick = () => {
            byId("exports").hidePopover();
            action().catch((error) => notify(`Not exported: ${messageOf(error)}`));
        };
        byId("exports").append(make("button", { onclick }, label));
    }
}
