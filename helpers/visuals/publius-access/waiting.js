// A wait for the kernel shows, a quiz's Check never overtakes its answer, and a run that stops shows where.
import { OURS, element, reveal } from "./page.js";

const NOTICEABLE_MS = 400;
const FLUSH_MS = 50; // ipywidgets sends a change that it held back just after the one before is answered
const unanswered = new Map(); // each message that a control has sent, with that control's box
const held = new Set(); // Check buttons
let touched;

const isWaiting = (box) => [...unanswered.values()].includes(box);
const boxOf = (node) => node.closest?.(`.publius-question, ${OURS}`);

function showWait(box) {
  const sign = box.querySelector(":scope > .publius-waiting");
  if (!isWaiting(box)) return sign?.remove();
  const textContent = "Waiting for Python, which is busy…";
  if (!sign) box.append(element("div", { className: "publius-waiting", ariaLive: "polite", textContent }));
}

function settle(id) {
  const box = unanswered.get(id);
  if (!unanswered.delete(id)) return;
  setTimeout(() => {
    if (isWaiting(box)) return;
    showWait(box);
    const button = box.querySelector("button");
    if (held.delete(button)) button.click();
  }, FLUSH_MS);
}

function listen(kernel) {
  kernel?.anyMessage.connect((_, { direction, msg }) => {
    if (direction === "send" && msg.header.msg_type === "comm_msg" && touched) {
      const [box, id] = [touched, msg.header.msg_id];
      unanswered.set(id, box);
      setTimeout(() => unanswered.has(id) && showWait(box), NOTICEABLE_MS);
    } else if (msg.content.execution_state === "idle") {
      settle(msg.parent_header.msg_id);
    }
  });
}

// Run All leaves the view at the foot of the lesson, however far above it the error lies.
function showError(notebook, message) {
  if (message.header.msg_type !== "error") return;
  const request = message.parent_header.msg_id;
  const place = notebook.widgets.findIndex((cell) => cell.outputArea?.future?.msg.header.msg_id === request);
  if (place < 0 || notebook.activeCellIndex <= place + 1) return;
  notebook.activeCellIndex = place;
  // The last line of a traceback is the one to read.
  const cell = notebook.widgets[place];
  setTimeout(async () => {
    await reveal(notebook, cell);
    cell.outputArea.node.scrollIntoView({ block: "end" });
  }, NOTICEABLE_MS);
}

export function watch(panel) {
  const session = panel.sessionContext;
  const giveUp = () => unanswered.forEach((box, id) => panel.node.contains(box) && (held.clear(), settle(id)));
  listen(session.session?.kernel);
  session.kernelChanged.connect((_, { newValue }) => listen(newValue));
  session.connectionStatusChanged.connect((_, status) => status === "connected" || giveUp());
  session.iopubMessage.connect((_, message) => showError(panel.content, message));
}

// ipywidgets holds quick changes back, but sends a click at once.
function holdCheck(event) {
  const button = event.target.closest?.(".publius-question button");
  if (!button || !isWaiting(boxOf(button))) return;
  event.stopPropagation();
  held.add(button);
}

function checkOnEnter(event) {
  const isPlainEnter = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
  if (!isPlainEnter || event.isComposing || !event.target.matches?.(".publius-question input")) return;
  event.preventDefault();
  boxOf(event.target).querySelector("button").click();
}

export function start() {
  for (const type of ["pointerdown", "keydown", "input", "change", "click"]) {
    window.addEventListener(type, ({ target }) => (touched = boxOf(target) ?? touched), { capture: true });
  }
  window.addEventListener("click", holdCheck, { capture: true });
  window.addEventListener("keydown", checkOnEnter, { capture: true });
}
