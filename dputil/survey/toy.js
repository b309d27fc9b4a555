const box = this.closest('.dputil-coins');
const words = JSON.parse(box.dataset.words);
const truth = box.querySelector('select').value;
const cells = box.querySelectorAll(`[data-truth=${truth}] td`);
let [tosses, yes] = [...cells].map((cell) => Number(cell.textContent));
let story;
for (const bits of crypto.getRandomValues(new Uint8Array(Number(this.value)))) {
  const first = bits & 1 ? 'heads' : 'tails';
  const second = bits & 2 ? 'heads' : 'tails';
  const report = first === 'heads' ? truth : second === 'heads' ? 'yes' : 'no';
  tosses += 1;
  yes += report === 'yes';
  story = [
    words.coins.replace('{first}', words[first]).replace('{second}', words[second]),
    first === 'heads' ? words.honest : words.random,
    words.sent.replace('{toss}', tosses).replace('{report}', words[report]),
  ];
}
box.querySelector('[role=status]').textContent = story.join('\n');
[tosses, yes, `${Math.round((100 * yes) / tosses)}%`].forEach((x, i) => (cells[i].textContent = x));
