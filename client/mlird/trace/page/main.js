// The page: the list of passes, the diagnostics, and the keys. Page.cpp makes the data.

const DIAGNOSTICS_AT_ONCE = 100;
const OUTCOMES = { ok: 'compiled', error: 'failed', crash: 'crashed', limit: 'hit a limit' };
const VERDICTS = { 'same': 'same values', 'differs': 'values differ', 'not-checked': 'values not checked' };

const trace = JSON.parse(byId('data').textContent);
const listing = new Listing();
const passes = trace.steps.filter(step => step.index > 0);
// What the list offers: the user's file if a diagnostic points into it, and each step.
const entries = trace.source ? [trace.source, ...trace.steps] : trace.steps;
// Errors come first, since a thousand remarks may have been raised before them.
const diagnostics = [...trace.diagnostics].sort((a, b) => (b.severity === 'error') - (a.severity === 'error'));
const messagesInSource = diagnostics.flatMap(one => [one, ...one.notes]).filter(one => one.location.inSource);
let chosen, chosenMessage = -1;

const linesOf = entry => entry.text.map(index => trace.lines[index]);
const formatTime = ms => ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 2 : 0)} ms`;
const nameOf = entry => entry === trace.source ? 'Source' : entry.index ? entry.name : 'Input';
const isSuspect = entry => trace.suspects.includes(entry.index);
const findEarlier = step => trace.steps.findLast(other => other.index < step.index && other.text && !other.invalid);

function describe(entry) {
  if (entry === trace.source) return 'as written';
  if (entry.invalid) return 'left invalid IR';
  if (entry.failed) return 'failed';
  if (isSuspect(entry) && trace.verdict !== 'differs') return 'not checked';
  if (isSuspect(entry)) return trace.suspects.length > 1 ? 'may change the values' : 'changes the values';
  if (entry.unchanged) return 'unchanged';
  const change = entry.ops - (findEarlier(entry)?.ops ?? entry.ops);
  const sign = change < 0 ? '−' : '+';
  return count(entry.ops, 'op') + (change ? ` (${sign}${Math.abs(change).toLocaleString('en')})` : '');
}

function drawEntry(entry, slowest) {
  const state = entry.failed ? 'failed' : isSuspect(entry) ? trace.verdict : entry.unchanged ? 'unchanged' : '';
  const node = element('button', `step ${state}`,
    element('span', 'index', String(entry.index ?? '')), element('span', 'name', nameOf(entry)),
    element('span', 'facts', describe(entry)), element('span', 'time', entry.ms ? formatTime(entry.ms) : ''));
  if (entry.ms) node.appendChild(element('span', 'bar')).style.transform = `scaleX(${entry.ms / slowest})`;
  node.title = nameOf(entry);
  node.onclick = () => choose(entry);
  return entry.node = node;
}

function makeSourceRows(lines) {
  const rows = lines.map((_, left) => [{ left }]);
  for (const message of messagesInSource) {
    const { line, before } = message.location;
    rows[line - 1]?.push({ message, column: lines[line - 1].startsWith(before) ? before.length : -1 });
  }
  return rows.flat();
}

// Gives a line about what it shows.
function showDiff(earlier, step) {
  const texts = [linesOf(earlier), linesOf(step)], ignoreNames = byId('renumbering').checked;
  const rows = diffModules(...texts, ignoreNames), changes = rows.filter(row => row.changed);
  listing.show(texts, rows, { fold: changes.length > 0 && !byId('all').checked, ignoreNames });
  if (!changes.length) return 'only names or indentation changed';
  const tally = side => changes.filter(row => row[side] >= 0).length;
  return `${count(tally('left'), 'line')} removed, ${tally('right').toLocaleString('en')} added`;
}

function showWhole(entry, shown) {
  const lines = shown ? linesOf(shown) : [];
  shown ??= {};
  shown.rows = entry === trace.source ? makeSourceRows(lines) : lines.map((_, left) => ({ left }));
  listing.show([lines], shown.rows);
  if (entry.invalid && shown === entry) return 'left this invalid module, shown in generic form';
  if (entry.failed) return 'failed on this module';
  return entry.unchanged ? 'left this module unchanged' : count(lines.length, 'line');
}

function choose(entry) {
  chosen?.node.setAttribute('aria-current', false);
  chosen = entry;
  entry.node.setAttribute('aria-current', true);
  entry.node.scrollIntoView({ block: 'nearest' });
  // In generic form, every line differs from the step before.
  const earlier = entry.invalid && entry.text ? undefined : findEarlier(entry);
  const shown = [earlier, entry].filter(one => one?.text), isDiff = shown.length === 2;
  byId('heading').textContent = nameOf(entry);
  byId('captions').replaceChildren(...shown.map(one => element('div', '', one.file)));
  byId('all').disabled = byId('renumbering').disabled = !isDiff;
  byId('status').textContent = entry.status = isDiff ? showDiff(...shown) : showWhole(entry, shown[0]);
}

function goToMessage(index) {
  const message = messagesInSource[chosenMessage = index];
  if (!message) return;
  if (chosen !== trace.source) choose(trace.source);
  const row = trace.source.rows.findIndex(row => row.message === message);
  if (row >= 0) listing.goTo(row, trace.source.rows[row].column);
}

function drawDiagnostic(diagnostic) {
  const { severity, message, code, pass, location, notes = [] } = diagnostic;
  const place = [location.line ? `${location.file}:${location.line}:${location.column}` : location.file,
                 ...location.names.map(name => `in '${name}'`)].join(' ').trim();
  const link = element(location.inSource ? 'button' : 'span', 'place', place);
  if (location.inSource) link.onclick = () => goToMessage(messagesInSource.indexOf(diagnostic));
  const origin = [pass && `in ${pass}`, code && `mlird explain ${code}`].filter(Boolean).join(' · ');
  const node = element('div', `diagnostic ${severity}`, link, place && ' ',
    element('b', 'severity', `${severity}: `), message);
  if (origin && severity !== 'note') node.append(element('div', 'origin', origin));
  if (location.after !== undefined) {
    const [word] = /^\S*/.exec(location.after);
    node.append(element('div', 'excerpt', location.before.trimStart(), element('mark', '', word),
      location.after.slice(word.length)));
  }
  for (const note of notes) node.append(drawDiagnostic(note));
  return node;
}

function listDiagnostics(from) {
  const to = from + DIAGNOSTICS_AT_ONCE;
  byId('diagnostics').append(...diagnostics.slice(from, to).map(drawDiagnostic));
  if (to >= diagnostics.length) return;
  const more = byId('diagnostics').appendChild(element('button', 'more', `${diagnostics.length - to} more`));
  more.onclick = () => {
    more.remove();
    listDiagnostics(to);
    byId('diagnostics').focus();
  };
}

function listenToKeys() {
  const move = by => choose(entries[entries.indexOf(chosen) + by] ?? chosen);
  const actions = {
    'j': () => move(1),
    'k': () => move(-1),
    'n': () => listing.goToChange(1),
    'p': () => listing.goToChange(-1),
    'd': () => goToMessage((chosenMessage + 1) % messagesInSource.length || 0),
    'a': () => byId('all').click(),
    'r': () => byId('renumbering').click(),
    '/': () => byId('find').select(),
  };
  document.onkeydown = event => {
    if (event.target === byId('find') || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  };
  byId('find').onkeydown = ({ key, shiftKey, target: { value } }) => {
    if (key === 'Escape') byId('code').focus();
    if (key !== 'Enter') return;
    byId('status').textContent = listing.find(value, shiftKey ? -1 : 1) || !value ? chosen.status : 'not found';
  };
  byId('all').onchange = () => listing.setFolding(!byId('all').checked);
  byId('renumbering').onchange = () => choose(chosen);
}

function start() {
  document.title = `${trace.title} – mlird trace`;
  byId('title').textContent = trace.title;
  byId('outcome').textContent = VERDICTS[trace.verdict] ?? OUTCOMES[trace.outcome] ?? 'did not finish';
  byId('outcome').className = trace.verdict || trace.outcome;
  byId('summary').textContent =
    `${count(passes.length, 'pass', 'passes')} in ${formatTime(passes.reduce((sum, pass) => sum + pass.ms, 0))}`;
  const slowest = passes.reduce((most, pass) => Math.max(most, pass.ms), 0);
  for (const entry of entries) byId('steps').append(drawEntry(entry, slowest));
  listDiagnostics(0);
  if (!entries.length) {
    byId('status').textContent = 'The compile ended before there was a module.';
    listing.show([], []);
    return;
  }
  listenToKeys();
  if (diagnostics[0]?.severity === 'error' && diagnostics[0].location.inSource) goToMessage(0);
  else choose(passes.find(pass => pass.failed || isSuspect(pass)) ?? passes.find(pass => pass.text) ?? entries.at(-1));
  byId('code').focus();
}

start();
