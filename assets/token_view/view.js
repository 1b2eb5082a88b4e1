// The panes of one token view, and what they share.

const NARROWEST_PANE = 250;
const LONGEST_EDIT = 200;

/** Where a small edit ends; 0 for another text, and null for the same one. */
function changeOf(before = "", after) {
  if (before === after) return null;
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const isSmall = after.length - head - tail <= LONGEST_EDIT && head + tail > 0;
  return isSmall ? after.length - tail : 0;
}

class TokenView {
  constructor(parent) {
    this.panes = [];
    this.marked = [];
    this.waiting = [];
    this.grid = element("div", "panes");
    this.tooltip = new Tooltip();
    parent.append(this.grid, this.tooltip.box);
    this.resizing = new ResizeObserver(() => requestAnimationFrame(() => this.refit()));
    this.resizing.observe(this.grid);
  }

  update(data) {
    // Streamlit hands over a new copy of the same data whenever a run starts.
    if (this.data && isSame(data, this.data)) return;
    this.data = data;
    const { splits, ...options } = readPayload(data);
    this.point(null, null);
    this.trackEdits(splits);
    for (const gone of this.panes.splice(splits.length)) gone.card.remove();
    while (this.panes.length < splits.length) {
      this.panes.push(new Pane(this));
      this.grid.append(this.panes.at(-1).card);
    }
    this.grid.style.setProperty("--height", `${options.height}px`);
    this.grid.classList.toggle("show-spaces", options.showSpaces);
    this.grid.classList.toggle("show-ids", options.showIds);
    this.arrange();
    this.panes.forEach((pane, i) => pane.describe(splits[i]));
    this.panes.forEach((pane) => pane.draw(options));
    if (splits.every(({ isWhole }) => isWhole)) this.waiting.splice(0).forEach((done) => done());
  }

  /** A vast text comes with its first tokens only. Its length tells the server which is meant. */
  fetchWhole({ about: { characters } }) {
    if (this.asked !== characters) this.setState("whole", (this.asked = characters));
    return new Promise((done) => this.waiting.push(done));
  }

  trackEdits(splits) {
    splits.forEach(({ source }, i) => {
      const before = this.panes[i]?.split.source.text;
      if (!("change" in source)) source.change = changeOf(before, source.text);
    });
  }

  /** Rows of equal length: four panes that do not fit in one row stand two by two. */
  arrange() {
    this.width ||= this.grid.clientWidth;
    const fitting = Math.max(1, Math.floor(this.width / NARROWEST_PANE));
    const rows = Math.ceil(this.panes.length / fitting);
    this.grid.style.setProperty("--columns", Math.ceil(this.panes.length / rows) || 1);
  }

  refit() {
    if (this.grid.clientWidth === this.width) return;
    this.width = this.grid.clientWidth;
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

export default function ({ data, parentElement, setStateValue }) {
  parentElement.tokenView ??= new TokenView(parentElement);
  parentElement.tokenView.setState = setStateValue;
  parentElement.tokenView.update(data);
  return () => parentElement.tokenView.resizing.disconnect();
}
