// What the other parts share.
export const OURS = ".publius-controls";

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const panelOf = (app, node) => [...app.shell.widgets("main")].find((panel) => panel.node.contains(node));

// Not scrollToCell, which takes the focus, and selects the cell so that it runs with the next one that is clicked.
export const reveal = (notebook, cell) => notebook.scrollToItem(notebook.widgets.indexOf(cell)).catch(() => {});

// Whether there is a kernel, after starting one if need be. With none, a run only erases the cells' outputs.
async function hasKernel({ sessionContext: session, model }, app) {
  try {
    await app.serviceManager.contents.get("", { content: false }); // this fails if the server has gone
    const isGone = session.hasNoKernel || session.session?.kernel?.status === "dead";
    if (isGone) await session.changeKernel({ name: model.defaultKernelName || "python3" });
    const isStarting = () => !session.hasNoKernel && !session.session?.kernel && !session.isDisposed;
    while (isStarting()) await new Promise((resume) => setTimeout(resume, 100));
  } catch {
    return false;
  }
  return !session.hasNoKernel;
}

function sayUnreachable(button) {
  const textContent = " Python cannot be reached, so nothing was run. Start the course again, and use the page that it opens.";
  button.after(element("span", { className: "publius-unreachable", role: "status", textContent }));
}

// For a button: run its cell, after any others that are named, and leave it as the active one.
export async function runCell(app, panel, button, cell, above = []) {
  button.parentElement.querySelector(".publius-unreachable")?.remove();
  if (!(await hasKernel(panel, app))) return sayUnreachable(button);
  const notebook = panel.content;
  app.shell.activateById(panel.id);
  notebook.deselectAll();
  above.forEach((each) => notebook.select(each));
  notebook.activeCellIndex = notebook.widgets.indexOf(cell);
  const running = app.commands.execute("notebook:run-cell");
  notebook.deselectAll();
  return running;
}

// Each output on the page, with its cell and its stored data.
export function* outputsOf(panel) {
  for (const cell of panel.content.widgets) {
    for (const [place, output] of cell.outputArea?.widgets.entries() ?? []) {
      const model = cell.outputArea.model.get(place);
      if (model) yield { cell, node: output.node, model };
    }
  }
}
