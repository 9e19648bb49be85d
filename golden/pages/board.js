// Shows the rows that match the search and the ticked verdicts.
document.querySelector(".filters")?.addEventListener("input", () => {
    const inputs = [...document.querySelectorAll("input")];
    const wanted = inputs.find((input) => input.type === "search")?.value.toLowerCase() ?? "";
    const verdicts = inputs.filter((input) => input.checked).map((input) => input.value);
    for (const row of document.querySelector("tbody")?.rows ?? []) {
        const text = row.querySelector(".asset")?.textContent?.toLowerCase() ?? "";
        row.hidden = !verdicts.includes(row.dataset.verdict ?? "") || !text.includes(wanted);
    }
});
