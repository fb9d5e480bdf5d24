'use strict';

// Shapes come as lists of points, lines and rings. Each part is an array with x and y in turn, in degrees.

const partsOf = shape => [...shape.points ?? [], ...shape.lines ?? [], ...shape.rings ?? []];
const onGlobe = (x, y) => Math.abs(x) <= 180 && Math.abs(y) <= 90;
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// What lies far off the globe is drawn just beyond its edge.
const nearGlobe = (x, y) => ({ x: clamp(x, -190, 190), y: clamp(y, -98, 98) });

function boxOf(parts) {
  const box = { west: Infinity, south: Infinity, east: -Infinity, north: -Infinity };
  for (const part of parts) {
    for (let i = 0; i < part.length; i += 2) {
      box.west = Math.min(box.west, part[i]);
      box.east = Math.max(box.east, part[i]);
      box.south = Math.min(box.south, part[i + 1]);
      box.north = Math.max(box.north, part[i + 1]);
    }
  }
  return box;
}

const spanOf = box => Math.max(box.east - box.west, box.north - box.south);
const fitsGlobe = box => onGlobe(box.west, box.south) && onGlobe(box.east, box.north);

// Each edge goes the short way round, so x may leave -180 to 180. An edge from -180 to 180 stays as drawn.
function unwrap(part) {
  if (!fitsGlobe(boxOf([part]))) return part;
  const result = part.slice();
  const spansBand = part.length <= 10;
  for (let i = 2, shift = 0; i < part.length; i += 2) {
    const step = part[i] - part[i - 2];
    const asDrawn = Math.abs(step) === 360 && (spansBand || Math.abs(part[i + 1]) === 90);
    if (Math.abs(step) > 180 && !asDrawn) shift -= 360 * Math.sign(step);
    result[i] += shift;
  }
  return result;
}

// An SVG path, in which y points down. A part that leaves one side of the map comes in again at the other.
function pathOf(parts, ending) {
  return parts.flatMap(stored => {
    let part = unwrap(stored);
    const box = boxOf([part]);
    const [first, last] = [part[0], part.at(-2)];
    if (ending === 'Z' && Math.abs(last - first) > 180) {
      const pole = box.north + box.south < 0 ? -90 : 90;
      part = [...part, last, pole, first, pole];
    }
    const wraps = fitsGlobe(boxOf([stored]));
    const shifts = [0, ...(wraps && box.east > 180 ? [-360] : []), ...(wraps && box.west < -180 ? [360] : [])];
    return shifts.map(shift => 'M' + part.map((value, i) => i % 2 ? -value : value + shift).join(' ') + ending);
  }).join('');
}

// The middle of a shape's largest part, and that part's box.
function anchorOf(shape) {
  const parts = partsOf(shape);
  const box = parts.map(part => boxOf([unwrap(part)])).reduce((a, b) => spanOf(b) > spanOf(a) ? b : a);
  const x = (box.west + box.east) / 2;
  const wrapped = fitsGlobe(boxOf(parts)) && Math.abs(x) > 180 ? x - 360 * Math.sign(x) : x;
  return { x: wrapped, y: (box.south + box.north) / 2, span: spanOf(box) };
}
