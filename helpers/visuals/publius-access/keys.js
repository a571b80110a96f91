// Keys and clicks that belong to a control or to a folded hint, and not to the notebook.
import { OURS } from "./page.js";

const FOLD = ".jp-RenderedHTMLCommon details";
const SCORE_STEPS = { ArrowUp: 0.1, ArrowDown: -0.1 };

// JupyterLab would take an arrow at a menu as "next cell", an x as "cut this cell", and Enter at a
// folded hint as "edit this cell". It keeps its chords, such as Ctrl+S and Shift+Enter.
function claimKey(event) {
  const runsCell = event.key === "Enter" && (event.shiftKey || event.altKey);
  const chord = event.ctrlKey || event.metaKey || runsCell;
  // The mark must be on the control itself, since JupyterLab's shortcuts match whatever has the focus.
  if (event.target.closest?.(`${OURS}, ${FOLD} summary`)) {
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !chord);
  }
}

function nudgeScore(event) {
  const box = event.target;
  if (!box.matches?.(".publius-score input") || !(event.key in SCORE_STEPS) || isNaN(box.value)) return;
  event.preventDefault();
  box.value = Number((Number(box.value) + SCORE_STEPS[event.key]).toFixed(3));
  box.dispatchEvent(new Event("change", { bubbles: true }));
}

// The slider's own End goes to where it ended when it was made, and a Stepper's end moves.
function goToEnd(event) {
  const slider = event.key === "End" && event.target.closest?.(".publius-slider .noUi-target")?.noUiSlider;
  if (!slider) return;
  event.preventDefault();
  event.stopPropagation();
  slider.set(slider.options.range.max);
}

// A double click would close the hint again, and open the cell's source, with the solution in it.
function keepFolded(event) {
  if (event.detail < 2 || !event.target.closest?.(FOLD)) return;
  event.stopPropagation();
  if (event.target.closest("summary")) event.preventDefault();
}

export function start() {
  for (const listener of [claimKey, nudgeScore, goToEnd]) window.addEventListener("keydown", listener, { capture: true });
  for (const type of ["click", "dblclick"]) window.addEventListener(type, keepFolded, { capture: true });
}
