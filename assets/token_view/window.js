// Keeps only the chunks near the viewport in the page. Two spacers stand in for the rest.

const MARGIN = 120;
// Browsers cannot scroll much further than this, so the guesses of a vast text are shrunk.
const TALLEST = 6e6;

class ChunkWindow {
  constructor(scroller, onScroll) {
    this.scroller = scroller;
    this.above = element("div");
    this.below = element("div");
    this.shown = new Map();
    this.heights = [];
    this.position = { index: 0, fraction: 0 };
    scroller.append(this.above, this.below);
    scroller.onscroll = () => {
      if (scroller.scrollTop === this.placedAt || !this.heights.length) return;
      this.moveTo(this.locate());
      onScroll(this.position);
    };
  }

  /** Chunks whose key is unchanged stay as they are. */
  reset(edges, draw, keyOf, viewport) {
    Object.assign(this, { draw, keyOf, viewport });
    const pixelsPerCharacter = Math.min(0.8, TALLEST / edges.at(-1));
    this.heights = edges.slice(1).map((end, i) => (end - edges[i]) * pixelsPerCharacter);
    this.removeWhere((index, chunk) => index >= this.heights.length || chunk.key !== keyOf(index));
  }

  removeWhere(test) {
    for (const [index, chunk] of this.shown) {
      if (!test(index, chunk)) continue;
      chunk.remove();
      this.shown.delete(index);
    }
  }

  heightOf(from, to) {
    let sum = 0;
    for (let index = from; index < to; index++) sum += this.heights[index];
    return sum;
  }

  locate() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    if (scrollTop + clientHeight >= scrollHeight - 1) return { index: Infinity, fraction: 1 };
    let [index, left] = [0, scrollTop];
    while (index < this.heights.length - 1 && left >= this.heights[index]) {
      left -= this.heights[index++];
    }
    return { index, fraction: left / this.heights[index] };
  }

  moveTo({ index, fraction }) {
    const count = this.heights.length;
    const anchor = Math.min(index, count - 1);
    let [first, last] = [anchor, anchor];
    let inside = 0;
    if (count) {
      inside = fraction * this.measure(anchor);
      let [before, after] = [inside, this.heights[anchor] - inside];
      while (after < this.viewport + MARGIN && last < count - 1) after += this.measure(++last);
      const needed = MARGIN + Math.max(this.viewport - after, 0);
      while (before < needed && first > 0) before += this.measure(--first);
    }
    this.removeWhere((shown) => shown < first || shown > last);
    this.above.style.height = `${this.heightOf(0, first)}px`;
    this.below.style.height = `${this.heightOf(last + 1, count)}px`;
    const top = this.heightOf(0, anchor) + inside;
    // Setting it needlessly would cut a smooth scroll short.
    if (Math.abs(this.scroller.scrollTop - top) > 1) this.scroller.scrollTop = top;
    this.placedAt = this.scroller.scrollTop;
    this.position = count ? { index: anchor, fraction } : { index: 0, fraction: 0 };
  }

  measure(index) {
    if (!this.shown.has(index)) {
      const next = Math.min(...[...this.shown.keys()].filter((shown) => shown > index));
      const chunk = Object.assign(this.draw(index), { key: this.keyOf(index) });
      this.scroller.insertBefore(chunk, this.shown.get(next) ?? this.below);
      this.shown.set(index, chunk);
    }
    // A hidden view measures nothing; its guess keeps the whole text from being drawn.
    this.heights[index] = this.shown.get(index).offsetHeight || this.heights[index];
    return this.heights[index];
  }
}
