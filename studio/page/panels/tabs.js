import { arrowOf, byId } from "../core/dom.js";
import { announce, state } from "../core/store.js";

const tabs = [...byId("tabs").querySelectorAll("button")];
const panelOf = (/** @type {Element} */ tab) => tab.getAttribute("aria-controls") ?? "";

function markTab() {
    for (const tab of tabs) {
        const isChosen = panelOf(tab) === state.tab;
        Object.assign(tab, { ariaSelected: String(isChosen), tabIndex: isChosen ? 0 : -1 });
        byId(panelOf(tab)).hidden = !isChosen;
    }
    byId("scope-row").hidden = state.tab === "pixel";
}

/** @param {string} panel */
export function showTab(panel) {
    state.tab = panel;
    markTab();
    if (state.facts.models) announce("tab");
}

export function startTabs() {
    tabs.forEach((tab, index) => {
        tab.onclick = () => showTab(panelOf(tab));
        tab.onkeydown = (event) => {
            const next = tabs.at((index + (arrowOf(event)?.[0] ?? 0)) % tabs.length);
            if (next === tab) return;
            next?.focus();
            next?.click();
        };
    });
    markTab();
}
