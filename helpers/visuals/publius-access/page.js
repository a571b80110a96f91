// What the other parts share.
export const OURS = ".publius-controls";

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const panelOf = (app, node) => [...app.shell.widgets("main")].find((panel) => panel.node.contains(node));

// Run a cell, after any others that are named, and leave it as the active one.
export function runCell(app, panel, cell, above = []) {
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
