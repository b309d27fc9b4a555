// The page's one Python, in a worker. Nothing of it loads before the first run.
"use strict";

const python = (() => {
  const WORKER = new URL("lab-worker.js", document.currentScript.src);
  const SECONDS = 20;
  const FROM_DISK = _(
    "A page that is opened from a file can't start Python. Run `make serve` and open the address " +
      "that it prints, or download this lesson's notebook and do the lab there.",
  );
  const NO_START = _(
    "Python could not start in this browser. Check your connection and press Run again, or " +
      "download this lesson's notebook and do the lab there.",
  );
  const TOO_LONG = _("Stopped after {seconds} seconds. Look for a loop that never ends.");
  const CRASHED = _("Python stopped working, perhaps for lack of memory. Press Run to start it again.");

  let worker = null;
  let abandon = null;

  /** End the run that is under way, if there is one. */
  function stop(message = _("Stopped.")) {
    abandon?.(message);
  }

  /** Check some code, and return the verdict. `report` is told what is happening meanwhile. */
  function run(job, report) {
    stop(_("Stopped, to run another lab."));
    if (location.protocol === "file:") return Promise.resolve({ message: FROM_DISK });
    if (!worker) report(_("Starting Python. The first time, this downloads about 12 MB."));
    worker ??= new Worker(WORKER, { type: "module" });
    return new Promise((resolve) => {
      let timer = null;
      const end = (verdict) => {
        clearTimeout(timer);
        abandon = null;
        resolve(verdict);
      };
      // Running code can't be interrupted, so its worker is ended and the next run starts another.
      abandon = (message) => {
        worker.terminate();
        worker = null;
        end({ message });
      };
      worker.onerror = () => stop(timer ? CRASHED : NO_START);
      worker.onmessage = ({ data }) => {
        if (data.verdict) return end(data.verdict);
        if (data.failed) return worker.onerror();
        report(_("Checking your code…"));
        timer = setTimeout(stop, SECONDS * 1000, TOO_LONG.replace("{seconds}", SECONDS));
      };
      worker.postMessage(job);
    });
  }

  return { run, stop };
})();
