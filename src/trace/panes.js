// The panes. Each shows one side of a moment, and keeps what it has built while that stays the same.
// Nothing from the story is ever parsed as HTML.

const story = JSON.parse(document.getElementById("story").textContent);
const byId = id => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Past this many, guards and nodes are left out of their panes, which keeps stepping quick.
const MOST_SHOWN = 5000;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function makeRow(number, ...children) {
  const row = make("div", "row", ...children);
  row.dataset.number = number;
  return row;
}

// Scrolls only the pane, and only if the element is near or past its edge.
function reveal(pane, element) {
  const outer = pane.getBoundingClientRect(), inner = element.getBoundingClientRect();
  const margin = Math.min(inner.height, outer.height / 6);
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin)
    pane.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  if (inner.left < outer.left || inner.right > outer.right)
    pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}

function placeOf([source, line, column, endLine, endColumn]) {
  return {source, line, column, endLine, endColumn};
}

// Source

const TOKENS = new RegExp([
  /(?<comment>#.*)/,
  /(?<string>"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*')/,
  /(?<number>\b\d[\w.]*)/,
  /(?<keyword>\b(?:and|as|assert|break|class|continue|def|del|elif|else|except|finally|for)\b)/,
  /(?<more>\b(?:from|global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try)\b)/,
  /(?<rest>\b(?:while|with|yield|None|True|False)\b)/,
].map(pattern => pattern.source).join("|"), "g");

// Each line as a list of [text, class].
function colouredLines(text) {
  const lines = [[]];
  const add = (piece, kind) => piece.split("\n").forEach((part, i) => {
    if (i) lines.push([]);
    if (part) lines.at(-1).push([part, kind]);
  });
  text = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n").trimEnd();
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    add(text.slice(end, match.index), "");
    add(match[0], ["comment", "string", "number"].find(kind => match.groups[kind]) ?? "keyword");
    end = match.index + match[0].length;
  }
  add(text.slice(end), "");
  return lines;
}

// Marks the columns from `first` up to `end`, which count code points.
function fillLine(row, pieces, first = 0, end = 0) {
  const parts = [[], [], []];
  let column = 0;
  for (const [text, kind] of pieces) {
    const characters = [...text];
    const cuts = [0, Math.max(first - column, 0), Math.max(end - column, 0), Infinity];
    parts.forEach((part, i) => {
      const cut = characters.slice(cuts[i], cuts[i + 1]).join("");
      if (cut) part.push(kind ? make("span", kind, cut) : cut);
    });
    column += characters.length;
  }
  row.replaceChildren(...parts[0], ...parts[1].length ? [make("mark", "", ...parts[1])] : [], ...parts[2]);
  return row;
}

const sourcePane = {
  lit: [],

  show(where) {
    for (const [row, pieces] of this.lit.splice(0))
      fillLine(row, pieces).classList.remove("lit");
    if (!where) return;
    const place = placeOf(where), source = story.sources[place.source];
    source.lines ??= colouredLines(source.text);
    source.view ??= source.lines.reduce((view, pieces, i) => {
      const row = fillLine(makeRow(i + 1), pieces);
      row.style.setProperty("--indent", Math.min(row.textContent.search(/\S|$/), 20));
      view.append(row);
      return view;
    }, make("div", "rows"));
    if (!source.view.isConnected) byId("source").replaceChildren(source.view);
    byId("source-name").textContent = source.path;

    // Of a span that takes several lines, such as a loop, only the first is lit.
    const row = source.view.children[place.line - 1], pieces = source.lines[place.line - 1];
    if (!row) return;
    fillLine(row, pieces, place.column, place.endLine > place.line ? Infinity : place.endColumn);
    row.classList.add("lit");
    this.lit.push([row, pieces]);
    reveal(byId("source"), row);
  },
};

// Bytecode

function makeInstruction([text], pc) {
  const opcode = text.split(" ", 1)[0];
  const row = makeRow(pc, opcode, make("span", "argument", text.slice(opcode.length)));
  row.title = story.opcodes[opcode];
  return row;
}

// Lights the instructions of the current one's line too. `pc` is undefined if none is running.
function showBytecode(index, pc) {
  const code = story.codes[index], pane = byId("bytecode");
  for (const row of pane.querySelectorAll(".lit")) row.classList.remove("lit", "current");
  byId("code-name").textContent = code?.name ?? "";
  if (!code) return pane.replaceChildren();
  code.view ??= code.instructions.reduce((view, instruction, at) => {
    view.append(makeInstruction(instruction, at));
    return view;
  }, make("div", "rows"));
  if (!code.view.isConnected) pane.replaceChildren(code.view);
  if (pc === undefined) return;
  const lineOf = ([, place]) => placeOf(place).line;
  code.instructions.forEach((instruction, at) => {
    if (lineOf(instruction) === lineOf(code.instructions[pc])) code.view.children[at].classList.add("lit");
  });
  code.view.children[pc].classList.add("current");
  reveal(pane, code.view.children[pc]);
  pane.scrollLeft = 0;
}

// The stack and the variables

function makeValue(index) {
  const [text, kind] = story.values[index];
  return make("span", `value ${kind}`, text);
}

function showFrame(step) {
  const isAfter = ["runs", "continues", "folded"].includes(step?.kind);
  byId("stack-when").textContent = !step ? "" : `${isAfter ? "after" : "before"} it, top first`;
  byId("stack").replaceChildren(...step?.stack.length ? step.stack.map(makeValue)
                                : [make("div", "empty", step ? "empty" : "nothing is being traced")]);
  const names = step ? story.codes[step.code].variables : [];
  byId("variables").replaceChildren(...(step?.variables ?? []).flatMap(
      (value, i) => value === null ? [] : [make("span", "", names[i]), makeValue(value)]));
}

// Guards and writes

function makeNote(tag, note) {
  return make(tag, `note ${note.kind}${note.routine ? " routine" : ""}`, make("b", "", note.kind),
              make("span", "", note.text));
}

const entryPane = {
  rows: new Map(), // by the index of the note

  build(translation, showsRoutine) {
    Object.assign(this, {translation, showsRoutine}).rows.clear();
    const notes = translation?.notes ?? [];
    notes.forEach((note, index) => {
      if (!["guard", "symbol", "write"].includes(note.kind) || this.rows.size === MOST_SHOWN) return;
      if (note.routine && !showsRoutine) return;
      const row = makeNote("button", note);
      row.append(make("i", "", note.place ? `line ${placeOf(note.place).line}` : ""));
      row.dataset.note = index;
      this.rows.set(index, row);
    });
    byId("guards").replaceChildren(...this.rows.values());
    const routine = notes.filter(note => note.kind === "guard" && note.routine).length;
    byId("routine-count").textContent = `show ${routine} routine`;
    byId("routine").parentElement.hidden = !routine;
    byId("entry-name").textContent = translation?.steps.length ? `of #${translation.number}` : "";
  },

  // Notes before `moment.endNote` are there, and those from `firstNote` on are new.
  show(moment, chosen) {
    const {translation, firstNote, endNote, heldUpTo = 0} = moment;
    const failed = translation?.notes.find(note => note.kind === "guard" && note.id === heldUpTo);
    const showsRoutine = byId("routine").checked || Boolean(failed?.routine);
    if (translation !== this.translation || showsRoutine !== this.showsRoutine)
      this.build(translation, showsRoutine);
    let focus;
    for (const [index, row] of this.rows) {
      const note = translation.notes[index];
      row.classList.toggle("later", index >= endNote);
      row.classList.toggle("new", index >= firstNote && index < endNote);
      row.classList.toggle("held", note.kind === "guard" && note.id < heldUpTo);
      row.classList.toggle("failed", note === failed);
      row.classList.toggle("chosen", index === chosen);
      if (failed ? note === failed : index < endNote) focus = row;
    }
    if (focus && chosen === undefined) reveal(byId("guards"), focus);
  },
};

// Loop IR and assembly

const kernels = new Map(story.kernels.map(kernel => [kernel.name, kernel]));

// Gives each fused part a colour, and each node its part.
function groupsOf(translation) {
  if (!translation.partOf) {
    translation.partOf = new Map();
    translation.parts.filter(part => part.kernel).forEach((part, i) => part.tone = `group-${i % 4}`);
    for (const part of translation.parts)
      for (const node of part.nodes.sort((a, b) => a - b)) translation.partOf.set(node, part);
  }
  return translation.partOf;
}

function makeListing(translation, part, tab, isOpen) {
  const ops = part.nodes.map(id => `%${id} ${translation.nodes[id].op.split(" ", 1)[0]}`).join(", ");
  if (!part.kernel) return make("div", "eager", `eager kernel: ${ops}`);
  const view = make("details", part.tone, make("summary", "", make("b", "", part.kernel), `: ${ops}`));
  const fill = () => view.querySelector("pre") ?? view.append(make("pre", "", kernels.get(part.kernel)[tab]));
  view.addEventListener("toggle", fill);
  if ((view.open = isOpen)) fill();
  return view;
}

const listingPane = {
  // Opens the part that computes the node `chosen`, or else the first that is fused.
  show(translation, tab, chosen) {
    const wanted = translation && (groupsOf(translation).get(chosen) ?? translation.parts.find(part => part.kernel));
    if (this.translation === translation && this.tab === tab && this.wanted === wanted) return;
    Object.assign(this, {translation, tab, wanted});
    const parts = translation?.parts.slice(0, MOST_SHOWN) ?? [];
    const views = parts.map(part => makeListing(translation, part, tab, part === wanted));
    const hint = "The kernels, in the order that they run. Within a listing, %n is not a node.";
    const excuse = story.backend === "replay" ? "The replay back end generates no code." : "There is nothing to compute.";
    byId("listings").replaceChildren(make("div", "empty", views.length ? hint : excuse), ...views);
    byId("listings").scrollTop = 0;
    const summary = views[parts.indexOf(wanted)]?.querySelector("summary");
    if (summary) reveal(byId("listings"), summary);
  },
};
