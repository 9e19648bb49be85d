// A labelled control for one value of the document, with buttons to reset it and to key it.
/** @import {Json, Path} from "../core/types.js" */
/** @import {Control, Setter} from "./controls.js" */
import { valueAt, withValue } from "../core/document.js";
import { make, rebuild } from "../core/dom.js";
import { keyAt, keysOf, setValue, trackName, withKey, withKeyedValue } from "../core/keys.js";
import { edit, state } from "../core/store.js";

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {Path} path
 * @property {(label: string, set: Setter) => Control} control
 * @property {Json} value To show, and to give a new key. Null has no key.
 * @property {string} [group]
 * @property {string} [help]
 * @property {unknown} [shape] Whatever else the control was built from.
 * @property {Setter} [set] For a change that takes more than setting the value.
 * @property {boolean} [still] It cannot be animated.
 * @property {boolean} [shared] Other fields change the same value, so it has no reset of its own.
 * @property {boolean} [mixed]
 */

/** @type {WeakMap<Element, ((field: Field) => void)[]>} */
const refreshers = new WeakMap();
/** @type {Map<string, boolean>} */
const openGroups = new Map([["Material", false], ["Parts", false]]);

/** @param {Field} field */
function buildRow(field) {
    const { label, path } = field;
    const track = trackName(path);
    /** @type {Setter} */
    const set = (value) => (field.set ? field.set(value) : setValue(path, value));
    const control = field.control(label, set);
    const reset = make("button", { ariaLabel: `Reset ${label}`, title: "Reset" }, "↺");
    reset.onclick = () =>
        keysOf(track).length > 0 ? edit(withValue(state.document, ["timeline", track], undefined)) : set(undefined);
    const key = make("button", { ariaLabel: `Key ${label}`, title: "Add or remove a key at the playhead" });
    key.onclick = () => edit(keyAt(track) ? withKey(track, keyAt(track), undefined) : withKeyedValue(track, field.value));
    const row = make("div", { className: field.shared ? "field listed" : "field" },
        make("span", { title: field.help ?? label }, label),
        make("div", { className: "control" }, ...control.parts),
        make("div", { className: "actions" }, reset, key));

    const refresh = (/** @type {Field} */ now) => {
        field = now;
        control.show(field.value);
        const isKeyed = keysOf(track).length > 0;
        reset.disabled = field.shared ?? (!isKeyed && valueAt(state.document, path) === undefined);
        key.disabled = Boolean(field.still) || field.value === null;
        key.textContent = keyAt(track) ? "◆" : "◇";
        key.classList.toggle("keyed", isKeyed);
        row.classList.toggle("changed", !reset.disabled);
        row.classList.toggle("mixed", Boolean(field.mixed));
    };
    return { row, refresh };
}

/**
 * @param {Element} parent
 * @param {Field[]} fields
 */
export function showFields(parent, fields) {
    const focused = parent.contains(document.activeElement) ? document.activeElement : null;
    rebuild(parent, fields.map(({ path, group, shape }) => [path, group, shape]), () => {
        const rows = fields.map(buildRow);
        refreshers.set(parent, rows.map(({ refresh }) => refresh));
        return [...new Set(fields.map(({ group }) => group))].flatMap((group) => {
            const members = rows.filter((_, index) => fields[index].group === group).map(({ row }) => row);
            if (!group) return /** @type {HTMLElement[]} */ (members);
            const section = make("details", { open: openGroups.get(group) ?? true }, make("summary", {}, group), ...members);
            section.ontoggle = () => openGroups.set(group, section.open);
            return [section];
        });
    });
    refreshers.get(parent)?.forEach((refresh, index) => refresh(fields[index]));
    if (focused && !focused.isConnected)
        [...parent.querySelectorAll("select")].find((select) => select.ariaLabel === focused.ariaLabel)?.focus();
}
