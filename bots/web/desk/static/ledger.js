// The server reads one stretch of the ledger at a time. This goes on until the page is full.
const body = document.querySelector("tbody");
const further = document.getElementById("further");
const found = () => body.querySelectorAll(".entry").length;

while (further.isConnected && found() < Number(further.dataset.rows)) {
  const response = await fetch(further.href, { redirect: "error" });
  if (!response.ok) break;
  const older = new DOMParser().parseFromString(await response.text(), "text/html");
  body.append(...older.querySelectorAll(".entry"));
  const next = older.getElementById("further");
  if (next) further.href = next.getAttribute("href");
  else further.remove();
  const note = body.querySelector(".nothing");
  if (found()) note?.remove();
  else if (!next) note.replaceWith(older.querySelector(".nothing"));
}
