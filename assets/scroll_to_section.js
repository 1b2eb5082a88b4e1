// A section opens below the fold, so scroll to it: once when it is chosen, not at each keystroke.

export default function ({ data, parentElement }) {
  if (parentElement.section === data) return;
  parentElement.section = data;
  const menu = document.querySelector(".st-key-sections");
  if (!menu || menu.getBoundingClientRect().top < innerHeight / 2) return;
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  menu.scrollIntoView({ block: "start", behavior: still ? "instant" : "smooth" });
}
