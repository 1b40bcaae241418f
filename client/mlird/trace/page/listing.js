// Draws a list of rows of any length, by drawing only the part that is in view.

const ROW_HEIGHT = 20;
// Browsers cannot lay out an element that is much taller.
const MAX_HEIGHT = 8e6;
const CONTEXT_ROWS = 3;

const byId = id => document.getElementById(id);
const count = (n, noun, plural = noun + 's') => `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

// Gives the columns `from` to `to` of a line, with a class on each range.
function paint(line, from, to, rangesByClass) {
  const text = line.slice(from, to), classes = Array(text.length).fill('');
  for (const [name, ranges] of Object.entries(rangesByClass))
    for (const [start, end] of ranges)
      classes.fill(name, Math.max(start - from, 0), Math.max(end - from, 0));
  const parts = [];
  for (let start = 0, end = 1; end <= text.length; ++end) {
    if (classes[end] === classes[start]) continue;
    parts.push(element('span', classes[start], text.slice(start, end)));
    start = end;
  }
  return parts;
}

// A row is a line of each text ({left, right}), or a diagnostic ({message}).
class Listing {
  #box = byId('code');
  #texts = [];
  #rows = [];
  // What is listed: an index into #rows, or {from, to} for folded rows.
  #items = [];
  #ignoreNames = false;
  #current = -1;
  #query = '';
  #gutter = 0;
  #longest = 0;
  #charWidth;

  constructor() {
    const probe = element('span', '', 'x'.repeat(100));
    byId('rows').append(probe);
    this.#charWidth = probe.getBoundingClientRect().width / 100 || 8;
    this.#box.addEventListener('scroll', () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#box);
  }

  show(texts, rows, { fold = false, ignoreNames = false } = {}) {
    [this.#texts, this.#rows, this.#ignoreNames, this.#current] = [texts, rows, ignoreNames, -1];
    this.#gutter = String(rows.length).length + 4;
    this.#longest = texts.flat().reduce((most, line) => Math.max(most, line.length), 0);
    this.#box.style.setProperty('--gutter', `${this.#gutter}ch`);
    this.#box.scrollTo(0, 0);
    this.setFolding(fold);
  }

  setFolding(fold) {
    const rows = this.#rows, shown = new Uint8Array(rows.length).fill(!fold);
    rows.forEach((row, i) => {
      if (row.changed) shown.fill(1, Math.max(i - CONTEXT_ROWS, 0), i + CONTEXT_ROWS + 1);
    });
    this.#items = [];
    for (let from = 0, to = 1; from < rows.length; from = to++) {
      while (!shown[from] && to < rows.length && !shown[to]) ++to;
      this.#items.push(to - from > 1 ? { from, to } : from);
    }
    this.#draw();
    if (this.#current >= 0) this.goTo(this.#current);
  }

  goTo(index, column = 0) {
    const fold = this.#items.find(item => item.from <= index && index < item.to);
    if (fold) this.#unfold(fold);
    this.#current = index;
    const { rows, columns, scale } = this.#measure();
    this.#box.scrollTo(column < columns - 8 ? 0 : (column - columns / 2) * this.#charWidth,
                       (this.#items.indexOf(index) - Math.floor(rows / 3)) * ROW_HEIGHT / scale);
    this.#draw();
  }

  goToChange(direction) {
    const rows = this.#rows;
    const index = this.#findRow(direction, (row, i) => row.changed && !rows[i - 1]?.changed);
    if (index >= 0) this.goTo(index, this.#getMarks(rows[index]).flat()[0]?.[0]);
  }

  // Gives whether any line has the text.
  find(query, direction) {
    this.#query = query;
    const columnIn = row => Math.max(...this.#getLines(row).map(line => line?.indexOf(query) ?? -1));
    const index = query ? this.#findRow(direction, row => columnIn(row) >= 0) : -1;
    if (index >= 0) this.goTo(index, columnIn(this.#rows[index])); else this.#draw();
    return index >= 0;
  }

  #findRow(direction, wanted) {
    const size = this.#rows.length, start = this.#current < 0 && direction < 0 ? 0 : this.#current;
    for (let distance = 1; distance <= size; ++distance) {
      const i = (start + direction * distance + size) % size;
      if (wanted(this.#rows[i], i)) return i;
    }
    return -1;
  }

  #getLines(row) {
    return this.#texts.map((text, side) => text[side ? row.right : row.left]);
  }

  #getMarks(row) {
    if (!row.changed || row.left < 0 || row.right < 0) return [[], []];
    return row.marks ??= diffWords(...this.#getLines(row), this.#ignoreNames);
  }

  #unfold(fold) {
    const hidden = Array.from({ length: fold.to - fold.from }, (_, i) => fold.from + i);
    this.#items = this.#items.flatMap(item => item === fold ? hidden : item);
    this.#draw();
  }

  // `scale` is how many pixels of rows pass for each pixel scrolled.
  #measure() {
    const { clientWidth: width, clientHeight: height } = this.#box;
    const whole = (this.#items.length + 1) * ROW_HEIGHT, extent = Math.min(whole, MAX_HEIGHT);
    return {
      width, height, extent,
      scale: whole > extent ? (whole - height) / (extent - height) : 1,
      rows: Math.ceil(height / ROW_HEIGHT),
      columns: Math.floor(width / (this.#texts.length || 1) / this.#charWidth) - this.#gutter,
    };
  }

  #draw() {
    const { width, height, extent, scale, rows, columns } = this.#measure();
    const overhang = Math.max(this.#longest + 1 - columns, 0) * this.#charWidth;
    Object.assign(byId('extent').style, { width: `${width + overhang}px`, height: `${extent}px` });
    Object.assign(byId('rows').style, { width: `${width}px`, height: `${Math.min(height, extent)}px` });
    const first = Math.round(this.#box.scrollTop * scale / ROW_HEIGHT);
    const from = Math.round(this.#box.scrollLeft / this.#charWidth);
    byId('rows').replaceChildren(...this.#items.slice(first, first + rows).map(item =>
      item.to ? this.#drawFold(item) : this.#drawRow(item, from, from + columns + 1)));
  }

  #drawFold(fold) {
    const node = element('div', 'row fold', `⋯ ${count(fold.to - fold.from, 'unchanged line')}`);
    node.onclick = () => this.#unfold(fold);
    return node;
  }

  #drawRow(index, from, to) {
    const row = this.#rows[index], node = element('div', index === this.#current ? 'row current' : 'row');
    if (row.message) {
      // The caret goes under its column, if that leaves room for the message.
      const indent = row.column - from, fits = indent >= 0 && indent < (to - from) / 2;
      const { severity, message } = row.message;
      node.append(element('div', `cell message ${severity}`, ' '.repeat(this.#gutter),
        fits ? ' '.repeat(indent) + '^ ' : '', `${severity}: ${message.slice(0, to - from).split('\n')[0]}`));
      return node;
    }
    node.append(...this.#getLines(row).map((line, side) => {
      if (line === undefined) return element('div', 'cell absent');
      const found = [], size = this.#query.length;
      for (let at = from - size; size && (at = line.indexOf(this.#query, at)) >= 0 && at < to; at += size)
        found.push([at, at + size]);
      return element('div', `cell ${row.changed ? ['removed', 'added'][side] : ''}`,
        element('span', 'number', String((side ? row.right : row.left) + 1)),
        ...paint(line, from, to, { word: this.#getMarks(row)[side], found }));
    }));
    return node;
  }
}

