// Draws a page's map with Leaflet: the backdrop, the spots, and as many names as have room.

import { complete, findTaxa } from "./completion.js";

const MOST_NAMES = 70;
const MOST_TOWNS = 14;
const LETTER = 7;
const LINE = 17;
const STEPS = { h: [-200, 0], j: [0, 200], k: [0, -200], l: [200, 0] };

const field = document.getElementById("range");
if (field) {
  const show = (match) => location.assign(`/map?${new URLSearchParams({ taxon: match.taxon })}`);
  complete(field, (text) => findTaxa("/api/search", text), show);
  field.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" || event.defaultPrevented) return;
    const [first] = await findTaxa("/api/search", field.value);
    if (first) show(first);
  });
}

// A map in a folded panel has no size yet.
const frame = document.querySelector(".map");
const observer = new ResizeObserver(() => {
  if (!frame.clientWidth || !frame.checkVisibility()) return;
  observer.disconnect();
  draw(frame);
});
if (frame) {
  observer.observe(frame);
  frame.closest("details")?.addEventListener("toggle", () => {
    observer.disconnect();
    if (!frame.matches(".leaflet-container")) observer.observe(frame);
  });
}

async function draw(frame) {
  const spots = JSON.parse(frame.dataset.spots).map(([name, page, north, east, count, group]) => {
    return { name, page, count, group, at: L.latLng(north, east), radius: 3.5 + 0.6 * Math.min(Math.log2(count + 1), 9) };
  });
  const map = L.map(frame, { minZoom: 1, maxZoom: 11, maxBounds: [[-88, -220], [88, 220]] });
  map.attributionControl.setPrefix("Leaflet").addAttribution("Backdrop: Natural Earth · Towns: GeoNames, CC BY 4.0");
  L.control.scale({ imperial: false, position: "topright" }).addTo(map);
  steer(map, frame.matches(".whole"));
  look(map, spots);
  const backdrop = L.svg({ pane: "tilePane" });
  for (const spot of spots.toReversed()) drawSpot(map, spot, frame.dataset.noun);
  const names = L.layerGroup().addTo(map);
  drawNames(map, names, spots, []);

  const [layers, towns] = await Promise.all(
    ["backdrop", "towns"].map(async (name) => (await fetch(`/map/${name}.json`)).json()),
  );
  for (const [name, lines] of Object.entries(layers)) drawLayer(map, name, lines, backdrop);
  map.on("moveend", () => drawNames(map, names, spots, towns));
  drawNames(map, names, spots, towns);
}

/** A map that fills its page takes the wheel and the keys; another only once it has the focus. */
function steer(map, isWhole) {
  if (!isWhole) {
    map.scrollWheelZoom.disable();
    map.on("focus", () => map.scrollWheelZoom.enable()).on("blur", () => map.scrollWheelZoom.disable());
    return;
  }
  document.addEventListener("keydown", (event) => {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (STEPS[event.key]) map.panBy(STEPS[event.key]);
    if (event.key === "0") map.fitWorld();
    if (event.target !== map.getContainer() && "+-".includes(event.key)) map.zoomIn(event.key === "+" ? 1 : -1);
  });
  // The address keeps the view, for a link and for the way back.
  map.on("moveend", () => {
    const { lat, lng } = map.getCenter();
    history.replaceState(null, "", `#${map.getZoom()}/${lat.toFixed(3)}/${lng.toFixed(3)}`);
  });
}

/** The first view. Among many spots, a few far ones must not shrink the rest to a dot. */
function look(map, spots) {
  const [, zoom, north, east] = location.hash.match(/^#(\d+)\/(-?\d+\.\d+)\/(-?\d+\.\d+)$/) ?? [];
  if (zoom) return map.setView([north, east], Number(zoom));
  if (spots[0].group === "chosen") {
    const distances = spots.map((spot) => spot.at.distanceTo(spots[0].at)).sort((a, b) => a - b);
    return map.fitBounds(spots[0].at.toBounds(2 * Math.max(distances.slice(0, 20).at(-1), 5000)), { maxZoom: 10 });
  }
  const outliers = map.getContainer().dataset.noun === "mention" ? Math.floor(spots.length / 10) : 0;
  const [norths, easts] = ["lat", "lng"].map((axis) => spots.map((spot) => spot.at[axis]).sort((a, b) => a - b));
  const corners = [outliers, -1 - outliers].map((index) => [norths.at(index), easts.at(index)]);
  map.fitBounds(corners, { padding: [30, 30], maxZoom: 7 });
}

function drawSpot(map, spot, noun) {
  const words = `${spot.name}: ${spot.count.toLocaleString("en")} ${noun}${spot.count === 1 ? "" : "s"}`;
  const circle = L.circleMarker(spot.at, { radius: spot.radius, className: `spot ${spot.group}` });
  circle.on("click", () => location.assign(spot.page)).addTo(map);
  const title = document.createElementNS("http://www.w3.org/2000/svg", "title");
  title.textContent = words;
  circle.getElement().append(title);
}

/** A line is hundredths of a degree, east and north by turns, each a step from the point before. */
function drawLayer(map, name, lines, renderer) {
  const shapes = lines.map((steps) => {
    const points = [];
    for (let at = 0, east = 0, north = 0; at < steps.length; at += 2) {
      points.push(L.latLng((north += steps[at + 1]) / 100, (east += steps[at]) / 100));
    }
    return { points, bounds: L.latLngBounds(points) };
  });
  const shape = ["land", "lakes"].includes(name) ? L.polygon : L.polyline;
  const layer = shape([], { className: name, interactive: false, renderer }).addTo(map);
  function update() {
    const view = map.getBounds().pad(0.2);
    const least = (name === "rivers" ? 60 : 2) * (360 / 256 / 2 ** map.getZoom());
    const size = (bounds) => bounds.getEast() - bounds.getWest() + bounds.getNorth() - bounds.getSouth();
    const seen = shapes.filter(({ bounds }) => bounds.intersects(view) && (name === "borders" || size(bounds) > least));
    layer.setLatLngs(seen.map(({ points }) => points));
  }
  map.on("moveend", update);
  update();
}

/** Names get room in the order in which they ask: first the spots', then the largest towns'. */
function drawNames(map, names, spots, towns) {
  const view = map.getBounds();
  const taken = [];
  names.clearLayers();

  function add({ name, page, at, radius }) {
    const { x, y } = map.latLngToContainerPoint(at);
    const room = L.bounds([x - radius, y - LINE / 2], [x + radius + LETTER * (name.length + 1), y + LINE / 2]);
    if (room.max.x > map.getSize().x || taken.some((other) => other.overlaps(room))) return;
    taken.push(room);
    // The list beside the map has the same links for the keyboard.
    const html = Object.assign(document.createElement(page ? "a" : "span"), page ? { href: page, tabIndex: -1 } : {});
    html.textContent = name;
    const icon = L.divIcon({ html, className: page ? "named" : "bearing", iconSize: null, iconAnchor: [-radius - 2, LINE / 2] });
    L.marker(at, { icon, keyboard: false, interactive: Boolean(page) }).addTo(names);
  }

  const seen = spots.filter((spot) => view.contains(spot.at));
  for (const spot of seen) if (taken.length < MOST_NAMES) add(spot);
  const known = new Set(seen.map((spot) => spot.name));
  const largest = towns.filter(([name, ...at]) => view.contains(at) && !known.has(name)).slice(0, MOST_TOWNS);
  for (const [name, ...at] of largest) add({ name, at, radius: -5 });
}
