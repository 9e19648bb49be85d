// What the pages share: their filter, and the state that they keep in the address.

/** Whether the text holds each word of the filter, in any order and letter case. */
export function matches(/** @type {string} */ text, /** @type {string} */ filter) {
    const lower = text.toLowerCase();
    return filter.toLowerCase().split(/\s+/).every((word) => lower.includes(word));
}

/** "12 cases", or "3 of 12 cases". */
export function describeCount(/** @type {number} */ shown, /** @type {number} */ all, /** @type {string} */ noun) {
    return `${shown === all ? "" : `${shown} of `}${all} ${noun}${all === 1 ? "" : "s"}`;
}

/**
 * Keeps values in the address, without a step in the history. An empty one is left out.
 * @param {Record<string, string>} values
 */
export function remember(values) {
    const state = new URLSearchParams(location.hash.slice(1));
    for (const [key, value] of Object.entries(values)) {
        if (value) state.set(key, value);
        else state.delete(key);
    }
    history.replaceState(null, "", `#${state}`);
}

/**
 * Calls `restore` now, and whenever somebody changes the address.
 * @param {(state: URLSearchParams) => void} restore
 */
export function followAddress(restore) {
    window.onhashchange = () => restore(new URLSearchParams(location.hash.slice(1)));
    restore(new URLSearchParams(location.hash.slice(1)));
}
