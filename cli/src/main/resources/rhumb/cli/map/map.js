// The map. Borders and shapes are in degrees, under one transform; markers and names keep their size, in pixels.

const byId = id => document.getElementById(id);

function addSvg(parent, name, attributes) {
  const element = document.createElementNS(byId('map').namespaceURI, name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  return parent.appendChild(element);
}

class WorldMap {
  static MOST_PIXELS_A_DEGREE = 40000;
  static MOST_LINKS = 40;
  static MOST_CAPTIONS = 12;

  svg = byId('map');
  view = { x: 0, y: 0, scale: 1 };
  // Each puts something of a fixed size in its place for the present view.
  placers = { labels: [], markers: [] };
  rowOf = new Map();
  extent = [];
  // The pixels that a fit leaves free, on two sides together.
  margin = 60;

  constructor(countries, onChoose) {
    const lines = [];
    for (let degrees = -150; degrees <= 150; degrees += 30) {
      lines.push(`M${degrees} -90v180`, Math.abs(degrees) < 90 ? `M-180 ${degrees}h360` : '');
    }
    byId('graticule').setAttribute('d', lines.join(''));
    countries.forEach(country => this.addCountry(country));
    this.listen(onChoose);
  }

  addCountry(country) {
    addSvg(byId('countries'), 'path', { d: pathOf(country.rings, 'Z') });
    const anchor = anchorOf(country);
    const label = addSvg(byId('labels'), 'text', {});
    label.textContent = country.name;
    this.placers.labels.push(() => {
      const fits = this.view.scale > 4 && anchor.span * this.view.scale > 25 + 9 * country.name.length;
      label.style.display = fits ? '' : 'none';
      if (fits) this.place(label, 'x', 'y', anchor);
    });
  }

  show(rows) {
    byId('shapes').replaceChildren();
    byId('markers').replaceChildren();
    this.placers.markers = [];
    this.rowOf.clear();
    this.extent = [];
    const marked = rows.filter(row => row.mark !== 'fine');
    // Marked rows come first, and are drawn last, over the others.
    for (const row of [...rows].reverse()) {
      row.drawn = [];
      row.shapes.forEach(shape => this.addShape(row, shape, marked.length));
      row.drawn.forEach(element => this.rowOf.set(element, row));
    }
    this.fit(this.extent);
  }

  addShape(row, shape, markedRows) {
    const box = boxOf(partsOf(shape));
    const clip = fitsGlobe(box) ? { 'clip-path': 'url(#globe)' } : {};
    if (shape.rings) row.drawn.push(addSvg(byId('shapes'), 'path', { d: pathOf(shape.rings, 'Z'), class: row.mark, ...clip }));
    if (shape.lines) row.drawn.push(addSvg(byId('shapes'), 'path', { d: pathOf(shape.lines, ''), class: `${row.mark} line`, ...clip }));
    const at = nearGlobe(shape.anchor.x, shape.anchor.y);
    const corners = [nearGlobe(box.west, box.south), nearGlobe(box.east, box.north)];
    shape.extent = corners.flatMap(({ x, y }) => [x, y]);
    if (shape.swapped) this.addGhost(row, shape, at, markedRows <= WorldMap.MOST_LINKS);
    for (const [x, y] of shape.points ?? []) this.addMarker(row, nearGlobe(x, y), () => true);
    if (shape.rings || shape.lines) {
      this.addMarker(row, at, () => shape.anchor.span * this.view.scale < 12 || !fitsGlobe(box));
    }
    if (row.mark !== 'fine' && markedRows <= WorldMap.MOST_CAPTIONS) {
      const caption = addSvg(byId('markers'), 'text', { class: `caption ${row.mark}`, dx: 10, dy: 4 });
      caption.textContent = row.caption;
      this.placers.markers.push(() => this.place(caption, 'x', 'y', at));
    }
    this.extent.push(shape.extent);
  }

  addMarker(row, at, isShown) {
    const marker = addSvg(byId('markers'), 'circle', { class: `marker ${row.mark}`, r: row.mark === 'fine' ? 3.2 : 6 });
    row.drawn.push(marker);
    this.placers.markers.push(() => {
      marker.style.display = isShown() ? '' : 'none';
      this.place(marker, 'cx', 'cy', at);
    });
  }

  addGhost(row, shape, at, linked) {
    const meant = { x: shape.anchor.y, y: shape.anchor.x };
    if (linked) {
      const link = addSvg(byId('markers'), 'line', { class: 'link' });
      this.placers.markers.push(() => {
        this.place(link, 'x1', 'y1', at);
        this.place(link, 'x2', 'y2', meant);
      });
    }
    const ghost = addSvg(byId('markers'), 'circle', { class: 'ghost', r: linked ? 6 : 3.5 });
    row.drawn.push(ghost);
    this.placers.markers.push(() => this.place(ghost, 'cx', 'cy', meant));
    shape.extent.push(meant.x, meant.y);
  }

  place(element, xName, yName, { x, y }) {
    element.setAttribute(xName, this.width / 2 + (x - this.view.x) * this.view.scale);
    element.setAttribute(yName, this.height / 2 - (y - this.view.y) * this.view.scale);
  }

  degreesAt(left, top) {
    return { x: this.view.x + (left - this.width / 2) / this.view.scale, y: this.view.y - (top - this.height / 2) / this.view.scale };
  }

  measure() {
    ({ width: this.width, height: this.height } = this.svg.getBoundingClientRect());
  }

  allowed(scale) {
    return clamp(scale, Math.min(this.width / 440, this.height / 260), WorldMap.MOST_PIXELS_A_DEGREE);
  }

  moveTo(x, y, scale) {
    this.view = { ...nearGlobe(x, y), scale: this.allowed(scale) };
    const view = this.view;
    byId('world').setAttribute(
      'transform', `translate(${this.width / 2 - view.x * view.scale} ${this.height / 2 + view.y * view.scale}) scale(${view.scale})`);
    Object.values(this.placers).flat().forEach(place => place());
  }

  fit(parts) {
    this.measure();
    const box = boxOf(parts.length ? parts : [[-180, -90, 180, 90]]);
    const scale = (pixels, degrees) => Math.max(pixels - this.margin, pixels / 2) / Math.max(degrees, spanOf(box) ? 0.05 : 6);
    this.moveTo((box.west + box.east) / 2, (box.south + box.north) / 2,
      Math.min(scale(this.width, box.east - box.west), scale(this.height, box.north - box.south)));
  }

  // The place under the given pixel stays there.
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const kept = this.degreesAt(left, top);
    const scale = this.allowed(this.view.scale * factor);
    this.moveTo(kept.x - (left - this.width / 2) / scale, kept.y + (top - this.height / 2) / scale, scale);
  }

  pan(right, down) {
    this.moveTo(this.view.x - right / this.view.scale, this.view.y + down / this.view.scale, this.view.scale);
  }

  pixelOf(event) {
    const frame = this.svg.getBoundingClientRect();
    return [event.clientX - frame.left, event.clientY - frame.top];
  }

  hover(event) {
    const [left, top] = this.pixelOf(event);
    const { x, y } = this.degreesAt(left, top);
    byId('pointer').textContent = `lon ${x.toFixed(3)}, lat ${y.toFixed(3)}`;
    const row = this.rowOf.get(event.target);
    const tip = byId('tip');
    tip.hidden = !row;
    if (row) {
      tip.textContent = row.summary;
      tip.style.left = `${Math.max(0, Math.min(left + 14, this.width - tip.offsetWidth - 4))}px`;
      tip.style.top = `${Math.max(0, Math.min(top + 14, this.height - tip.offsetHeight - 4))}px`;
    }
  }

  listen(onChoose) {
    const pressed = new Map();
    const spread = () => { const [a, b] = pressed.values(); return Math.hypot(a[0] - b[0], a[1] - b[1]) || 1; };
    let dragged = 0;
    this.svg.addEventListener('pointerdown', event => {
      pressed.set(event.pointerId, this.pixelOf(event));
      dragged = 0;
    });
    addEventListener('pointermove', event => {
      const from = pressed.get(event.pointerId);
      if (!from) return;
      const to = this.pixelOf(event);
      const before = pressed.size === 2 ? spread() : 0;
      pressed.set(event.pointerId, to);
      dragged += Math.hypot(to[0] - from[0], to[1] - from[1]);
      if (before) this.zoom(spread() / before);
      else this.pan(to[0] - from[0], to[1] - from[1]);
    });
    ['pointerup', 'pointercancel'].forEach(type => addEventListener(type, event => pressed.delete(event.pointerId)));
    this.svg.addEventListener('pointermove', event => this.hover(event));
    this.svg.addEventListener('pointerleave', () => { byId('tip').hidden = true; });
    this.svg.addEventListener('click', event => {
      if (dragged < 4 && this.rowOf.has(event.target)) onChoose(this.rowOf.get(event.target));
    });
    this.svg.addEventListener('dblclick', event => this.zoom(2, ...this.pixelOf(event)));
    this.svg.addEventListener('wheel', event => {
      event.preventDefault();
      this.zoom(2 ** (-event.deltaY * (event.deltaMode ? 30 : 1) / 300), ...this.pixelOf(event));
    }, { passive: false });
    const keys = {
      ArrowLeft: () => this.pan(60, 0), ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60), ArrowDown: () => this.pan(0, -60),
      '+': () => this.zoom(2), '=': () => this.zoom(2), '-': () => this.zoom(0.5),
    };
    this.svg.addEventListener('keydown', event => {
      if (keys[event.key] && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        keys[event.key]();
      }
    });
    byId('zoom-in').addEventListener('click', keys['+']);
    byId('zoom-out').addEventListener('click', keys['-']);
    byId('fit').addEventListener('click', () => this.fit(this.extent));
    new ResizeObserver(() => {
      this.measure();
      this.pan(0, 0);
    }).observe(byId('map-frame'));
  }
}
