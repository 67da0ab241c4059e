// The forms work without this script. It sends them in the background and changes only what
// differs, so focus and half-typed words stay, and a screen reader hears just the news.

let queue = Promise.resolve();

function patch(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName || old.nodeType !== Node.ELEMENT_NODE) {
    return old.replaceWith(next);
  }
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const had = [...old.childNodes];
  const wanted = [...next.childNodes];
  wanted.forEach((child, index) => (had[index] ? patch(had[index], child) : old.append(child)));
  had.slice(wanted.length).forEach((child) => child.remove());
}

// Sideways only: scrollIntoView would also move the page away from the guide.
function centre(item) {
  const row = item.parentElement;
  row.scrollTo({ left: item.offsetLeft - (row.clientWidth - item.clientWidth) / 2 });
}

function showNews() {
  const news = [...document.querySelectorAll(".log")].filter((log) => log.querySelector(".fresh"));
  for (const log of news) log.scrollTop = log.scrollHeight;
  // Where the phones do not all fit, turn to one that has news, unless someone is typing.
  if (news.length && !document.querySelector("[name=words]:focus")?.value) {
    centre(news.at(-1).closest(".phone"));
  }
  centre(document.querySelector("[aria-current=true]"));
}

async function post(form, url, body) {
  const response = await fetch(url, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("main")) throw new Error(`the answer was ${response.status}`);
  patch(document.body, page.body);
  // A button that has been answered is gone, and the focus with it.
  if (document.activeElement === document.body) {
    form.querySelector(".log")?.focus({ preventScroll: true });
  }
  showNews();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const url = form.action;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const box = body.has("tap") ? null : form.elements.words;
  if (box) box.value = "";
  queue = queue
    .then(() => post(form, url, body))
    .catch(() => {
      if (box) box.value ||= body.get("words");
      document.querySelector(".notice").textContent =
        "That did not get through. Is “doorstep demo” still running?";
    });
});

for (const log of document.querySelectorAll(".log")) log.scrollTop = log.scrollHeight;
