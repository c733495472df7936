
// The slider, with the memory and the source at each recorded step.
function showSteps(steps) {
  reveal("steps");
  const {texts, phases, buffers} = steps;
  const rows = steps.rows.map(([file, line, narration, lane, variables, buffer, addresses, changes]) =>
    ({file, line, narration, lane, variables, buffer, addresses, changes}));
  const slider = Object.assign(byId("slider"), {min: steps.first, max: steps.first + rows.length - 1});
  const folds = [];
  const sourceLines = new Map();
  let step = steps.selected;
  let shownFile = -1;
  let pointed = null;
  // For each buffer, by address: the cell's paint, its value, and what it is a copy of.
  let memory = [];
  let applied = Infinity;

  function bringMemoryTo(row) {
    if (applied > row) [memory, applied] = [buffers.map(() => new Map()), -1];
    while (applied < row) {
      const {changes} = rows[++applied];
      for (let i = 0; i < changes.length; i += 5) {
        const [buffer, address, paint, value, contents] = changes.slice(i, i + 5);
        memory[buffer].set(address, {paint, value: texts[value], contents: texts[contents]});
      }
    }
  }

  const cellOf = (fold, cell) => memory[fold.buffer].get(fold.offset + cell)
    ?? {paint: steps.unwritten, value: "", contents: steps.unwrittenText};
  const phaseIndex = () => phases.findIndex((phase) => step < phase.end);

  function showCell() {
    if (!pointed || pointed.grid.cursor < 0) return;
    const {value, contents} = cellOf(pointed, pointed.grid.cursor);
    const name = `${buffers[pointed.buffer].name}[${pointed.offset + pointed.grid.cursor}]`;
    byId("cell-readout").textContent = `${name}${value && " = " + value}\n${contents}`;
  }

  function showMemory(row, phase) {
    const isCurrent = (fold) => fold.phases.length === 0 || fold.phases.includes(phase);
    for (const fold of folds) {
      fold.figure.hidden = !isCurrent(fold) && buffers[fold.buffer].folds.some(isCurrent);
      const touched = row.buffer === fold.buffer ? row.addresses : [];
      fold.grid.outlined = touched.map((address) => address - fold.offset)
        .filter((cell) => cell >= 0 && cell < fold.rows * fold.columns);
      fold.grid.show(fold, (cell) => cellOf(fold, cell).paint, (cell) => cellOf(fold, cell).value);
    }
    showCell();
  }

  function showSource({file, line}) {
    const pane = byId("source");
    if (file !== shownFile) {
      shownFile = file;
      pane.replaceChildren();
      sourceLines.clear();
      for (const [number, text] of steps.sources[file].lines) {
        sourceLines.set(number, add(pane, "div", text));
        sourceLines.get(number).dataset.number = number;
      }
    }
    byId("source-name").textContent = `${steps.sources[file].name}:${line}`;
    pane.querySelector(".current")?.classList.remove("current");
    const current = sourceLines.get(line);
    if (!current) return;
    current.classList.add("current");
    const top = current.offsetTop - pane.scrollTop;
    if (top < current.offsetHeight || top > pane.clientHeight - 3 * current.offsetHeight)
      pane.scrollTop = current.offsetTop - pane.clientHeight / 2;
  }

  function goTo(wanted) {
    slider.value = step = clamp(wanted, +slider.min, +slider.max);
    const row = rows[step - steps.first];
    const phase = phases[phaseIndex()].name;
    bringMemoryTo(step - steps.first);
    showMemory(row, phase);
    showSource(row);
    byId("position").textContent = `Step ${step}${phase && ", " + phase}.`;
    byId("what").textContent = texts[row.narration];
    byId("variables").textContent =
      [`${steps.laneNoun} ${row.lane}:`, ...row.variables.map((number) => texts[number])].join("  ");
  }

  buffers.forEach((buffer, number) => buffer.folds.forEach((shape) => {
    const figure = add(byId("folds"), "figure");
    add(figure, "figcaption", shape.name, "faint");
    const canvas = Object.assign(add(figure, "canvas"), {tabIndex: 0, role: "application", ariaLabel: shape.name});
    const cellSide = clamp(Math.floor(224 / shape.rows), 5, 24);
    canvas.style.width = `${cellSide * shape.columns}px`;
    canvas.style.aspectRatio = `${shape.columns} / ${shape.rows}`;
    canvas.style.minHeight = "12px";
    const fold = {...shape, buffer: number, figure, grid: new Grid(canvas)};
    fold.grid.listen(() => {
      if (pointed && pointed !== fold) {
        pointed.grid.cursor = -1;
        pointed.grid.draw();
      }
      pointed = fold;
      showCell();
    });
    folds.push(fold);
  }));
  for (const phase of phases) {
    const length = phase.end - phase.first;
    const span = add(byId("phases"), "span", length * 160 > rows.length * phase.name.length ? phase.name : "");
    Object.assign(span.style, {flexGrow: length, background: phase.color, color: phase.ink});
    span.title = phase.name;
    span.onclick = () => goTo(phase.first);
  }
  for (const landmark of steps.landmarks)
    add(byId("landmarks"), "button", landmark.text).onclick = () => goTo(landmark.step);
  for (const button of document.querySelectorAll("#terms [data-step]")) {
    button.onclick = () => {
      goTo(+button.dataset.step);
      byId("steps").scrollIntoView();
      slider.focus();
    };
  }
  slider.oninput = () => goTo(+slider.value);
  byId("step-back").onclick = () => goTo(step - 1);
  byId("step-on").onclick = () => goTo(step + 1);
  byId("phase-back").onclick = () => goTo(phases.findLast((phase) => phase.first < step)?.first ?? 0);
  byId("phase-on").onclick = () => goTo(phases[phaseIndex()].end);
  byId("extent").textContent = steps.extent;
  byId("memory-title").textContent = steps.memoryTitle;
  byId("no-memory").hidden = folds.length > 0;
  byId("memory-keys").hidden = byId("cell-readout").hidden = folds.length === 0;

  function showAll() {
    showKeys(byId("memory-keys"), steps.keys);
    add(byId("memory-keys"), "span", "□ this step");
    goTo(step);
  }
  darkScheme.addEventListener("change", showAll);
  showAll();
}

if (data.steps) showSteps(data.steps);
