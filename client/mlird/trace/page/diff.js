// Compares two printed modules. The printer numbers values afresh each time, so
// lines are paired without their names, and then each use is checked to still
// mean the same value.

// A string, to be skipped, or the name of a value or of an attribute alias.
const NAMES = /"(?:[^"\\]|\\.)*"?|%[\w$.-]+|#[\w$.]+/g;
const WORDS = /%[\w$.-]+|[\w$.]+|\s+|[^]/gu;
const OP_NAME = /^\s*(?:%[^=]*= )?([^\s(]*)/;
const ALIAS = /^(#[\w$.]+) = (.*)/;

// Gives equal texts one number.
function intern(ids, text) {
  if (!ids.has(text)) ids.set(text, ids.size);
  return ids.get(text);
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
    for (let match; (match = NAMES.exec(line));) {
      const name = match[0], index = match.index;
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

// Gives for each line its `shape`, which is its text without names; the values
// that it mentions; and its `origin`, which is its shape and the origins of those.
function readModule(lines, ids) {
  const aliases = new Map(), scopes = new Scopes();
  for (const line of lines) {
    const alias = ALIAS.exec(line);
    if (alias) aliases.set(alias[1], `#\n${intern(ids, alias[2])}`);
  }
  const hideName = name => name[0] === '%' ? '%' : aliases.get(name) ?? name;
  const shapes = lines.map(line => intern(ids, line.trimStart().replace(NAMES, hideName)));
  const mentions = lines.map(line => scopes.read(line));
  const origins = mentions.map((list, i) => {
    const origin = intern(ids, `${shapes[i]} ${list.map(({ value }) => value.origin)}`);
    list.forEach(({ value }, place) => { value.origin ??= `${origin}.${place}`; });
    return origin;
  });
  return { shapes, mentions, origins };
}

// Marks paired lines whose operands are other values than before. Two values
// are the same from the first paired line that has them in one place.
function markReplacedOperands(rows, before, after) {
  for (const row of rows) {
    if (row.changed) continue;
    const old = before.mentions[row.left], fresh = after.mentions[row.right];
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

// Walks two lists by what matchLists() gave, and calls `unpaired` for each stretch between.
function walkPartners(partners, rightLength, paired, unpaired) {
  let i = 0, j = 0;
  partners.forEach((partner, index) => {
    if (partner < 0) return;
    if (i < index || j < partner) unpaired(i, index, j, partner);
    paired(index, partner);
    [i, j] = [index + 1, partner + 1];
  });
  unpaired(i, partners.length, j, rightLength);
}

// Gives rows of {left, right, changed}: line indexes, or -1 on a side with none.
function diffModules(before, after, ignoreNames) {
  const rows = [];
  // Of changed lines, those with the same op go side by side.
  const addChanges = (fromI, toI, fromJ, toJ) => {
    const add = (i, j) => rows.push({ left: i < 0 ? -1 : fromI + i, right: j < 0 ? -1 : fromJ + j, changed: true });
    const ops = lines => lines.map(line => OP_NAME.exec(line)[1]);
    const partners = matchLists(ops(before.slice(fromI, toI)), ops(after.slice(fromJ, toJ)));
    walkPartners(partners, toJ - fromJ, add, (i, endI, j, endJ) => {
      while (i < endI || j < endJ) add(i < endI ? i++ : -1, j < endJ ? j++ : -1);
    });
  };
  const addRows = partners =>
    walkPartners(partners, after.length, (left, right) => rows.push({ left, right, changed: false }), addChanges);
  if (ignoreNames) {
    // Many lines have one shape. Their origins tell which of them a pass kept.
    const ids = new Map(), old = readModule(before, ids), fresh = readModule(after, ids);
    addRows(matchLists(old.shapes, fresh.shapes, findAnchors(old.origins, fresh.origins)));
    markReplacedOperands(rows, old, fresh);
  } else {
    addRows(matchLists(before, after));
  }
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

