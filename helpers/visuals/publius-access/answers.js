// A quiz's answers are kept in its cell's metadata, so they are saved with the notebook and return with the quiz.
import { OURS, element, panelOf, runCell } from "./page.js";

const KEY = "publius_answers"; // for each question's words: what was given, and whether it was checked
const QUESTION = ".publius-question";
const seen = new WeakSet();

const wordsOf = (question) => question.querySelector("b")?.textContent;
const controlsOf = (question) => [...question.querySelectorAll(".widget-radio-box, select, input[type=text]")];
const optionsOf = (control) => [...control.querySelectorAll("input, option")];
const labelOf = (option) => (option.closest("label") ?? option).textContent.replaceAll("\xa0", " ").trim();
const keptIn = (cell) => cell.model.getMetadata(KEY) ?? {};

function valueOf(control) {
  if (control.matches("input")) return control.value;
  const chosen = control.querySelector(":checked");
  return chosen ? labelOf(chosen) : "";
}

// By the events of a learner's own hand, so that Python hears of it. An option that has gone is left out.
function give(control, value) {
  const option = optionsOf(control).find((each) => labelOf(each) === value);
  if (control.matches(".widget-radio-box")) return option?.click();
  control.value = control.matches("input") ? value : option?.value;
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

function keep(app, { target, type }) {
  const question = target.closest?.(QUESTION);
  const isCheck = type === "click";
  if (!question || (isCheck && !target.closest("button"))) return;
  const cell = panelOf(app, question)?.content.widgets.find(({ node }) => node.contains(question));
  const given = controlsOf(question).map(valueOf);
  const before = cell && keptIn(cell)[wordsOf(question)];
  const isSame = JSON.stringify(given) === JSON.stringify(before?.given);
  if (isSame && (before.checked || !isCheck)) return;
  cell?.model.setMetadata(KEY, { ...keptIn(cell), [wordsOf(question)]: { given, checked: isCheck } });
}

function restore(question, { given, checked }) {
  const controls = controlsOf(question);
  if (controls.some(valueOf)) return; // its kernel has outlived the page, and remembers
  controls.forEach((control, place) => given[place] && give(control, given[place]));
  if (checked) question.querySelector("button").click();
}

function offerToClear(quiz, cell, panel, app) {
  function onclick({ target }) {
    cell.model.deleteMetadata(KEY);
    runCell(app, panel, target, cell);
  }
  quiz.append(element("button", { className: "jp-mod-styled publius-clear", textContent: "Clear my answers", onclick }));
}

function showInStill(heading, { given }) {
  const textContent = `Your answer: ${given.map((value) => value || "…").join(" → ")}`;
  if (given.some(Boolean)) heading.parentElement.after(element("p", { className: "publius-answer", textContent }));
}

export function start(app) {
  for (const type of ["input", "change", "click"]) {
    window.addEventListener(type, (event) => keep(app, event), { capture: true });
  }
}

export function mend(panel, app) {
  for (const cell of panel.content.widgets.filter(({ model }) => model.getMetadata(KEY))) {
    const kept = keptIn(cell);
    const isNew = (node) => !seen.has(node) && seen.add(node);
    for (const heading of cell.node.querySelectorAll("[data-publius]:not([data-publius=awake]) p > b")) {
      if (kept[heading.textContent] && isNew(heading)) showInStill(heading, kept[heading.textContent]);
    }
    const quiz = cell.node.querySelector(`[data-publius=awake] ${OURS}`);
    const questions = [...(quiz?.querySelectorAll(QUESTION) ?? [])];
    for (const question of questions.filter((each) => each.querySelector(".publius-status"))) {
      if (isNew(question) && kept[wordsOf(question)]) restore(question, kept[wordsOf(question)]);
    }
    if (questions.length && isNew(quiz)) offerToClear(quiz, cell, panel, app);
  }
}
