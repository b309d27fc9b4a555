// A lab: the reader's code, a Run button, and what the check found.
"use strict";

{
  const { make, recordPass, saved } = reader;
  const holders = [...document.querySelectorAll(".lab")];
  const settings = holders.map((holder) => JSON.parse(holder.dataset.settings));

  /** A text box with numbered lines. Tab is left alone, so that a keyboard can always leave it. */
  function editor(name, onchange, onrun) {
    const numbers = make("div", { className: "line-numbers", ariaHidden: "true" });
    const ariaLabel = _("Your code for {name}").replace("{name}", name);
    const box = make("textarea", { ariaLabel, spellcheck: false, wrap: "off" });
    for (const help of ["autocapitalize", "autocorrect"]) box.setAttribute(help, "off");
    const fit = (wrongLine) => {
      const lines = box.value.split("\n");
      box.rows = lines.length + 1;
      const number = (n) => make("div", { className: n === wrongLine ? "wrong" : "" }, String(n));
      numbers.replaceChildren(...lines.map((_, place) => number(place + 1)));
    };
    box.oninput = () => (fit(), onchange());
    // This command, unlike setting the value, leaves the change on the browser's undo list.
    const type = (text) => document.execCommand("insertText", false, text);
    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (event.shiftKey || event.ctrlKey || event.metaKey) return onrun();
      const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
      type(`\n${line.match(/^ */)[0]}${line.endsWith(":") ? "    " : ""}`);
    };
    return { element: make("div", { className: "editor" }, numbers, box), box, fit, type };
  }

  function build(holder, place) {
    const { name, starter, given, wheels } = settings[place];
    const onPaper = holder.querySelector("pre");
    const reply = make("div", { className: "reply", role: "status" });
    const keep = () => saved.set(`code/${name}`, (onPaper.textContent = code.box.value));
    const code = editor(name, keep, run);

    function show({ passed, message, printed, table, image, alt }) {
      reply.dataset.passed = passed ?? "";
      reply.replaceChildren(make("p", {}, message));
      if (table) reply.append(make("samp", {}, table));
      if (image) reply.append(make("img", { src: image, alt }));
      if (printed) reply.append(make("p", {}, _("Your code printed:")), make("samp", { tabIndex: 0 }, printed));
    }

    let running = false;
    async function run() {
      if (running) return;
      running = true;
      button.textContent = _("Stop");
      const job = { name, given, wheels, language: document.documentElement.lang, source: code.box.value };
      const verdict = await python.run(job, (message) => show({ message }));
      running = false;
      button.textContent = _("Run");
      show(verdict);
      code.fit(verdict.line);
      if (verdict.passed) recordPass(name, settings.map((lab) => lab.name));
    }

    const button = make("button", { onclick: () => (running ? python.stop() : run()) }, _("Run"));
    const reset = make("button", { className: "quiet" }, _("Start again"));
    reset.onclick = () => {
      if (code.box.value === starter || !confirm(_("Replace your code with the starter?"))) return;
      code.box.focus();
      code.box.select();
      code.type(starter);
    };
    onPaper.textContent = code.box.value = saved.get(`code/${name}`) ?? starter;
    code.fit();
    holder.append(code.element, make("div", { className: "buttons" }, button, reset), reply);
  }

  holders.forEach(build);
}
