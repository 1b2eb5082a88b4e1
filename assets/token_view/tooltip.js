// The ids and bytes of the token under the pointer or the keyboard.

const TOKENS_LISTED = 12;
const BYTES_LISTED = 24;
const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function spelled(bytes) {
  try {
    return JSON.stringify(strictUtf8.decode(bytes).slice(0, 40));
  } catch {
    return "part of a character";
  }
}

function hex(bytes) {
  const shown = [...bytes.subarray(0, BYTES_LISTED)].map((b) => b.toString(16).padStart(2, "0"));
  return shown.join(" ") + (bytes.length > BYTES_LISTED ? " …" : "");
}

function describeGroup(split, { first, count, start, end }) {
  const lost = overlaps(split.dropped, start, end);
  if (!count) return [lost ? "Dropped: no token holds this." : "White space that no token holds."];
  const [from, to] = [first + 1, first + count].map((number) => number.toLocaleString("en"));
  const place = count > 1 ? `Tokens ${from}–${to}` : `Token ${from}`;
  const rows = element("div", "rows");
  for (let token = first; token < first + Math.min(count, TOKENS_LISTED); token++) {
    const bytes = split.bytesOf(token);
    rows.append(
      element("b", "", `id ${split.id(token)}`),
      element("bdi", "", split.isUnknown(token) ? `unknown, ${spelled(bytes)}` : spelled(bytes)),
      element("code", "", hex(bytes)),
    );
  }
  const remarks = [`${place} of ${split.about.tokens.toLocaleString("en")}`];
  if (count > TOKENS_LISTED) remarks.push(`the first ${TOKENS_LISTED} are listed`);
  if (lost) remarks.push("what is struck out is dropped");
  return [rows, element("small", "", remarks.join("; "))];
}

class Tooltip {
  constructor() {
    this.box = element("div", "tooltip");
    this.box.role = "status";
    this.hide();
  }

  show(split, piece) {
    const { box } = this;
    box.replaceChildren(...describeGroup(split, piece.group));
    box.hidden = false;
    const target = piece.getClientRects()[0];
    const { offsetWidth: width, offsetHeight: height } = box;
    const fitsBelow = target.bottom + height + 16 < innerHeight;
    box.style.left = `${Math.max(8, Math.min(target.left, innerWidth - width - 8))}px`;
    box.style.top = `${fitsBelow ? target.bottom + 8 : target.top - height - 8}px`;
  }

  hide() {
    this.box.hidden = true;
  }
}
