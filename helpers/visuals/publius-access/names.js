// The names and descriptions that ipywidgets and JupyterLab leave out, for screen readers.
import { OURS, outputsOf } from "./page.js";

let radioGroups = 0;

const text = (element, selector) => element.querySelector(selector)?.textContent ?? "";

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element && element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

export function mend(panel) {
  const each = (selector, act) => panel.node.querySelectorAll(selector).forEach(act);
  // A slider's handle has no name, and announces its position in place of its value.
  each(".publius-slider", (slider) => {
    const name = text(slider, "label");
    set(slider.querySelector("[role=slider]"), { "aria-label": name, "aria-valuetext": text(slider, ".widget-readout") });
    set(slider.querySelector("input"), { "aria-label": `${name}, typed` });
  });
  // Radio buttons have no group, so the arrow keys would wander from one question to the next.
  each(`${OURS} .widget-radio-box`, (box) => {
    box.id ||= `publius-options-${++radioGroups}`;
    set(box, { role: "radiogroup", "aria-label": text(box.parentElement, "label") });
    box.querySelectorAll("input").forEach((option) => set(option, { name: box.id }));
  });
  each(`${OURS} [title=null]`, (label) => label.removeAttribute("title"));
  each(".publius-question", (box) => set(box, { role: "group", "aria-label": text(box, "b") }));
  each(".publius-status", (status) => set(status, { role: "status" }));
  // A figure's description is stored with its output, but JupyterLab does not put it on the image.
  for (const { node, model } of outputsOf(panel)) {
    const alt = model.metadata["image/png"]?.alt;
    if (alt) set(node.querySelector(".jp-RenderedImage img"), { alt });
  }
}
