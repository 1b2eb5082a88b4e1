export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  const field = parentElement.querySelector("input");
  button.textContent = data.label;
  field.value = data.text;
  button.onclick = () => {
    // navigator.clipboard is missing on a team's plain-HTTP server; this works everywhere.
    field.select();
    const copied = document.execCommand("copy");
    button.focus();
    button.textContent = copied ? "Copied" : "Select the link to copy it";
    setTimeout(() => (button.textContent = data.label), 2000);
  };
}
