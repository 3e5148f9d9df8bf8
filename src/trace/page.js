// The story as one line of moments, and moving along it.
//
// A moment says what every pane shows: a `place` in the source, an instruction (`code` and `pc`), a
// `step` with its stack, and a `translation` whose notes are there up to `endNote` and new from
// `firstNote`. Its `tone`, `title` and `text` are the caption, and its `chip` is in the timeline.

const moments = [];

function stepMoment(translation, step) {
  const [instruction, place] = story.codes[step.code].instructions[step.pc];
  const text = {
    runs: "",
    enters: `calls ${step.text}, which is inlined: its instructions join this trace.`,
    continues: "goes on, now that its call has returned.",
    leaves: "",
    abandoned: "cannot run in a trace.",
    folded: `${step.text}. To step through it all, use --all and no --function.`,
  }[step.kind];
  const isFolded = step.kind === "folded";
  return {
    tone: step.kind === "abandoned" ? "break" : "translated", title: isFolded ? "…" : instruction, text,
    hint: text ? "" : `stack: ${story.opcodes[instruction.split(" ", 1)[0]].replace("--", "→")}`,
    translation, step, place, code: step.code, pc: step.pc, firstNote: step.firstNote, endNote: step.endNote,
  };
}

// A moment at which the translation is complete.
function whole(translation) {
  const end = translation?.notes.length ?? 0;
  return {translation, firstNote: end, endNote: end};
}

function startOf(translation) {
  return {code: translation.code, place: story.codes[translation.code].instructions[translation.pc][1]};
}

function tally(translation) {
  const count = kind => translation.notes.filter(note => note.kind === kind && !note.routine).length;
  const writes = count("write") ? `, ${counted(count("write"), "write")}` : "";
  return `${counted(count("guard"), "guard")}, ${counted(translation.nodes.length, "node")}${writes}`;
}

function translationMoments(translation) {
  const {miss, ending, number, steps} = translation;
  const told = steps.map(step => stepMoment(translation, step));
  told[0].chip = `${translation.variant ? "variant" : translation.pc ? "resume" : "translate"} #${number}`;
  const breaks = ending.kind === "break", last = steps.at(-1);
  const next = breaks ? " The interpreter then runs this one instruction, and tracing resumes after it." : "";
  told.push({
    ...whole(translation), step: last, code: ending.code, pc: ending.pc,
    place: story.codes[ending.code].instructions[ending.pc][1],
    tone: breaks ? "break" : "translated", chip: breaks ? `break: ${ending.text.split(":", 1)[0]}` : null,
    title: breaks ? "Graph break" : "End of the trace", text: `${ending.text}.`,
    detail: `The trace is undone, and entry #${number} (${tally(translation)}) runs in its place.${next}`,
  });
  if (!miss) return told;
  const closest = story.translations[miss.closest];
  return [{
    ...whole(closest), ...startOf(translation), place: miss.place, heldUpTo: miss.guard,
    tone: "miss", chip: `miss: ${miss.text}`, title: "Miss", text: `${miss.text}.`,
    detail: `No entry fits this call${closest ? `; #${closest.number} comes closest` : ""}. So it is traced again.`,
  }, ...told];
}

function quietMoment({count, fallbacks, call, lastCall}) {
  const text = [count && counted(count, "more hit"), fallbacks && counted(fallbacks, "more fallback")]
                   .filter(Boolean).join(" and ");
  const calls = call === lastCall ? `call ${call}` : `calls ${call} to ${lastCall}`;
  const {translation, code, place} = moments.at(-1) ?? {};
  return {
    ...whole(translation), code, place, card: calls, chip: `… ${text}`, title: "…",
    text: `${text}, in ${calls}.`, detail: "Nothing is translated in them.",
  };
}

function momentsOf(event, next) {
  const translation = story.translations[event.translation], {kind: tone, place} = event;
  switch (event.kind) {
  case "translated": return translationMoments(translation);
  case "quiet": return [{tone, ...quietMoment(event)}];
  case "call": {
    const coming = story.translations[next?.translation];
    return [{
      tone, translation: coming, firstNote: 0, endNote: 0, code: coming?.code,
      place: place ?? (coming && startOf(coming).place), card: `call ${event.call}: ${event.text.split("(", 1)[0]}`,
      title: `Call ${event.call}`, text: event.text,
      detail: moments.length ? "The cache's entries are tried in turn." : "Press → to watch it being traced.",
    }];
  }
  case "hit": return [{
    tone, ...whole(translation), ...startOf(translation), heldUpTo: Infinity, chip: `hit #${translation.number}`,
    title: "Hit", text: `Every guard of entry #${translation.number} holds.`,
    detail: "Its graph runs and its writes are made, with no bytecode interpreted.",
  }];
  case "interpreted": return [{
    tone, ...whole(moments.at(-1).translation), place, code: event.code, pc: event.pc, chip: "interpret",
    title: story.codes[event.code].instructions[event.pc][0],
    text: `${event.count > 1 ? `and ${event.count - 1} more run` : "runs"} in the interpreter, on real values.`,
  }];
  case "fallback": return [{
    tone, ...whole(), place, chip: `fall back: ${event.text.split(":", 1)[0]}`, title: "Fallback",
    text: `${event.text}.`,
  }];
  default: return [{
    tone, ...whole(translation), place, card: "backward", chip: `graph ${translation.number}`,
    title: `Backward graph ${translation.number}`, text: "records the derivatives of what was captured.",
  }];
  }
}

// The timeline has a card for each call, and in it a chip for each event.
function buildTimeline() {
  let current;
  const addButton = (className, text, index) => {
    current = make("button", className, text);
    current.title = text;
    current.addEventListener("click", () => goTo(index));
    byId("timeline").lastElementChild.append(current);
  };
  moments.forEach((moment, index) => {
    if (moment.card) {
      byId("timeline").append(make("div", "card"));
      addButton("call", moment.card, index);
    }
    if (moment.chip) addButton(moment.tone, moment.chip, index);
    moment.button = current;
  });
}

// Showing a moment

const view = {at: 0, chosen: undefined, tab: "graph", zoom: 1};

function showCaption(moment, chosen) {
  const MOST_NOTES = 40;
  const {title, text, hint = "", detail, translation, firstNote, endNote} = moment;
  const notes = chosen ? [chosen] : (translation?.notes.slice(firstNote, endNote) ?? [])
                                        .filter(note => !note.routine || byId("routine").checked);
  const line = chosen?.place && `line ${placeOf(chosen.place).line} made this ${chosen.kind}:`;
  byId("caption").className = chosen?.kind ?? moment.tone;
  byId("caption").replaceChildren(
      chosen ? make("p", "", line ? `The marked code on ${line}` : "No line of the program made this:")
             : make("p", "", make("b", "", title), text, make("small", "", hint)),
      ...detail && !chosen ? [make("p", "", detail)] : [],
      ...notes.slice(0, MOST_NOTES).map(note => makeNote("div", note)),
      ...notes.length > MOST_NOTES ? [make("p", "", `… and ${notes.length - MOST_NOTES} more`)] : []);
  byId("caption").scrollTop = 0;
}

function render() {
  const moment = moments[view.at], chosen = moment.translation?.notes[view.chosen];
  sourcePane.show(chosen ? chosen.place : moment.place);
  showBytecode(moment.code, moment.pc);
  showFrame(moment.step);
  entryPane.show(moment, view.chosen);
  showCaption(moment, chosen);

  for (const tab of byId("tabs").querySelectorAll("button"))
    tab.classList.toggle("current", tab.dataset.tab === view.tab);
  byId("graph").hidden = view.tab !== "graph";
  byId("listings").hidden = view.tab === "graph";
  graphPane.show(moment, view.chosen);
  if (view.tab !== "graph")
    listingPane.show(moment.translation, view.tab, chosen?.kind === "node" ? chosen.id : undefined);

  byId("timeline").querySelector(".current")?.classList.remove("current");
  moment.button.classList.add("current");
  reveal(byId("timeline"), moment.button);
  byId("slider").value = view.at;
  byId("position").textContent = `${view.at + 1} / ${moments.length}`;
  byId("back").disabled = view.at === 0;
  byId("forward").disabled = view.at === moments.length - 1;
}

function update(changes) {
  Object.assign(view, changes);
  render();
}

function goTo(index) {
  update({at: Math.max(0, Math.min(index, moments.length - 1)), chosen: undefined});
}

// Controls

// Goes to the start of the next or the last run of moments that are alike in `keyOf`.
function skip(direction, keyOf) {
  const beginsRun = at => !moments[at] || !moments[at - 1] || keyOf(moments[at]) !== keyOf(moments[at - 1]);
  let at = view.at + direction;
  while (!beginsRun(at)) at += direction;
  goTo(at);
}

function lineKey(moment) {
  return moment.step && !moment.detail ? moment.place.slice(0, 2).join() : moment;
}

function zoomBy(factor) {
  document.documentElement.style.setProperty("--zoom", view.zoom *= factor);
  render();
}

const KEYS = {
  ArrowLeft: () => goTo(view.at - 1),
  ArrowRight: () => goTo(view.at + 1),
  ArrowUp: () => skip(-1, lineKey),
  ArrowDown: () => skip(1, lineKey),
  PageUp: () => skip(-1, moment => moment.button),
  PageDown: () => skip(1, moment => moment.button),
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  Escape: () => update({chosen: undefined}),
  g: () => update({tab: "graph"}),
  l: () => update({tab: "loops"}),
  a: () => update({tab: "assembly"}),
  t: () => document.documentElement.classList.toggle("dark"),
  "+": () => zoomBy(1.1),
  "-": () => zoomBy(1 / 1.1),
  "?": () => byId("help").showModal(),
};

function noteAt(event) {
  const index = event.target.closest("[data-note]")?.dataset.note;
  return index === undefined ? undefined : Number(index);
}

function goToMaker(note) {
  const {translation} = moments[view.at];
  const at = moments.findIndex(m => m.translation === translation && m.firstNote <= note && note < m.endNote);
  if (at >= 0) goTo(at);
}

function listen() {
  document.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || byId("help").open) return;
    if (event.key === "Enter" && noteAt(event) !== undefined) update({chosen: noteAt(event)});
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  const buttons = {back: "ArrowLeft", forward: "ArrowRight", theme: "t", larger: "+", smaller: "-", "show-help": "?"};
  for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", KEYS[key]);
  for (const tab of byId("tabs").querySelectorAll("button"))
    tab.addEventListener("click", () => update({tab: tab.dataset.tab}));
  for (const pane of [byId("graph"), byId("guards")]) {
    pane.addEventListener("click", event => update({chosen: noteAt(event)}));
    pane.addEventListener("dblclick", event => goToMaker(noteAt(event)));
  }
  byId("slider").addEventListener("input", event => goTo(event.target.valueAsNumber));
  byId("routine").addEventListener("change", render);
  addEventListener("hashchange", goToLinkedMoment);
}

// A link that ends in #12 opens the page at its twelfth moment.
function goToLinkedMoment() {
  goTo((parseInt(location.hash.slice(1), 10) || 1) - 1);
}

story.events.forEach((event, i) => {
  for (const moment of momentsOf(event, story.events[i + 1])) moments.push(moment);
});
document.title = `${story.title} · sotto trace`;
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
byId("title").textContent = story.title;
byId("slider").max = moments.length - 1;
byId("routine").checked = story.showsAll;
buildTimeline();
listen();
goToLinkedMoment();
