// Sends an uploaded file in parts, since Jupyter's server drops a message of over 10 MB without a word.
// helpers/course/upload.py puts them together.
import { element, panelOf } from "./page.js";

const PART_BYTES = 4_000_000;
const BUTTON = /publius-upload-(?<id>\w+)-(?<limit>\d+)/;
let sent = 0;

function send(kernel, id, content, buffer) {
  const header = {
    msg_id: `${kernel.clientId}-upload-${++sent}`,
    msg_type: "comm_msg",
    session: kernel.clientId,
    username: kernel.username,
    date: new Date().toISOString(),
    version: "5.3",
  };
  const message = { channel: "shell", header, parent_header: {}, metadata: {}, buffers: [buffer] };
  return kernel.sendShellMessage({ ...message, content: { comm_id: id, data: { method: "custom", content } } }).done;
}

async function upload(file, kernel, id, limit) {
  const { name, size } = file;
  let offset = 0;
  do {
    // A file that is too large is announced by its first part alone, and Python gives the message.
    await send(kernel, id, { name, size, offset }, await file.slice(offset, offset + PART_BYTES).arrayBuffer());
    offset += PART_BYTES;
  } while (offset < size && size <= limit);
}

// The button counts only the files that it has sent itself, and so would always say "(0)".
export function mend(panel) {
  for (const { className, lastChild: label } of panel.node.querySelectorAll(".widget-upload")) {
    if (BUTTON.test(className) && label?.data?.endsWith(" (0)")) label.data = label.data.replace(" (0)", "");
  }
}

export function start(app) {
  function choose(event) {
    const button = event.target.closest?.(".widget-upload");
    const ours = button?.className.match(BUTTON)?.groups;
    const kernel = ours && panelOf(app, button)?.sessionContext.session?.kernel;
    if (!kernel) return;
    event.stopPropagation();
    const picker = element("input", { type: "file", hidden: true });
    picker.oncancel = () => picker.remove();
    picker.onchange = async () => {
      button.parentElement.querySelector(".publius-cue")?.remove();
      try {
        await upload(picker.files[0], kernel, ours.id, Number(ours.limit));
      } catch {
        const textContent = `${picker.files[0].name} did not arrive whole. Upload it again.`;
        button.parentElement.append(element("p", { className: "publius-cue", role: "status", textContent }));
      }
      picker.remove();
    };
    button.after(picker);
    picker.click();
  }
  window.addEventListener("click", choose, { capture: true });
}
