// Compares two printed modules. The printer numbers values afresh each time, so
// lines are paired without their names, and then each use is checked to still
// mean the same value.

// A string, to be skipped, or the name of a value or of an attribute alias.
const NAMES = /"(?:[^"\\]|\\.)*"?|%[\w$.-]+|#[\w$.]+/g;
const WORDS = /%[\w$.-]+|[\w$.]+|\s+|[^]/gu;
const OP_NAME = /^\s*(?:%[^=]*= )?([^\s(]*)/;
const ALIAS = /^(#[\w$.]+) = (.*)/;

// Takes the names out of lines. An alias gives way to what it stands for.
function withoutNames(lines, aliasIds) {
  const aliases = new Map();
  for (const line of lines) {
    const [, name, value] = ALIAS.exec(line) ?? [];
    if (!name) continue;
    if (!aliasIds.has(value)) aliasIds.set(value, `#\n${aliasIds.size}`);
    aliases.set(name, aliasIds.get(value));
  }
  return lines.map(line =>
    line.trimStart().replace(NAMES, name => name[0] === '%' ? '%' : aliases.get(name) ?? name));
}

// Follows which definition each name means, down a module. Regions reuse names,
// and indentation tells where one ends.
class Scopes {
  #values = new Map();
  #stack = [];

  // Gives the values that the next line mentions, and where.
  read(line) {
    const indent = line.search(/\S|$/);
    const depth = indent + ({ '^': 2, '}': 1 }[line[indent]] ?? 0);
    while (this.#stack.at(-1)?.depth > depth) this.#values.delete(this.#stack.pop().name);
    const resultsEnd = line[indent] === '%' ? line.indexOf(' = ') : 0;
    const mentions = [];
    for (const { 0: name, index } of line.matchAll(NAMES)) {
      if (name[0] !== '%') continue;
      const isResult = index < resultsEnd, defines = isResult || !this.#values.has(name);
      if (defines) {
        const value = { name, depth: isResult || depth > indent ? depth : depth + 1 };
        this.#values.set(name, value);
        this.#stack.push(value);
      }
      mentions.push({ value: this.#values.get(name), index });
    }
    return mentions;
  }
}

// Marks paired lines whose operands are other values than before. Two values
// are the same from the first paired line that has them in one place.
function markReplacedOperands(rows, before, after) {
  const oldScopes = new Scopes(), newScopes = new Scopes();
  for (const row of rows) {
    const old = row.left >= 0 ? oldScopes.read(before[row.left]) : [];
    const fresh = row.right >= 0 ? newScopes.read(after[row.right]) : [];
    if (row.changed || old.length !== fresh.length) continue;
    old.forEach(({ value, index }, i) => {
      const other = fresh[i].value;
      if (!value.twin && !other.twin) [value.twin, other.twin] = [other, value];
      if (value.twin === other) return;
      row.changed = true;
      row.marks ??= [[], []];
      row.marks[0].push([index, index + value.name.length]);
      row.marks[1].push([fresh[i].index, fresh[i].index + other.name.length]);
    });
  }
}

// Walks two lists by their partners, and calls `unpaired` for each stretch between.
function walkPartners(a, b, paired, unpaired) {
  let i = 0, j = 0;
  matchLists(a, b).forEach((partner, index) => {
    if (partner < 0) return;
    if (i < index || j < partner) unpaired(i, index, j, partner);
    paired(index, partner);
    [i, j] = [index + 1, partner + 1];
  });
  unpaired(i, a.length, j, b.length);
}

// Gives rows of {left, right, changed}: line indexes, or -1 on a side with none.
function diffModules(before, after, ignoreNames) {
  const aliasIds = new Map(), rows = [];
  const keys = lines => ignoreNames ? withoutNames(lines, aliasIds) : lines;
  // Of changed lines, those with the same op go side by side.
  const addChanges = (fromI, toI, fromJ, toJ) => {
    const add = (i, j) => rows.push({ left: i < 0 ? -1 : fromI + i, right: j < 0 ? -1 : fromJ + j, changed: true });
    const ops = lines => lines.map(line => OP_NAME.exec(line)[1]);
    walkPartners(ops(before.slice(fromI, toI)), ops(after.slice(fromJ, toJ)), add, (i, endI, j, endJ) => {
      while (i < endI || j < endJ) add(i < endI ? i++ : -1, j < endJ ? j++ : -1);
    });
  };
  walkPartners(keys(before), keys(after), (left, right) => rows.push({ left, right, changed: false }), addChanges);
  if (ignoreNames) markReplacedOperands(rows, before, after);
  return rows;
}

// Gives for each of two lines the ranges of the words that the other lacks, or
// none if the lines have little in common.
function diffWords(before, after, ignoreNames) {
  const words = [before, after].map(line => [...line.matchAll(WORDS)]);
  const [a, b] = words.map(list => list.map(([word]) => ignoreNames && word[0] === '%' ? '%' : word));
  const partners = matchLists(a, b), taken = new Set(partners);
  const lone = [words[0].filter((_, i) => partners[i] < 0), words[1].filter((_, j) => !taken.has(j))];
  if (lone[0].length > a.length / 2 && lone[1].length > b.length / 2) return [[], []];
  return lone.map(list => list.map(word => [word.index, word.index + word[0].length]));
}

