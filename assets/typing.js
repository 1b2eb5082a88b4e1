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

export default function () {
  const events = ["input", "compositionend"];
  for (const name of events) document.addEventListener(name, commitSoon);
  return () => events.forEach((name) => document.removeEventListener(name, commitSoon));
}
