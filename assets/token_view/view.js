// The panes of one token view, and what they share.

const NARROWEST_PANE = 250;

class TokenView {
  constructor(parent) {
    this.panes = [];
    this.marked = [];
    this.grid = element("div", "panes");
    this.tooltip = new Tooltip();
    parent.append(this.grid, this.tooltip.box);
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.refit()));
    this.resizing.observe(this.grid);
  }

  update(data) {
    if (data === this.data) return;
    this.data = data;
    const { splits, ...options } = readPayload(data);
    this.point(null, null);
    for (const gone of this.panes.splice(splits.length)) gone.card.remove();
    while (this.panes.length < splits.length) {
      this.panes.push(new Pane(this));
      this.grid.append(this.panes.at(-1).card);
    }
    this.grid.style.setProperty("--height", `${options.height}px`);
    this.grid.classList.toggle("show-spaces", options.showSpaces);
    this.grid.classList.toggle("show-ids", options.showIds);
    this.panes.forEach((pane, i) => pane.describe(splits[i]));
    this.arrange();
    this.panes.forEach((pane) => pane.draw(options));
  }

  /** Rows of equal length: four panes that do not fit in one row stand two by two. */
  arrange() {
    this.width = this.grid.clientWidth;
    const fitting = Math.max(1, Math.floor(this.width / NARROWEST_PANE));
    const rows = Math.ceil(this.panes.length / fitting);
    this.grid.style.setProperty("--columns", Math.ceil(this.panes.length / rows) || 1);
  }

  refit() {
    if (this.grid.clientWidth === this.width) return;
    this.arrange();
    this.panes.forEach(({ window }) => window.moveTo(window.position));
  }

  twinsOf(pane) {
    return this.panes.filter((other) => other !== pane && other.split.source === pane.split.source);
  }

  follow(pane, position) {
    this.tooltip.hide();
    this.twinsOf(pane).forEach(({ window }) => window.moveTo(position));
  }

  /** Describe a piece, and mark the same characters in the other panes. */
  point(pane, piece) {
    this.marked.forEach((marked) => marked.classList.remove("marked"));
    this.marked = [];
    this.current = piece && { pane, group: piece.group };
    if (!piece?.isConnected) return this.tooltip.hide();
    const { start, end } = piece.group;
    this.marked = [
      ...pane.pieces().filter(({ group }) => group === piece.group),
      ...this.twinsOf(pane)
        .flatMap((twin) => twin.pieces())
        .filter(({ group }) => group.start < end && group.end > start),
    ];
    this.marked.forEach((marked) => marked.classList.add("marked"));
    this.tooltip.show(pane.split, piece);
  }
}

export default function ({ data, parentElement }) {
  parentElement.tokenView ??= new TokenView(parentElement);
  parentElement.tokenView.update(data);
  return () => parentElement.tokenView.resizing.disconnect();
}
