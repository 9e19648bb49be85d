import { messageOf } from "../core/api.js";
import { byId, make } from "../core/dom.js";

const noticeMilliseconds = 6000;
let timer = 0;

/** @param {string} text */
export function notify(text) {
    byId("notice").textContent = text;
    clearTimeout(timer);
    timer = window.setTimeout(() => (byId("notice").textContent = ""), noticeMilliseconds);
}

/**
 * Gives whether the user went ahead. If `submit` throws or gives false, the dialog stays open.
 * @param {{title: string, text: string, action: string, boxes?: Record<string, string>}} content
 * @param {(values: string[]) => Promise<boolean>} submit
 * @returns {Promise<boolean>}
 */
export function showDialog({ title, text, action, boxes = {} }, submit = async () => true) {
    const inputs = Object.values(boxes).map((value) => make("input", { type: "text", value, required: true, spellcheck: false }));
    const rows = Object.keys(boxes).map((label, index) => make("label", { className: "field" }, make("span", {}, label), inputs[index]));
    const fault = make("p", { className: "bad", role: "alert", hidden: true });
    // Enter alone never agrees to a question.
    const cancel = make("button", { type: "button", autofocus: inputs.length === 0, onclick: () => dialog.close() }, "Cancel");
    const form = make("form", {}, make("h2", {}, title), make("p", { className: "muted" }, text), ...rows, fault,
        make("footer", {}, make("button", { className: "primary" }, action), cancel));
    const dialog = make("dialog", { className: "panel", ariaLabel: title }, form);
    form.onsubmit = async (event) => {
        event.preventDefault();
        try {
            if (await submit(inputs.map((input) => input.value.trim()))) dialog.close("done");
        } catch (error) {
            Object.assign(fault, { hidden: false, textContent: messageOf(error) });
        }
    };
    document.body.append(dialog);
    dialog.showModal();
    inputs[0]?.select();
    return new Promise((resolve) => {
        dialog.onclose = () => {
            dialog.remove();
            resolve(dialog.returnValue === "done");
        };
    });
}
