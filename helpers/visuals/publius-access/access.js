// A JupyterLab extension for the course's controls. It imports nothing from JupyterLab, so it needs no build.
(() => {
  const here = document.currentScript.src;
  const PARTS = ["names.js", "keys.js", "sleeping.js", "waiting.js", "answers.js", "upload.js"];

  // A part may export `start(app)`, `watch(panel, app)` for each new notebook, and `mend(panel, app)`,
  // which is called after every change to the page.
  async function activate(app) {
    const href = new URL("access.css", here);
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
    const parts = await Promise.all(PARTS.map((name) => import(new URL(name, here))));
    parts.forEach((part) => part.start?.(app));

    const watched = new WeakSet();
    let frame;
    function mendSoon() {
      frame ??= requestAnimationFrame(() => {
        frame = undefined;
        for (const panel of app.shell.widgets("main")) {
          if (!panel.hasClass("jp-NotebookPanel")) continue;
          if (!watched.has(panel)) {
            watched.add(panel);
            parts.forEach((part) => part.watch?.(panel, app));
            const { statusChanged, connectionStatusChanged, kernelChanged } = panel.sessionContext;
            [statusChanged, connectionStatusChanged, kernelChanged].forEach((signal) => signal.connect(mendSoon));
          }
          parts.forEach((part) => part.mend?.(panel, app));
        }
      });
    }
    new MutationObserver(mendSoon).observe(document.body, { childList: true, subtree: true });
    mendSoon();
  }

  // JupyterLab loads each extension as a module federation container: an object with `init` and `get`.
  const plugin = { id: "publius-access:plugin", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["publius-access"] = { init() {}, get: () => () => ({ __esModule: true, default: plugin }) };
})();
