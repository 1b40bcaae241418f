// Finds what two lists have in common, in time close to linear in their length.

// The edits that one search may make before it settles for its best path.
const SEARCH_DEPTH = 200;
const ANCHOR_LEVELS = 3;

// Gives for each item of `a` the index of its partner in `b`, or -1. Partners
// are equal, and their indexes rise. `known` has pairs [i, j] that are settled.
function matchLists(a, b, known = []) {
  const partners = new Int32Array(a.length).fill(-1);

  // `left` and `right` are indexes into `a` and `b`.
  function match(left, right, level) {
    const inLeft = findPlaces(left.map(i => a[i]));
    const inRight = findPlaces(right.map(j => b[j]));
    left = left.filter(i => inRight.has(a[i]));
    right = right.filter(j => inLeft.has(b[j]));
    const x = left.map(i => a[i]), y = right.map(j => b[j]);
    const anchors = level < ANCHOR_LEVELS ? findAnchors(x, y) : [];
    if (anchors.length) matchBetween(anchors, left, right, level + 1);
    else searchEdits(x, y, (i, j) => { partners[left[i]] = right[j]; });
  }

  function matchBetween(anchors, left, right, level) {
    let fromI = 0, fromJ = 0;
    for (const [i, j] of [...anchors, [left.length, right.length]]) {
      if (fromI < i && fromJ < j) match(left.slice(fromI, i), right.slice(fromJ, j), level);
      if (i < left.length) partners[left[i]] = right[j];
      fromI = i + 1;
      fromJ = j + 1;
    }
  }

  matchBetween(known, [...a.keys()], [...b.keys()], 0);
  return partners;
}

// Maps each item to its index, or to -1 if it has several.
function findPlaces(items) {
  const places = new Map();
  items.forEach((item, i) => places.set(item, places.has(item) ? -1 : i));
  return places;
}

// The longest rising run of pairs [i, j] whose item is once in each list, such
// as the first lines of functions.
function findAnchors(a, b) {
  const inB = findPlaces(b), ends = [];
  for (const [item, i] of findPlaces(a)) {
    const j = inB.get(item) ?? -1;
    if (i < 0 || j < 0) continue;
    let low = 0, high = ends.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].j < j) low = middle + 1; else high = middle;
    }
    ends[low] = { i, j, previous: ends[low - 1] };
  }
  const anchors = [];
  for (let end = ends.at(-1); end; end = end.previous) anchors.push([end.i, end.j]);
  return anchors.reverse();
}

// Myers's search for the fewest edits. At SEARCH_DEPTH it keeps the path that
// got furthest and starts again there, so an item costs that many steps at most.
function searchEdits(a, b, pair) {
  for (let best = { i: 0, j: 0 }; best.i < a.length && best.j < b.length;) {
    const advance = (i, j, previous) => {
      const start = i;
      while (i < a.length && j < b.length && a[i] === b[j]) { ++i; ++j; }
      const path = { start, i, j, previous };
      if (i + j > best.i + best.j) best = path;
      return path;
    };
    let paths = [advance(best.i, best.j, null)];
    for (let edits = 1; edits <= SEARCH_DEPTH && best.i + best.j < a.length + b.length; ++edits) {
      const next = [];
      for (let k = 0; k <= edits; ++k) {
        const remove = paths[k - 1]?.i < a.length && paths[k - 1];
        const add = paths[k]?.j < b.length && paths[k];
        if (remove && (!add || remove.i >= add.i)) next.push(advance(remove.i + 1, remove.j, remove));
        else next.push(add ? advance(add.i, add.j + 1, add) : null);
      }
      paths = next;
    }
    for (let path = best; path; path = path.previous)
      for (let i = path.start; i < path.i; ++i) pair(i, i + path.j - path.i);
  }
}

