// One tokenizer's card: its figures, and its split under pointer and keyboard.

async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A team's server on plain HTTP has no clipboard object.
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", write, { once: true });
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
}

class Pane {
  constructor(view) {
    this.view = view;
    this.parts = {};
    const part = (tag, name) => (this.parts[name] = element(tag, name));
    const figures = [part("b", "count"), part("span", "unit"), part("span", "density")];
    const header = element(
      "header",
      "",
      element("div", "naming", part("bdi", "title"), part("span", "alias"), part("button", "copy")),
      element("div", "figures", ...figures),
      element("div", "flags", part("span", "loss"), part("span", "changes"), part("a", "jump")),
    );
    this.scroller = element("div", "scroller");
    this.card = element("section", "pane", header, this.scroller, part("p", "note"));
    this.window = new ChunkWindow(this.scroller, (position) => view.follow(this, position));
    Object.assign(this.scroller, {
      tabIndex: 0,
      role: "group",
      onpointerover: ({ target }) => view.point(this, target.closest(".token, .gap")),
      onpointerleave: ({ pointerType }) => pointerType === "touch" || view.point(this, null),
      onblur: () => view.point(this, null),
      onkeydown: (event) => this.press(event),
    });
    this.parts.copy.onclick = () => this.copyIds();
    this.parts.jump.href = "#";
    this.parts.jump.onclick = (event) => {
      event.preventDefault();
      this.revealWindowEnd();
    };
  }

  describe(split) {
    const { title, alias, colour, density, loss, changes, tokens, note, countOnly } = split.about;
    const count = tokens?.toLocaleString("en") ?? "…";
    const unit = tokens === 1 ? "token" : "tokens";
    const labels = { title, alias, density, loss, changes, count, unit, note, copy: "Copy ids" };
    labels.jump = split.about.windowEnd ? "Go to where the window ends" : "";
    for (const [name, text = ""] of Object.entries(labels)) {
      if (this.parts[name].textContent !== text) this.parts[name].textContent = text;
    }
    this.card.classList.toggle("count-only", !!countOnly);
    this.card.style.setProperty("--own", colour);
    this.card.ariaLabel = this.parts.title.title = title;
    this.scroller.ariaLabel = `Split by ${title}. Left and right arrows step through the tokens.`;
    this.scroller.classList.toggle("has-lit", split.highlights.length > 0);
    this.split = split;
  }

  draw(options) {
    const { split } = this;
    const { text, edges, change } = split.source;
    const draw = (index) => {
      if (edges[index + 1] <= split.about.reach) return drawChunk(split, index, options);
      this.view.fetchWhole(split);
      return element("div", "line awaited", text.slice(edges[index], edges[index + 1]));
    };
    this.window.reset(edges, draw, (index) => chunkKey(split, index, options), options.height);
    const lit = split.highlights.slice(0, 8).join();
    this.window.moveTo(change === 0 ? { index: 0, fraction: 0 } : this.window.position);
    if (lit && (lit !== this.lit || change === 0)) {
      this.reveal(split.highlights[0], (piece) => piece.matches(".lit"));
    } else if (change) {
      this.reveal(change - 1, ({ group }) => group.end >= change);
    }
    this.lit = lit;
  }

  pieces() {
    return [...this.scroller.querySelectorAll(".token, .gap")];
  }

  /** Scroll to the first piece that passes `test`, which lies near a position in the text. */
  reveal(position, test) {
    const { edges } = this.split.source;
    const index = firstWhere(edges.length - 2, (i) => edges[i + 1] > position);
    if (!this.window.shown.has(index)) this.window.moveTo({ index, fraction: 0 });
    const piece = this.pieces().find(test);
    if (!piece) return null;
    const [inner, outer] = [piece.getClientRects()[0], this.scroller.getBoundingClientRect()];
    if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) {
      this.scroller.scrollTop += inner.top - outer.top - outer.height / 3;
      this.window.moveTo(this.window.locate());
    }
    return piece;
  }

  async revealWindowEnd() {
    const { windowEnd, reach } = this.split.about;
    if (!this.split.isWhole && windowEnd.position + LONGEST_CHUNK > reach) {
      await this.view.fetchWhole(this.split);
    }
    this.reveal(windowEnd.position, (piece) => piece.matches(".past-window"));
    this.view.follow(this, this.window.position);
  }

  press(event) {
    const { current } = this.view;
    if (event.key === "Escape") return this.view.point(this, null);
    if (event.key === "Home" || event.key === "End") {
      this.scroller.scrollTop = event.key === "Home" ? 0 : this.scroller.scrollHeight;
    } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      const from = current?.pane === this && current.group.count ? current.group : null;
      const ahead = event.key === "ArrowRight";
      const token = from ? from.first + (ahead ? from.count : -1) : this.firstInView();
      const holds = ({ group }) => group.first <= token && token < group.first + group.count;
      if (token >= 0 && token < this.split.length) {
        const piece = this.reveal(this.split.starts[token], holds);
        this.view.follow(this, this.window.position);
        this.view.point(this, piece);
      }
    } else return;
    event.preventDefault();
  }

  firstInView() {
    const { top } = this.scroller.getBoundingClientRect();
    const seen = (piece) => piece.group.count && piece.getBoundingClientRect().top >= top;
    return this.pieces().find(seen)?.group.first ?? -1;
  }

  async copyIds() {
    const { copy } = this.parts;
    const { isWhole } = this.split;
    if (!isWhole) {
      copy.textContent = "Fetching…";
      await this.view.fetchWhole(this.split);
    }
    copy.textContent = await copyText(this.split.allIds()).then(
      () => "Copied",
      // Some browsers copy only within moments of a click.
      () => (isWhole ? "Not allowed" : "Press again"),
    );
    setTimeout(() => (copy.textContent = "Copy ids"), 1500);
  }
}
