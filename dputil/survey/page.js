"use strict";
const byId = (id) => document.getElementById(id);
const plan = JSON.parse(byId("plan").textContent);

// Coins. Every random number comes from the browser's cryptographic generator.

function word() {
  return crypto.getRandomValues(new Uint32Array(1))[0];
}

// True with exactly this probability, which is a whole multiple of 2^-53.
function toss(probability) {
  return (word() >>> 11) * 2 ** 32 + word() < probability * 2 ** 53;
}

// A whole number below n, each equally likely. Words past the last whole round of n are redrawn.
function below(n) {
  for (;;) {
    const drawn = word();
    if (drawn < 2 ** 32 - (2 ** 32 % n)) return drawn % n;
  }
}

// The mechanism. `answers` holds the position of the true answer to each question.

function randomize(part, answers) {
  const chosen = below(part.views.length); // It does not look at the answers.
  const { questions, sizes, oracle } = part.views[chosen];
  const truth = questions.reduce((cell, question, i) => cell * sizes[i] + answers[question], 0);
  let report;
  if ("redraw" in oracle) { // randomized response
    const random = below(oracle.size);
    report = [toss(oracle.redraw) ? random : truth];
  } else { // unary encoding
    report = Array.from({ length: oracle.size }, (_, i) => +toss(i === truth ? oracle.p : oracle.q));
  }
  if (part.calm) report = "redraw" in oracle ? [chosen, ...report] : [chosen, 0, ...report];
  return report.concat(Array(part.columns - report.length).fill(0));
}

// The code: a random serial number and the noisy reports, then a check against typing errors.

function spell(bits) {
  return bits.match(/.{1,5}/g).map((five) => plan.alphabet[parseInt(five.padEnd(5, "0"), 2)]).join("");
}

function makeCode(answers) {
  const reports = plan.parts.flatMap((part) => randomize(part, answers));
  const serial = plan.widths.slice(0, -reports.length).map((width) => below(2 ** width));
  const binary = (number, width) => (number + 2 ** width).toString(2).slice(1);
  const bits = [...serial, ...reports].map((number, i) => binary(number, plan.widths[i]));
  const body = plan.head + spell(bits.join(""));
  let rest = 0;
  for (const character of body + plan.alphabet[0].repeat(4)) {
    rest = (32 * rest + plan.alphabet.indexOf(character)) % plan.prime;
  }
  const whole = body + spell(binary((plan.prime + 1 - rest) % plan.prime, 20));
  return [plan.prefix, ...whole.match(new RegExp(`.{1,${plan.group}}`, "g"))].join("-");
}

// Memory. Only the code is stored, so that a second visit does not spend the privacy again.

function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    byId("no-storage").hidden = false;
    return null;
  }
}

const storedCode = () => withStorage((storage) => storage.getItem(plan.key));

// The page.

const questions = [...document.querySelectorAll("fieldset")];
const answerTo = (question) => [...question.elements].findIndex((input) => input.checked);

// Mark every question that has no answer, and take the student to the first, beside the message.
function markSkipped() {
  const skipped = questions.filter((question) => answerTo(question) === -1);
  skipped.forEach((question) => question.classList.add("skipped"));
  skipped[0].querySelector("legend").after(byId("unanswered"));
  byId("unanswered").hidden = false;
  skipped[0].elements[0].focus({ preventScroll: true });
  skipped[0].scrollIntoView();
}

for (const question of questions) {
  question.addEventListener("change", () => {
    question.classList.remove("skipped");
    if (question.contains(byId("unanswered"))) byId("unanswered").hidden = true;
  });
}

function forgetAnswers() {
  for (const input of document.querySelectorAll("input")) input.checked = false;
}

function show(code, earlier) {
  forgetAnswers();
  byId("code").textContent = code;
  byId("earlier").hidden = !earlier;
  byId("ask").hidden = true;
  byId("done").hidden = false;
}

byId("make").addEventListener("click", () => {
  if (byId("code").textContent) return;
  const answers = questions.map(answerTo);
  if (answers.includes(-1)) return markSkipped();
  const earlier = storedCode(); // Another tab may have made one.
  const code = earlier || makeCode(answers);
  withStorage((storage) => storage.setItem(plan.key, code));
  show(code, earlier);
  byId("done-title").focus();
});

byId("copy").addEventListener("click", async () => {
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("code").textContent);
  } catch {
    copied = false;
    getSelection().selectAllChildren(byId("code"));
  }
  byId("copied").hidden = !copied;
  byId("by-hand").hidden = copied;
});

// A tab that was left open must not keep the true answers on its screen.
addEventListener("storage", ({ key, newValue }) => {
  if (key === plan.key && newValue && !byId("code").textContent) show(newValue, true);
});

addEventListener("pagehide", forgetAnswers);
byId("no-script").hidden = true;
const remembered = storedCode();
if (remembered) {
  show(remembered, true);
} else {
  byId("ask").hidden = false;
  withStorage((storage) => { // Warn before she answers, if the code could not be kept.
    storage.setItem(`${plan.key}-test`, "-".repeat(plan.widths.length + 50));
    storage.removeItem(`${plan.key}-test`);
  });
}
