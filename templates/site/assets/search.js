// The theme's search reads `-`, `:` and the like as operators, so `--flag` is an error to it, and it offers any page
// that has a part of `src/money.py`. This hands it the bare words, and then keeps the pages that have what was typed.
window.Worker = class extends Worker {
  static SETUP = 0;
  static QUERY = 2;
  static RESULT = 3;
  #pages = new Map();
  #separator;
  #typed = "";

  constructor(...options) {
    super(...options);
    this.addEventListener("message", ({ data: message }) => {
      if (message?.type === Worker.RESULT && this.#separator) message.data.items = this.#ranked(message.data.items);
    });
  }

  postMessage(message, ...rest) {
    if (message?.type === Worker.SETUP && message.data?.docs) {
      this.#separator = new RegExp(`${message.data.config.separator}|\\\\`, "g");
      for (const { location, title, text } of message.data.docs) {
        this.#pages.set(location, { title: title.replace(/<.*?>/g, "").toLowerCase(), text: text.toLowerCase() });
      }
    } else if (message?.type === Worker.QUERY && this.#separator) {
      // The pages show only the start of a commit's id.
      this.#typed = message.data.trim().toLowerCase().replace(/\b([\da-f]{7})[\da-f]+\b/g, "$1");
      message = { ...message, data: this.#typed.replace(this.#separator, " ") };
    }
    super.postMessage(message, ...rest);
  }

  // Each result is a page's sections. A release or a task of that very name comes first, and then a title that has it.
  #ranked(results) {
    const typed = this.#typed.match(/[\p{L}\p{N}_./-]*[\p{L}\p{N}_]/gu) ?? [];
    const words = typed.map((word) => new RegExp(word.replaceAll(".", "\\.").replace(/^-/, "(?<![\\w-])-")));
    const rank = ({ location }) => {
      const { title, text } = this.#pages.get(location);
      if (/(^|\/)(releases|tasks)\//.test(location) && title.replace(/^(release|task) /, "") === this.#typed) return 3;
      return words.every((word) => word.test(title)) ? 2 : +words.every((word) => word.test(title) || word.test(text));
    };
    const better = (a, b) => b.rank - a.rank || b.score - a.score;
    const ranked = results.map((sections) => sections.map((section) => ({ ...section, rank: rank(section) })).sort(better));
    const exact = ranked.filter(([best]) => best.rank).sort(([a], [b]) => better(a, b));
    return exact.length ? exact.map((sections) => sections.filter(({ rank, parent }) => rank || !parent)) : results;
  }
};
