// Starts Pyodide from the site's own files, and runs dputil.labs.page on the reader's code.
const site = new URL("../", import.meta.url);
let started = null;

async function start(files, language) {
  const wheels = files.map((wheel) => new URL(wheel, site).href);
  const indexURL = new URL(".", wheels[0]).href; // Pyodide lies beside NumPy's wheel.
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const python = await loadPyodide({ indexURL, env: { DPUTIL_LANGUAGE: language }, stderr() {} });
  python.setStdin({ error: true });
  await python.loadPackage(wheels, { messageCallback() {} });
  return python.pyimport("dputil.labs.page");
}

onmessage = async ({ data: { name, given, source, wheels, language } }) => {
  try {
    const page = await (started ??= start(wheels, language));
    postMessage({ running: true });
    postMessage({ verdict: JSON.parse(page.run(name, given, source)) });
  } catch {
    postMessage({ failed: true });
  }
};
