// Sorting and filtering for the lists, and opening a folded excerpt when a citation leads to it.
// The pages are complete without this.
(() => {
  const ROWS_WORTH_A_FILTER = 4;
  const collator = new Intl.Collator("en", { numeric: true });

  function makeSortable(table) {
    const headers = [...table.tHead.rows[0].cells];
    headers.forEach((header, column) => {
      const button = document.createElement("button");
      button.textContent = header.textContent;
      header.replaceChildren(button);
      button.addEventListener("click", () => {
        const ascending = header.getAttribute("aria-sort") !== "ascending";
        headers.forEach((each) => each.removeAttribute("aria-sort"));
        header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
        const body = table.tBodies[0];
        const keyed = [...body.rows].map((row) => [row.cells[column].textContent, row]);
        keyed.sort(([a], [b]) => (ascending ? 1 : -1) * collator.compare(a, b));
        keyed.forEach(([, row]) => body.append(row));
      });
    });
  }

  function makeFilterable(box, table) {
    const rows = [...table.tBodies[0].rows];
    const states = new Map(rows.map((row) => [row, [...row.querySelectorAll(".rp-pill")].map((e) => e.textContent)]));
    const words = Object.assign(document.createElement("input"), { type: "search", ariaLabel: "Filter" });
    words.placeholder = `Filter ${box.dataset.filter}`;
    const state = Object.assign(document.createElement("select"), { ariaLabel: "Status" });
    state.append(new Option("Any status", ""));
    [...new Set([...states.values()].flat())].sort().forEach((name) => state.append(new Option(name)));
    const count = document.createElement("output");

    function apply() {
      const wanted = words.value.toLowerCase().split(/\s+/);
      for (const row of rows) {
        const text = row.textContent.toLowerCase();
        row.hidden = !wanted.every((word) => text.includes(word)) || (state.value && !states.get(row).includes(state.value));
      }
      count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
    }

    const bar = Object.assign(document.createElement("div"), { className: "rp-filter" });
    bar.append(words, state, count);
    bar.addEventListener("input", apply);
    box.prepend(bar);
    apply();
  }

  function labelCells(table) {
    const names = [...table.tHead.rows[0].cells].map((header) => header.textContent);
    for (const row of table.tBodies[0].rows) {
      [...row.cells].forEach((cell, column) => (cell.dataset.label = names[column]));
    }
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }

  for (const box of document.querySelectorAll(".rp-table:not([data-ready])")) {
    const table = box.querySelector("table");
    box.dataset.ready = "";
    labelCells(table);
    makeSortable(table);
    if (box.dataset.filter && (box.dataset.always === "" || table.tBodies[0].rows.length >= ROWS_WORTH_A_FILTER)) makeFilterable(box, table);
  }
  addEventListener("hashchange", revealTarget);
  revealTarget();
})();
