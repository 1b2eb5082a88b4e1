// A text area reports only on blur or Ctrl+Enter, so press Ctrl+Enter whenever typing pauses.

const PAUSE_MS = 60;
const LONGEST_PAUSE_MS = 300;
let timer;

function commitSoon({ target, isComposing }) {
  if (!target.matches?.('[class*="st-key-live-"] textarea')) return;
  clearTimeout(timer);
  if (isComposing) return;
  const keys = { key: "Enter", code: "Enter", keyCode: 13, ctrlKey: true, bubbles: true };
  // Each commit sends the whole text, so a long one waits for a longer pause.
  const pause = Math.min(PAUSE_MS + target.textLength / 4000, LONGEST_PAUSE_MS);
  timer = setTimeout(() => target.dispatchEvent(new KeyboardEvent("keydown", keys)), pause);
}

// Chromium searches a text area behind a dialog for the caret at every frame: seconds for 1 MB.
// The text area keeps its own record of the caret, for when it is focused again.
function dropCaret({ target }) {
  const wasLeft = target.matches?.("textarea") && document.activeElement !== target;
  if (wasLeft) getSelection().removeAllRanges();
}

export default function () {
  const events = Object.entries({ input: commitSoon, compositionend: commitSoon, focusout: dropCaret });
  for (const event of events) document.addEventListener(...event);
  return () => events.forEach((event) => document.removeEventListener(...event));
}
