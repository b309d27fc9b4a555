// A quick question takes a choice or a number, and answers a wrong one with its reason.
"use strict";

{
  const { make } = reader;
  /** Read a number as people type it. Return it, or else words that say what is unclear. */
  function readNumber(typed) {
    const text = typed.normalize("NFKC").replace(/[−–]/, "-").replace(/\s|%\s*$/g, "");
    if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
      return _("That comma could mark decimals or thousands. Use a point for decimals, and no comma.");
    }
    const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
    const plain = grouped ? text.replaceAll(",", "") : text.replace(",", ".");
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain)
      ? Number(plain)
      : _("Type just one number, such as 2.5.");
  }

  function build(holder) {
    const { name, answers, tolerance } = JSON.parse(holder.dataset.settings);
    const reply = make("p", { className: "reply", role: "status" });
    const say = (text, right = false) => {
      reply.textContent = text;
      reply.dataset.passed = right;
    };
    const verdict = (right) => (right ? _("Right.") : _("Not quite."));
    const explain = ({ right, reason }) => say(`${verdict(right)} ${reason}`, right);

    if (tolerance === null) {
      const choices = answers.map((answer, place) => {
        const radio = make("input", { type: "radio", name, onchange: () => explain(answer) });
        return make("label", {}, radio, `(${"abcdefgh"[place]}) ${answer.text}`);
      });
      holder.append(make("div", { role: "radiogroup", ariaLabel: _("Your answer") }, ...choices), reply);
      return;
    }
    const field = make("input", { type: "text", autocomplete: "off", size: 9 });
    const onsubmit = (event) => {
      event.preventDefault();
      const number = readNumber(field.value);
      if (typeof number === "string") return say(number);
      const known = answers.find((answer) => Math.abs(answer.text - number) <= tolerance + 1e-9);
      if (known) explain(known);
      else say(_("Not quite. Check your steps and your rounding, or open the answer below."));
    };
    const label = make("label", {}, _("Your answer"), field);
    holder.append(make("form", { onsubmit }, label, make("button", {}, _("Check my answer"))), reply);
  }

  document.querySelectorAll(".quick-question").forEach(build);
}
