// The exposure control and the flip view. The rest of the page needs no script.
const INSET_PIXELS = 21, INSET_ZOOM = 12, MOST_ZOOM = 64, EXPONENT_BIAS = 136, STOPS_EACH_WAY = 8;
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const view = byId("view"), slider = byId("exposure");

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function load(figure) {
  const picture = figure.querySelector(".image");
  const canvas = Object.assign(document.createElement("canvas"), {
    width: picture.naturalWidth, height: picture.naturalHeight, role: "img", ariaLabel: picture.alt,
  });
  const planes = await inflate(figure.dataset.radiance);
  picture.replaceWith(canvas);
  return { name: figure.querySelector("b").textContent, map: figure.querySelector(".error"), canvas, planes };
}

await new Promise((resolve) => addEventListener("load", resolve));
const entries = await Promise.all([...document.querySelectorAll("#gallery figure")].map(load));
const { width, height } = entries[0].canvas, count = width * height;
// `left` and `top` are the view's corner, and `x` and `y` the pixel under the pointer.
const state = { chosen: 0, errors: false, zoom: 1, left: 0, top: 0, x: width >> 1, y: height >> 1 };

const radiance = (mantissa, exponent) => mantissa * 2 ** (exponent - EXPONENT_BIAS);
const srgb = (linear) => (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const sourceOf = (entry) => (state.errors ? entry.map : entry.canvas);

function luminance({ planes }, pixel) {
  const mantissa = 0.2126 * planes[pixel] + 0.7152 * planes[count + pixel] + 0.0722 * planes[2 * count + pixel];
  return radiance(mantissa, planes[3 * count + pixel]);
}

function expose(stops) {
  slider.value = stops;
  byId("stops").value = slider.value;
  const gain = 2 ** slider.valueAsNumber;
  const levels = Uint8ClampedArray.from({ length: 65536 }, (_, i) => 255 * srgb(gain * radiance(i & 255, i >> 8)));
  for (const { canvas, planes } of entries) {
    const image = new ImageData(width, height), bytes = image.data.fill(255);
    for (let i = 0; i < count; i++)
      for (let c = 0; c < 3; c++) bytes[4 * i + c] = levels[(planes[3 * count + i] << 8) | planes[c * count + i]];
    canvas.getContext("2d").putImageData(image, 0, 0);
  }
  update();
}

// Draws the part of an image from (left, top), `span` pixels wide, and outlines a square around the pointer.
function paint(canvas, entry, left, top, span, outlined) {
  const context = canvas.getContext("2d"), scale = canvas.width / span, reach = (outlined - 1) / 2;
  context.resetTransform();
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingEnabled = scale < 1;
  context.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  context.drawImage(sourceOf(entry), 0, 0, width, height);
  context.lineWidth = 1.5 / scale;
  context.strokeStyle = "#e69f00";
  context.strokeRect(state.x - reach, state.y - reach, outlined, outlined);
}

function update(change) {
  Object.assign(state, change);
  state.chosen = (state.chosen + entries.length) % entries.length;
  state.left = clamp(state.left, 0, width - width / state.zoom);
  state.top = clamp(state.top, 0, height - height / state.zoom);
  view.width = Math.round(view.clientWidth * devicePixelRatio) || width;
  view.height = Math.ceil((view.width * height) / width);
  paint(view, entries[state.chosen], state.left, state.top, width / state.zoom, INSET_PIXELS);
  entries.forEach((entry, index) => {
    const reach = INSET_PIXELS >> 1;
    paint(entry.inset, entry, state.x - reach, state.y - reach, INSET_PIXELS, 1);
    entry.reading.textContent = luminance(entry, state.y * width + state.x).toPrecision(3);
    entry.tab.setAttribute("aria-pressed", index === state.chosen);
  });
  byId("errors").setAttribute("aria-pressed", state.errors);
  byId("zoom").value = `${state.zoom}×`;
  byId("place").textContent = `The insets give the luminance of pixel (${state.x}, ${state.y}).`;
}

// The pixel under the pointer stays where it is.
function zoomBy(factor) {
  const zoom = clamp(state.zoom * factor, 1, MOST_ZOOM), shrink = state.zoom / zoom;
  const x = state.x + 0.5, y = state.y + 0.5;
  update({ zoom, left: x - (x - state.left) * shrink, top: y - (y - state.top) * shrink });
}

const flip = (step) => update({ chosen: state.chosen + step });
const actions = {
  ArrowRight: () => flip(1),
  ArrowLeft: () => flip(-1),
  e: () => update({ errors: !state.errors }),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  "]": () => expose(slider.valueAsNumber + 0.5),
  "[": () => expose(slider.valueAsNumber - 0.5),
};

entries.forEach((entry, index) => {
  actions[index + 1] = () => update({ chosen: index });
  entry.tab = add(byId("tabs"), "button", { textContent: entry.name, onclick: actions[index + 1] });
  const figure = add(byId("insets"), "figure");
  entry.inset = add(figure, "canvas", { width: INSET_PIXELS * INSET_ZOOM, height: INSET_PIXELS * INSET_ZOOM });
  const caption = add(figure, "figcaption");
  add(caption, "b", { textContent: entry.name });
  entry.reading = add(caption, "span");
});

addEventListener("keydown", (event) => {
  const action = actions[event.key] ?? actions[event.key.toLowerCase()];
  const sliding = event.target === slider && event.key.startsWith("Arrow");
  if (!action || sliding || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

let grip = null; // where a button went down, and the view's corner then
const pixelSize = () => (view.clientWidth * state.zoom) / width;
view.onpointerdown = (event) => (grip = { x: event.clientX, y: event.clientY, left: state.left, top: state.top });
view.onpointermove = (event) => {
  if (event.buttons && grip) {
    state.left = grip.left - (event.clientX - grip.x) / pixelSize();
    state.top = grip.top - (event.clientY - grip.y) / pixelSize();
    return update();
  }
  update({
    x: clamp(Math.floor(state.left + event.offsetX / pixelSize()), 0, width - 1),
    y: clamp(Math.floor(state.top + event.offsetY / pixelSize()), 0, height - 1),
  });
};
view.onclick = (event) => {
  const dragged = grip && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > 4;
  if (!dragged) flip(event.shiftKey ? -1 : 1);
  grip = null;
};
byId("errors").onclick = actions.e;
byId("in").onclick = actions["+"];
byId("out").onclick = actions["-"];
slider.oninput = () => expose(slider.valueAsNumber);
addEventListener("resize", () => update());

const stored = Number(byId("stops").value);
Object.assign(slider, { min: stored - STOPS_EACH_WAY, max: stored + STOPS_EACH_WAY });
for (const element of document.querySelectorAll(".scripted")) element.hidden = false;
expose(stored);
