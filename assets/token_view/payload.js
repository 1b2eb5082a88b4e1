// Reads what tokcore/ui/widgets/token_payload.py packs.

const ARRAY_OF_WIDTH = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function readPayload(data) {
  // A copy starts at offset 0, which the wider arrays need.
  const { buffer } = new Uint8Array(data);
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(utf8.decode(new Uint8Array(buffer, 4, headerLength)));
  const array = ([offset, length, width]) =>
    new ARRAY_OF_WIDTH[width](buffer, 4 + headerLength + offset, length);
  const texts = header.texts.map((place) => cutIntoChunks(utf8.decode(array(place))));
  const splits = header.panes.map((pane) => new Split(pane, texts[pane.text], array));
  return { ...header, splits };
}

function isSame(one, other) {
  let i = 0;
  if (one.length === other.length) while (i < one.length && one[i] === other[i]) i++;
  return i === one.length && i === other.length;
}

/** The first index below `length` for which `test` holds; it holds for all later ones too. */
function firstWhere(length, test) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Whether a position lies in one of the spans, given as start, end, start, end and so on. */
const isInside = (spans, position) => firstWhere(spans.length, (i) => spans[i] > position) % 2 === 1;

const overlaps = (spans, start, end) =>
  isInside(spans, start) || spans[firstWhere(spans.length, (i) => spans[i] > start)] < end;

class Split {
  constructor(pane, source, array) {
    this.about = pane;
    this.source = source;
    for (const name of ["entries", "lengths", "ids", "bytes", "byteEnds", "dropped", "highlights"]) {
      this[name] = array(pane[name]);
    }
    const steps = array(pane.steps);
    const starts = new Uint32Array(steps.length);
    for (let i = 0, position = 0; i < steps.length; i++) starts[i] = position += steps[i];
    this.starts = starts;
    this.length = starts.length;
    this.isWhole = pane.reach >= source.text.length;
  }

  end(token) {
    return this.starts[token] + this.lengths[token];
  }

  id(token) {
    return this.ids[this.entries[token]];
  }

  bytesOf(token) {
    const entry = this.entries[token];
    return this.bytes.subarray(entry ? this.byteEnds[entry - 1] : 0, this.byteEnds[entry]);
  }

  isUnknown(token) {
    return this.id(token) === this.about.unknownId;
  }

  /** The first token that reaches past a position, or is empty and stands at it. */
  tokenAt(position) {
    return firstWhere(this.length, (i) => this.end(i) > position || this.starts[i] >= position);
  }

  allIds() {
    return `[${Uint32Array.from(this.entries, (entry) => this.ids[entry]).join(", ")}]`;
  }
}
