// Brings the forms of publius/book/forms.py to life. Every view and reply was made by the course's Python.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function wakeExplorer(explorer) {
  const views = await unpack(publiusFilms[explorer.dataset.film]);
  const form = explorer.querySelector("form");
  const controls = [...form.querySelectorAll("input, select")];
  const position = (control) => Number(control.type === "checkbox" ? control.checked : control.value);
  const viewWith = (moved, place) => views[controls.map((each) => (each === moved ? place : position(each))).join()];

  function show() {
    for (const slider of form.querySelectorAll("[type=range]")) {
      if ("follows" in slider.dataset) {
        let last = Number(slider.min);
        while (viewWith(slider, last + 1) !== undefined) last++;
        slider.max = last;
      }
      const name = slider.dataset.names ? JSON.parse(slider.dataset.names)[slider.value] : `${slider.value} of ${slider.max}`;
      slider.nextElementSibling.textContent = slider.ariaValueText = name;
    }
    explorer.querySelector(".screen").innerHTML = viewWith();
  }

  form.addEventListener("input", show);
  for (const button of form.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      button.parentElement.querySelector("input").stepUp(Number(button.value));
      show();
    });
  }
  show();
  form.hidden = explorer.querySelector(".limits").hidden = false;
  explorer.querySelector(".still").hidden = true;
}

// A decimal or a fraction, in Latin or Bangla digits. Anything else is NaN.
function numberIn(text) {
  const spelt = text.trim().replace(/[০-৯]/g, (digit) => "০১২৩৪৫৬৭৮৯".indexOf(digit)).replace("−", "-");
  const tight = spelt.replace(/\s*([/+-])\s*/g, "$1");
  if (!/^[+-]?(\d+\/\d+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)$/i.test(tight)) return NaN;
  const [above, below = 1] = tight.split("/");
  return Number(below) ? above / below : NaN;
}

function replyTo(form, replies) {
  if (replies.options) return replies.options[form.elements.option.value] ?? replies.blank;
  if (replies.order) {
    const chosen = [...form.querySelectorAll("select")].map((menu) => Number(menu.value));
    if (!replies.order.every((item) => chosen.includes(item))) return replies.blank;
    return replies.firstWrong[chosen.findIndex((item, place) => item !== replies.order[place])] ?? replies.right;
  }
  const typed = form.querySelector("input").value.trim();
  const given = numberIn(typed);
  if (!typed) return replies.blank;
  if (isNaN(given)) return replies.unclear.replace("TYPED", () => new Option(typed).innerHTML);
  const near = ([value]) => Math.abs(given - value) <= replies.tolerance + 1e-12; // room for a float's error
  return replies.numbers.find(near)?.[1] ?? replies.other;
}

function wakeQuestion(question) {
  const form = question.querySelector("form");
  const status = form.querySelector("[role=status]");
  form.addEventListener("input", () => (status.innerHTML = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    status.innerHTML = replyTo(form, JSON.parse(form.dataset.replies));
  });
  form.append(question.querySelector("details"));
  form.hidden = false;
  question.querySelector(".unscripted").hidden = true;
}

// What scrolls sideways must be within reach of the keyboard.
function markScrolling() {
  for (const box of document.querySelectorAll("article :is(.output, div.math, .table-wrapper)")) {
    if (box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
  }
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll(".explorer").forEach(wakeExplorer);
  document.querySelectorAll(".question").forEach(wakeQuestion);
});
window.addEventListener("load", () => Promise.resolve(window.MathJax?.startup?.promise).then(markScrolling));
