
// The large map, and the channels that choose it.
function showMaps({wholes, channels, first, leftOut}) {
  reveal("maps");
  const grid = new Grid(byId("map"));
  const layerButtons = [...byId("layers").children];
  const buttons = new Map();
  const thumbnails = new Map();
  let map = channels[first];
  let layer = 0;

  // A readout is the place, whether it is wrong, the actual and expected values, and the bound.
  const readoutOf = (cell) => map.readouts[cell].split(" ");

  function showReadout() {
    let text = "Point at an output, or reach it with the arrow keys, to read it.";
    if (grid.cursor >= 0) {
      const [place, wrong, actual, expected, bound] = readoutOf(grid.cursor);
      text = `${place} is ${wrong === "1" ? "wrong" : "right"}\nactual ${actual}, expected ${expected} ± ${bound}`;
    }
    byId("map-readout").textContent = text;
  }

  function showMap() {
    const {layers} = map.picture;
    const shown = layer < layers.length ? layer : 0;
    grid.show(map.picture, (cell) => layers[shown][cell], (cell) => readoutOf(cell)[shown === 2 ? 3 : 2]);
    grid.moveCursor(grid.cursor < 0 ? map.focus : grid.cursor);
    showKeys(byId("map-keys"), shown === 0 ? map.errorKeys : map.valueKeys);
    const name = channels.includes(map) ? `Channel ${map.name}` : map.name;
    byId("map-name").textContent = `${name}: ${map.wrong || "none"} wrong`;
    byId("map-caption").textContent = map.caption;
    layerButtons.forEach((button, i) => {
      button.setAttribute("aria-pressed", i === shown);
      button.disabled = i >= layers.length;
    });
    buttons.forEach((button, its) => button.setAttribute("aria-pressed", its === map));
  }

  function showAll() {
    showMap();
    thumbnails.forEach((thumbnail, channel) => {
      const picture = channel.thumbnail ?? channel.picture;
      thumbnail.show(picture, (cell) => picture.layers[layer][cell]);
    });
  }

  function addButton(parent, its, text) {
    buttons.set(its, add(parent, "button", text));
    buttons.get(its).onclick = () => {
      map = its;
      showMap();
    };
    return buttons.get(its);
  }

  for (const whole of wholes) addButton(byId("wholes"), whole, whole.name);
  byId("channels").style.setProperty("--thumbnail", channels.length > 16 ? "84px" : "130px");
  channels.forEach((channel, i) => {
    const button = addButton(byId("channels"), channel, "");
    thumbnails.set(channel, new Grid(add(button, "canvas")));
    button.title = add(button, "span", channel.name).textContent;
    add(button, "span", channel.wrong ? `✕ ${channel.wrong}` : "✓", channel.wrong ? "bad" : "good");

    // The channels are one stop for Tab, and the arrow keys move among them.
    button.tabIndex = i === first ? 0 : -1;
    const across = () => getComputedStyle(byId("channels")).gridTemplateColumns.split(" ").length;
    const go = (to) => {
      const next = buttons.get(channels[clamp(to, 0, channels.length - 1)]);
      for (const other of byId("channels").children) other.tabIndex = other === next ? 0 : -1;
      next.focus();
      next.click();
    };
    onKeys(button, {
      ArrowLeft: () => go(i - 1),
      ArrowRight: () => go(i + 1),
      ArrowUp: () => go(i - across()),
      ArrowDown: () => go(i + across()),
    });
  });
  layerButtons.forEach((button, i) => (button.onclick = () => {
    layer = i;
    showAll();
  }));
  byId("zoom-in").onclick = () => grid.zoomBy(2);
  byId("zoom-out").onclick = () => grid.zoomBy(0.5);
  byId("zoom-fit").onclick = () => grid.zoomBy(0);
  byId("channels-left-out").textContent = leftOut;
  grid.listen(showReadout);
  darkScheme.addEventListener("change", showAll);
  showAll();
}

if (data.maps) showMaps(data.maps);

byId("only-wrong").hidden = !document.querySelector("#terms .wrong");
byId("only-wrong").onchange = (event) => byId("terms").classList.toggle("only-wrong", event.target.checked);
