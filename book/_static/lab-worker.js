// Starts Pyodide from the site's own files, and runs dputil.labs.page on the reader's code.
const site = new URL("../", import.meta.url);
let started = null;

async function start([numpy, dputil]) {
  const { loadPyodide } = await import(new URL("python/pyodide.mjs", site));
  const python = await loadPyodide({ indexURL: new URL("python/", site).href, stderr() {} });
  python.setStdin({ error: true });
  const wheels = [numpy, dputil].map((wheel) => new URL(wheel, site).href);
  await python.loadPackage(wheels, { messageCallback() {} });
  return python.pyimport("dputil.labs.page");
}

onmessage = async ({ data: { name, given, source, wheels } }) => {
  try {
    const page = await (started ??= start(wheels));
    postMessage({ running: true });
    postMessage({ verdict: JSON.parse(page.run(name, given, source)) });
  } catch {
    postMessage({ failed: true });
  }
};
