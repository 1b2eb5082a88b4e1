// Cuts a text into chunks, and draws one chunk of a split. Text only ever becomes text nodes.

const SHORTEST_CHUNK = 250;
const LONGEST_CHUNK = 2500;
const LONGEST_UNBROKEN = 20;
const TINTS = 5;
const IDS_LISTED = 6;
const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A chunk ends at a line end where there is one, since each chunk starts a line on screen. */
function cutIntoChunks(text) {
  const edges = [0];
  for (let start = 0; start < text.length; ) {
    const from = start + SHORTEST_CHUNK;
    const ahead = text.slice(from, start + LONGEST_CHUNK);
    const lineEnd = ahead.indexOf("\n");
    if (lineEnd >= 0) start = from + lineEnd + 1;
    else if (start + LONGEST_CHUNK >= text.length) start = text.length;
    else start = from + (ahead.includes(" ") ? ahead.lastIndexOf(" ") : lastCharacterStart(ahead));
    edges.push(start);
  }
  return { text, edges };
}

function lastCharacterStart(text) {
  return graphemes.segment(text).containing(text.length - 2).index || text.length;
}

/** Tokens that share a character, as a reader sees characters, are drawn as one group. */
function* groupsOf(split, start, end) {
  const slice = split.source.text.slice(start, end);
  const isEdge = new Uint8Array(slice.length + 1).fill(1);
  if (/[^\0-\x7f]/.test(slice)) {
    isEdge.fill(0, 0, slice.length);
    for (const { index } of graphemes.segment(slice)) isEdge[index] = 1;
  }
  const isLast = end === split.source.text.length;
  const within = (token) => token < split.length && (isLast || split.starts[token] < end);
  let reached = start;
  for (let token = split.tokenAt(start); within(token); ) {
    const group = { first: token, count: 0, start: Math.max(split.starts[token], start), end: 0 };
    while (group.start > reached && !isEdge[group.start - start]) group.start--;
    do {
      group.end = Math.min(Math.max(group.end, split.end(token++)), end);
      while (!isEdge[group.end - start]) group.end++;
      group.count++;
    } while (within(token) && split.starts[token] < group.end);
    if (group.start > reached) yield { count: 0, start: reached, end: group.start };
    yield group;
    reached = group.end;
  }
  if (reached < end) yield { count: 0, start: reached, end };
}

/** All that a chunk is drawn from, so that typing redraws only the chunks that it changes. */
function chunkKey(split, index, { showIds, showSpaces }) {
  const [start, end] = split.source.edges.slice(index, index + 2);
  const facts = [showIds, showSpaces, split.about.unknownId, start, split.tokenAt(start)];
  if (end > split.about.reach) return `awaited ${split.source.text.slice(start, end)}`;
  for (let token = facts.at(-1); token < split.length && split.starts[token] <= end; token++) {
    facts.push(split.id(token), split.starts[token], split.lengths[token]);
  }
  facts.push(split.about.windowEnd?.token);
  for (const spans of [split.dropped, split.highlights]) {
    const [from, to] = [start, end].map((edge) => firstWhere(spans.length, (i) => spans[i] > edge));
    facts.push(from % 2, spans.subarray(from, to).join(" "));
  }
  return `${facts} ${split.source.text.slice(start, end)}`;
}

function drawChunk(split, index, { showIds, showSpaces }) {
  const { text, edges } = split.source;
  const chunk = element("div", "chunk");
  let line = null;
  for (const group of groupsOf(split, edges[index], edges[index + 1])) {
    let position = group.start;
    for (const part of text.slice(group.start, group.end).split(/(?<=\n)/)) {
      if (!line) {
        line = chunk.appendChild(element("div", "line"));
        line.dir = "auto";
      }
      const piece = drawPiece(split, group, position, part, showSpaces);
      markWindow(split, group, piece, position === group.start && line);
      if (showIds) keepJoined(piece, text, position, position + part.length);
      const labelled = showIds && group.count && position === group.start;
      const fit = part.length < LONGEST_UNBROKEN ? "whole" : "";
      line.append(labelled ? element("ruby", fit, piece, idLabel(split, group)) : piece);
      // Without this, a line of labelled tokens would break only at spaces.
      if (labelled) line.append(element("wbr"));
      position += part.length;
      if (part.endsWith("\n")) line = null;
    }
  }
  return chunk;
}

/** Dim a piece that is past the context window. The first one gets a label, in `line`. */
function markWindow(split, { first, count }, piece, line) {
  const end = split.about.windowEnd?.token;
  if (end === undefined || !count || first + count <= end) return;
  piece.classList.add("past-window");
  if (line && first <= end) line.append(element("span", "window-end", "window ends"));
}

// Unicode's joining types D and C. Any Arabic letter but a bare hamza joins one of these before it.
const JOINS_BOTH_WAYS =
  "\u0620\u0626\u0628\u062a-\u062e\u0633-\u0647\u0649\u064a\u066e\u066f\u0678-\u0687" +
  "\u069a-\u06bf\u06c1\u06c2\u06cc\u06ce\u06d0\u06d1\u06fa-\u06fc\u06ff";
const JOINED = new RegExp(
  `(?<=[${JOINS_BOTH_WAYS}]\\p{Mn}*)(?![\u0621\u0674])(?=\\p{Lo}|\u0640)[\u0620-\u06ff]`,
  "uy",
);

/** A label ends the shaping of a word, so joiners stand in for the letters on either side. */
function keepJoined(piece, text, start, end) {
  for (const [name, edge] of [["joins-before", start], ["joins-after", end]]) {
    JOINED.lastIndex = edge;
    if (JOINED.test(text)) piece.classList.add(name);
  }
}

function idLabel(split, { first, count }) {
  const ids = Array.from({ length: Math.min(count, IDS_LISTED) }, (_, i) => split.id(first + i));
  return element("rt", "", ids.join(" ") + (count > IDS_LISTED ? " …" : ""));
}

function drawPiece(split, group, start, text, showSpaces) {
  const piece = element("span", group.count ? `token tint${group.first % TINTS}` : "gap");
  piece.group = group;
  for (let token = group.first; token < group.first + group.count; token++) {
    if (split.isUnknown(token)) piece.classList.add("unknown");
  }
  if (overlaps(split.highlights, start, start + text.length)) piece.classList.add("lit");
  if (group.count > 1) piece.classList.add("several");
  if (group.count > 1 && start === group.start) piece.style.backgroundImage = badge(group.count);
  if (!text) piece.classList.add("empty");

  const hasDropped = overlaps(split.dropped, start, start + text.length);
  for (const { segment, index } of hasDropped ? graphemes.segment(text) : [{ segment: text }]) {
    const from = start + index;
    const lost = hasDropped && overlaps(split.dropped, from, from + segment.length);
    writeText(lost ? piece.appendChild(element("s", "dropped")) : piece, segment, showSpaces);
  }
  return piece;
}

// An element for the count would break the joining of Arabic letters; a background does not.
function badge(count) {
  const width = 4 + 5.5 * String(count).length;
  const svg = `<svg xmlns='http://www.w3.org/2000/svg' width='${width}' height='10'>
    <rect width='${width}' height='10' rx='4' fill='#6b7190'/>
    <text x='${width / 2}' y='8.2' fill='#fff' font-size='9' font-family='sans-serif'
      font-weight='bold' text-anchor='middle'>${count}</text></svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}

// Joiners and direction marks are part of normal writing, so they are left to do their work.
const UNSEEN = /([\0-\x1f\x7f-\xa0\xad\u2000-\u200b\u2028-\u202f\u2060-\u2069\u3000\ufeff])/;
const SPACE_OR_UNSEEN = new RegExp(UNSEEN.source.replace("[", "[ "));
const SIGNS = { "\n": "↵", "\r": "␍" };

function writeText(parent, text, showSpaces) {
  text.split(showSpaces ? SPACE_OR_UNSEEN : UNSEEN).forEach((part, i) => {
    if (i % 2 === 0) return part && parent.append(part);
    if (part === " ") return parent.append(element("span", "space", part));
    if (part === "\t") return parent.append(element("span", "tab", part));
    const code = part.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    parent.append(element("span", SIGNS[part] ? "sign" : "code", SIGNS[part] ?? code));
  });
}
