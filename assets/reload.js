// Carries this tab's token across a reload. The token is in sessionStorage only between the two
// page loads, so a duplicated tab, which gets a copy of the storage, never has it.

const KEY = "tokcore.tab";
// Holds no secret. It tells the server to wait for the token before it draws the page.
const HINT = "tokcore_reload=1; max-age=20; path=/; samesite=strict";

function watchTab() {
  const [{ type }] = performance.getEntriesByType("navigation");
  const previous = (type !== "navigate" && sessionStorage.getItem(KEY)) || "";
  const tab = { previous, token: previous };
  sessionStorage.removeItem(KEY);
  addEventListener("pageshow", () => sessionStorage.removeItem(KEY));
  addEventListener("pagehide", () => {
    sessionStorage.setItem(KEY, tab.token);
    document.cookie = HINT;
  });
  return tab;
}

export default function ({ data, setStateValue }) {
  let tab = { previous: "" };
  try {
    tab = window.tokcoreTab ??= watchTab();
  } catch {
    // The browser denies storage, so a reload starts afresh.
  }
  if (data.answered) tab.previous = "";
  if (tab.previous || data.waiting) setStateValue("answer", { previous: tab.previous, to: data.token });
  else tab.token = data.token;
}
