// The drawn graph. Nodes go down a grid in the order that they were traced, at most three abreast,
// so that even a whole model reads from top to bottom and fits the pane's width.

const COLUMNS = 3, BOX_WIDTH = 152, BOX_HEIGHT = 40, COLUMN_PITCH = 176, ROW_PITCH = 64;
const LONGEST_LABEL = 19;
const ARROWHEAD = "m-3.5 -5 l3.5 5 l3.5 -5";

function draw(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Returns the grid, and each node's cell. A node without operands goes just above its first user.
function layOut(ids, operandsOf) {
  const grid = [], cells = new Map();
  const freeIn = row => COLUMNS - (grid[row] ?? []).filter(Boolean).length;
  const put = (id, row, wanted) => {
    grid[row] ??= [];
    const column = [0, -1, 1, -2, 2].map(offset => wanted + offset)
                       .find(column => column >= 0 && column < COLUMNS && !grid[row][column]);
    grid[row][column] = true;
    cells.set(id, {row, column});
    return column;
  };
  const used = new Set(ids.flatMap(operandsOf));
  let row = 0;
  for (const id of ids.filter(id => operandsOf(id).length || !used.has(id))) {
    const placed = operandsOf(id).filter(operand => cells.has(operand)).map(operand => cells.get(operand));
    const waiting = operandsOf(id).filter(operand => !cells.has(operand));
    row = Math.max(row, waiting.length ? 1 : 0, ...placed.map(cell => cell.row + 1));
    while (!freeIn(row) || freeIn(row - 1) < waiting.length) row++;
    const nearest = placed.sort((a, b) => b.row - a.row)[0];
    const column = put(id, row, nearest && freeIn(row) < COLUMNS ? nearest.column : 1);
    for (const operand of waiting) put(operand, row - 1, column);
  }
  return {grid, cells};
}

const centreOf = cell => (cell.column + 0.5) * COLUMN_PITCH;
const topOf = cell => cell.row * ROW_PITCH + 14;

// An edge that would pass behind a box goes down the gutter beside its source instead.
function edgePath(grid, from, to, lane) {
  const bend = (x0, y0, x1, y1) => `C${x0} ${(y0 + y1) / 2} ${x1} ${(y0 + y1) / 2} ${x1} ${y1}`;
  const gap = ROW_PITCH - BOX_HEIGHT, y0 = topOf(from) + BOX_HEIGHT, y1 = topOf(to) - 1;
  let isBlocked = false;
  for (let row = from.row + 1; row < to.row && !isBlocked; row++) isBlocked = grid[row]?.[from.column];
  const side = Math.sign(to.column - from.column) || (isBlocked ? 1 : 0);
  const x0 = centreOf(from) + side * 30;
  const x1 = centreOf(to) + (to.column === from.column ? side : -side) * 30;
  const x = isBlocked ? centreOf(from) + side * COLUMN_PITCH / 2 + (lane % 3 - 1) * 5 : x0;
  const start = isBlocked ? bend(x0, y0, x, y0 + gap) : "";
  return `M${x0} ${y0} ${start} V${y1 - gap + 1} ${bend(x, y1 - gap, x1, y1 - 7)} V${y1} ${ARROWHEAD}`;
}

function shortened(text, keepsEnd) {
  if (text.length <= LONGEST_LABEL) return text;
  return keepsEnd ? `…${text.slice(1 - LONGEST_LABEL)}` : `${text.slice(0, LONGEST_LABEL - 1)}…`;
}

// A small label on the box's left (-1) or right (1) upper corner.
function drawBadge(text, side) {
  const width = 8 + 6 * text.length;
  return draw("g", {class: "badge", transform: `translate(${side * (BOX_WIDTH - width + 12) / 2} -7)`},
              draw("rect", {x: -width / 2, width, height: 13, rx: 6.5}), draw("text", {y: 10}, text));
}

function drawBox(translation, index, cell) {
  const note = translation.notes[index], node = translation.nodes[note.id];
  const part = groupsOf(translation).get(note.id);
  const isSource = !node.operands.length;
  const isUnused = translation.parts.length && !part && !isSource;
  const kind = node.input ? "input" : isUnused ? "unused" : part?.tone ?? "";
  const label = node.input ? node.op : node.op.replace(/ as \[[^\]]*\]/g, "");
  const fate = isUnused ? "\nNo kernel computes it: it is dead, constant or a repeat."
             : part ? `\nComputed by ${part.kernel ?? "an eager kernel"}.` : "";
  return draw("g", {
    class: `box node ${kind}`, "data-note": index, tabindex: 0, role: "button",
    transform: `translate(${centreOf(cell)} ${topOf(cell)})`,
  }, draw("title", {}, note.text + fate),
     draw("rect", {x: -BOX_WIDTH / 2, width: BOX_WIDTH, height: BOX_HEIGHT, rx: node.input ? 20 : 5}),
     draw("text", {class: "op", y: 17}, shortened(label, node.input)),
     draw("text", {class: "type", y: 32}, `%${note.id}:${node.type}`.replace(/^(.{21}).{2,}/, "$1…")),
     ...part?.kernel ? [drawBadge(part.kernel.replace("kernel_", "k"), -1)] : [],
     ...node.output ? [drawBadge("out", 1)] : []);
}

const graphPane = {
  boxes: new Map(), // by the index of the node's note
  edges: [],

  build(translation) {
    Object.assign(this, {translation, boxes: new Map(), edges: []});
    const noteOf = new Map();
    translation?.notes.forEach((note, index) => {
      if (note.kind === "node" && !note.routine && noteOf.size < MOST_SHOWN) noteOf.set(note.id, index);
    });
    const fused = translation?.parts.filter(part => part.kernel).length;
    const total = translation?.nodes.length ?? 0;
    byId("graph-size").textContent = !total ? "" : counted(total, "node") +
        (fused ? `, ${counted(fused, "fused group")}` : "") +
        (noteOf.size === MOST_SHOWN ? `; the first ${MOST_SHOWN} are drawn` : "");
    if (!noteOf.size) return byId("graph").replaceChildren(make("div", "empty", "There are no tensor ops."));

    const operandsOf = id => [...new Set(translation.nodes[id].operands)].filter(operand => noteOf.has(operand));
    const {grid, cells} = layOut([...noteOf.keys()], operandsOf);
    // A narrow graph is drawn a little larger.
    const isNarrow = grid.every(row => !row[0] && !row[2]), margin = isNarrow ? COLUMN_PITCH / 4 : -4;
    const picture = draw("svg", {
      viewBox: `${margin} 0 ${COLUMNS * COLUMN_PITCH - 2 * margin} ${grid.length * ROW_PITCH + 6}`,
    });
    for (const [id, index] of noteOf) {
      for (const operand of operandsOf(id)) {
        const path = draw("path", {class: "edge", d: edgePath(grid, cells.get(operand), cells.get(id), operand)});
        this.edges.push({path, from: noteOf.get(operand), to: index});
        picture.append(path);
      }
      this.boxes.set(index, drawBox(translation, index, cells.get(id)));
    }
    picture.append(...this.boxes.values());
    byId("graph").replaceChildren(picture);
    byId("graph").scrollTop = 0;
  },

  show({translation, firstNote, endNote}, chosen) {
    if (translation !== this.translation) this.build(translation);
    let focus;
    for (const [index, box] of this.boxes) {
      box.classList.toggle("later", index >= endNote);
      box.classList.toggle("new", index >= firstNote && index < endNote);
      box.classList.toggle("chosen", index === chosen);
      if (!focus || index < endNote) focus = box;
    }
    for (const {path, from, to} of this.edges) {
      path.classList.toggle("later", to >= endNote);
      path.classList.toggle("chosen", to === chosen || from === chosen);
    }
    if (focus && chosen === undefined) reveal(byId("graph"), focus);
  },
};
