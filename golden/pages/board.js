import { describeCount, followAddress, matches, remember } from "./page.js";
// Shows the rows that match the search and the ticked verdicts.

const [search, ...verdictBoxes] = document.querySelectorAll("input");
const count = /** @type {HTMLElement} */ (document.getElementById("count"));
const rows = [...(document.querySelector("tbody")?.rows ?? [])];

const hiddenVerdicts = () => verdictBoxes.filter((box) => !box.checked).map((box) => box.value);

function applyFilter() {
    const hidden = hiddenVerdicts();
    for (const row of rows) {
        const text = row.querySelector(".asset")?.textContent ?? "";
        row.hidden = hidden.includes(row.dataset.verdict ?? "") || !matches(text, search.value);
    }
    count.textContent = describeCount(rows.filter((row) => !row.hidden).length, rows.length, "asset");
}

document.querySelector(".filters")?.addEventListener("input", () => {
    applyFilter();
    remember({ filter: search.value, hide: hiddenVerdicts().join(" ") });
});

followAddress((state) => {
    search.value = state.get("filter") ?? "";
    for (const box of verdictBoxes) box.checked = !state.get("hide")?.split(" ").includes(box.value);
    applyFilter();
});
