// What a page can do on the site beyond its Markdown. The pages are complete without it.
(() => {
  const ROWS_WORTH_A_FILTER = 4;
  const LONG_WORD = /\S{15}/;
  const MARKS = { "✅": "good", "❌": "bad", "⚠️": "wait", "⏳": "pending", "➖": "plain" };
  const MARK = new RegExp(`(${Object.keys(MARKS).join("|")})`);
  const page = document.currentScript.closest("article") ?? document.body;
  const all = (selector, within = page) => [...within.querySelectorAll(selector)];

  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  // The Markdown's marks are emoji, which a machine without their font shows, and prints, as empty boxes.
  function drawMarks() {
    const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    const marked = [];
    while (texts.nextNode()) {
      const text = texts.currentNode;
      if (MARK.test(text.data) && !text.parentElement.closest("code, pre, svg")) marked.push(text);
    }
    const drawn = (mark) => make("span", { className: `rp-mark rp-${MARKS[mark]}` }, mark);
    for (const text of marked) text.replaceWith(...text.data.split(MARK).map((part, index) => (index % 2 ? drawn(part) : part)));
  }

  function colourDiff(code) {
    const tones = { "+": "rp-good", "-": "rp-bad" };
    const coloured = (line) => (line[0] in tones ? make("span", { className: `rp-changed ${tones[line[0]]}` }, line) : line);
    code.replaceChildren(...code.textContent.split(/^/m).map(coloured));
  }

  // Citations

  function unfold(element) {
    let opened = false;
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
      opened ||= !fold.open;
      fold.open = true;
    }
    return opened;
  }

  function reveal(fragment) {
    const target = document.getElementById(fragment.slice(1));
    if (!target) return null;
    const unfiltered = target.closest("[hidden]")?.dispatchEvent(new Event("rp-unfilter", { bubbles: true }));
    return { target, opened: unfold(target) || unfiltered };
  }

  function followCitations() {
    // The folds open before the browser scrolls. A second click changes no address, and so fires nothing else.
    addEventListener("click", (event) => {
      const address = event.target.closest?.("a[href]")?.getAttribute("href");
      const target = address?.startsWith("#") && document.getElementById(address.slice(1));
      if (target) unfold(target);
    }, true);
    // Going back restores the reader's own place, unless that was folded away.
    addEventListener("hashchange", () => {
      const found = reveal(location.hash);
      if (found?.opened) found.target.scrollIntoView();
    });
    reveal(location.hash);
    addEventListener("load", () => {
      const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
      const found = reveal(location.hash);
      if (found && (arrived || found.opened)) found.target.scrollIntoView();
    });
  }

  // The theme marks the words of a search on the page that it leads to, and they may lie in a fold.
  function showSearchedWords() {
    if (!new URLSearchParams(location.search).has("h")) return;
    const observer = new MutationObserver(() => {
      const first = page.querySelector("mark[data-md-highlight]");
      if (!first) return;
      observer.disconnect();
      unfold(first);
      first.scrollIntoView({ block: "center" });
    });
    observer.observe(page, { childList: true, subtree: true });
  }

  function unfoldForPrint() {
    let closed = [];
    addEventListener("beforeprint", () => (closed = all("details:not([open])")).forEach((fold) => (fold.open = true)));
    addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)));
  }

  // On file:// a browser ignores `download` and shows the file. Its bytes come from the script beside it instead.
  function makeDownload(link) {
    link.download = link.pathname.split("/").pop();
    if (location.protocol !== "file:") return;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const script = make("script", { src: `${link.href}.js`, onerror: () => open(link.href) });
      script.onload = async () => {
        const packed = new Blob([Uint8Array.from(atob(script.dataset.gzip), (byte) => byte.charCodeAt(0))]);
        script.remove();
        const bytes = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
        const file = new Blob([bytes], { type: "application/octet-stream" });
        make("a", { href: URL.createObjectURL(file), download: link.download }).click();
      };
      document.head.append(script);
    });
  }

  // Lists and tables. What is chosen for each is kept in the address, which Back, a reload and a shared link restore.

  const keys = [];
  const keyFor = (what) => (keys.push(what), what + (keys.filter((key) => key === what).length - 1 || ""));

  function remember(choices) {
    const address = new URL(location);
    for (const [key, value] of Object.entries(choices)) {
      if (value) address.searchParams.set(key, value);
      else address.searchParams.delete(key);
    }
    if (document.getElementById(address.hash.slice(1))?.closest("[hidden]")) address.hash = "";
    history.replaceState(history.state, "", address);
  }

  function followAddress(show) {
    const restore = () => show(new URLSearchParams(location.search));
    addEventListener("popstate", restore);
    addEventListener("pageshow", restore);
    restore();
  }

  // "Not passed" is one word here, so that "pass" does not find it.
  function wordsOf(node) {
    if (node.matches?.(".rp-pill")) return node.textContent.replace("not ", "not");
    return node.data ?? [...node.childNodes].map(wordsOf).join(" ");
  }

  function startOfWord(word) {
    const before = /^\p{LC}/u.test(word) ? "(?<![\\p{LC}\\d])" : /^\d/.test(word) ? "(?<!\\d)" : "";
    return new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  }

  // `kindsOf` gives a row's labels, each of which may open with a sign.
  function filterBar(what, key, rows, choice, kindsOf) {
    const unsigned = (label) => label.replace(/^[✓✗!·] /, "");
    const known = rows.map((row) => ({ row, text: wordsOf(row), labels: kindsOf(row) }));
    const menu = new Map();
    for (const label of new Set(known.flatMap(({ labels }) => labels))) {
      menu.set(unsigned(label), menu.has(unsigned(label)) ? unsigned(label) : label);
    }
    const names = [...menu.keys()].sort();
    const words = make("input", { type: "search", ariaLabel: "Filter", placeholder: `Filter ${what}`, autocomplete: "off" });
    const kind = make("select", { ariaLabel: choice, hidden: !names.length }, new Option(`Any ${choice.toLowerCase()}`, ""));
    kind.append(...names.map((name) => new Option(menu.get(name), name)));
    const count = make("output");

    function apply() {
      const joined = (phrase, word) => (names.some((name) => name.startsWith(`not ${word}`)) ? `not${word}` : phrase);
      const wanted = words.value.toLowerCase().replace(/\bnot +(\S+)/g, joined).split(/\s+/).map(startOfWord);
      for (const { row, text, labels } of known) {
        row.hidden = !wanted.every((word) => word.test(text)) || (kind.value && !labels.map(unsigned).includes(kind.value));
      }
      count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
    }

    function choose() {
      apply();
      remember({ [key]: words.value, [`${key}-show`]: kind.value });
    }

    rows[0]?.parentElement.addEventListener("rp-unfilter", () => {
      words.value = kind.value = "";
      choose();
    });
    followAddress((chosen) => {
      words.value = chosen.get(key) ?? "";
      kind.selectedIndex = names.indexOf(chosen.get(`${key}-show`)) + 1;
      apply();
    });
    // Not the box's change event: Firefox fires that on going back, when the address is already the earlier one.
    words.oninput = kind.onchange = choose;
    return make("div", { className: "rp-filter" }, words, kind, count);
  }

  function filterTimeline(list) {
    const steps = [...list.children];
    const kindsOf = (step) => [
      ...all('a[href^="#finding-"]', step).map(() => "With a finding"),
      ...all(":scope > em:first-of-type", step).flatMap((source) => source.textContent.match(/^.+(?=:$)/) ?? []),
    ];
    list.classList.add("rp-steps");
    if (steps.length >= ROWS_WORTH_A_FILTER) list.before(filterBar("steps", keyFor("steps"), steps, "Step", kindsOf));
  }

  // An order is a column's name, after a minus if it descends.
  function makeSortable(table, key, rows) {
    const collator = new Intl.Collator("en", { numeric: true });
    const headers = [...table.tHead.rows[0].cells];
    const names = headers.map((header) => header.textContent.toLowerCase().replace(/\W+/g, ""));
    let current = "";

    function sort(order) {
      if (order === current) return;
      current = order;
      const column = names.indexOf(order.replace(/^-/, ""));
      const sign = order.startsWith("-") ? -1 : 1;
      headers.forEach((header, index) => (header.ariaSort = index !== column ? null : sign > 0 ? "ascending" : "descending"));
      const keyed = rows.map((row) => [row.cells[column]?.textContent ?? "", row]);
      keyed.sort(([a], [b]) => sign * collator.compare(a, b)).forEach(([, row]) => table.tBodies[0].append(row));
    }

    headers.forEach((header, column) => {
      function choose() {
        sort(current === names[column] ? `-${current}` : names[column]);
        remember({ [key]: current });
      }
      header.replaceChildren(make("button", { onclick: choose }, header.textContent));
    });
    followAddress((chosen) => sort(chosen.get(key) ?? ""));
  }

  function improveList(box) {
    const table = box.querySelector("table");
    const rows = [...table.tBodies[0].rows];
    const statesOf = (row) => all(".rp-pill", row).map((pill) => pill.textContent);
    const key = keyFor(box.dataset.filter);
    makeSortable(table, `${key}-sort`, rows);
    if ("always" in box.dataset || rows.length >= ROWS_WORTH_A_FILTER) {
      box.prepend(filterBar(box.dataset.filter, key, rows, "Status", statesOf));
    }
  }

  // For the style sheet, which makes cards of wide rows on a phone, and breaks only the words that need it.
  function labelCells(table) {
    const names = [...table.tHead.rows[0].cells].map((header) => header.textContent);
    table.dataset.columns = names.length > 3 || table.closest(".rp-table") ? "many" : "few";
    for (const cell of all("td", table)) {
      if (names[cell.cellIndex]) cell.dataset.label = names[cell.cellIndex];
      cell.classList.toggle("rp-long", LONG_WORD.test(cell.textContent));
    }
  }

  // The table of contents. The theme's own knows no folds, and on a phone it is shown only for pages of the navigation.

  function addContents() {
    const sections = all(":scope > h2[id], :scope > details > summary > a[id]:not([id^=finding-])").map((mark) => ({
      href: `#${mark.id}`,
      isFold: mark.matches("a"),
      name: (mark.matches("a") ? mark.parentElement.querySelector("b") ?? mark.parentElement : mark).textContent.replace(/¶$/, ""),
    }));
    const themes = all(".md-sidebar--secondary a", document);
    const itemOf = (href) => themes.find((link) => link.getAttribute("href") === href)?.parentElement;
    all("details :is(h2, h3)[id]").forEach((folded) => itemOf(`#${folded.id}`)?.remove());
    let parent = null;
    for (const { href, isFold, name } of sections) {
      if (!isFold) {
        parent = itemOf(href);
      } else if (parent) {
        if (!parent.querySelector("ul")) parent.append(make("nav", { className: "md-nav" }, make("ul", { className: "md-nav__list" })));
        const link = make("a", { className: "md-nav__link", href }, name);
        parent.querySelector("ul").append(make("li", { className: "md-nav__item" }, link));
      }
    }
    if (sections.length < 2) return;
    const links = sections.map(({ href, isFold, name }) => make("a", { href, className: isFold ? "rp-inner" : "" }, name));
    const menu = make("nav", { ariaLabel: "Contents" }, make("a", { href: "#" }, "Top"), ...links);
    const contents = make("details", { className: "rp-contents" }, make("summary", {}, "Contents"), menu);
    addEventListener("click", (event) => contents.firstChild.contains(event.target) || (contents.open = false));
    document.body.append(contents);
  }

  drawMarks();
  all("code.language-diff").forEach(colourDiff);
  all("table:has(> thead)").forEach(labelCells);
  all(".rp-table[data-filter]").forEach(improveList);
  all("details:has(> summary > #timeline) > ul").forEach(filterTimeline);
  all('.rp-links a[download], .rp-table a[href$="/bundle.json"]').forEach(makeDownload);
  addContents();
  followCitations();
  showSearchedWords();
  unfoldForPrint();
})();
