// Elements and words. What comes from a job is only ever set as text.

const SVG_TAGS = new Set(['svg', 'path']);

// As explain prints them: escape codes, and what is invisible or turns the text around.
const printable = text => String(text).replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
  found => found.split('').map(unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`).join(''));

const nodesOf = children => children.flat(Infinity).filter(child => child || child === 0)
  .map(child => child instanceof Node ? child : document.createTextNode(printable(child)));

// An element from 'tag.class', its attributes if it has any, and its children. What is null or false is left out.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.has(tag) ? document.createElementNS(byId('map').namespaceURI, tag) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...nodesOf(children));
  return element;
}

// Changes only what differs, so that the focus, a selection and an open <details> outlast each second's news.
function patch(parent, ...children) {
  const wanted = nodesOf(children);
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (node instanceof Text) {
      if (old.data !== node.data) old.data = node.data;
    } else {
      old.getAttributeNames().filter(name => name !== 'open' && !node.hasAttribute(name)).forEach(name => old.removeAttribute(name));
      [...node.attributes].filter(({ name, value }) => old.getAttribute(name) !== value).forEach(({ name, value }) => old.setAttribute(name, value));
      patch(old, [...node.childNodes]);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

// A click runs the command of that name in page.js, with the values.
const button = (text, command, values = {}, attributes = {}) =>
  h('button', { type: 'button', 'data-do': command, 'data-with': JSON.stringify(values), ...attributes }, text);

const pill = (tone, text) => h(`span.pill.${tone}`, text);
const notice = (tone, heading, text) => h(`p.notice.${tone}`, h('strong', heading), ' ', text);
const heading = (title, total, ...more) => h('div.heading', h('h2', title, ' ', total > 0 && h('span.count', number(total))), more);

// The first few of a list. The others unfold.
const firstOf = (items, shown, itemOf) => items.length > 0 && [
  h('ul.items', items.slice(0, shown).map(itemOf)),
  items.length > shown && h('details.more', h('summary', shown ? `${number(items.length - shown)} more` : `${number(items.length)} listed`), h('ul.items', items.slice(shown).map(itemOf))),
];

const number = value => Math.round(value).toLocaleString('en');
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
const words = label => label.replaceAll('_', ' ');
const capital = text => text[0].toUpperCase() + text.slice(1);

function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  if (seconds < 1) return `${Math.round(millis)} ms`;
  if (seconds < 10) return `${+(millis / 1000).toFixed(1)} s`;
  if (seconds < 120) return `${seconds} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86400)} days`;
}

// By the console's clock, which at the far end of a tunnel is not the browser's.
function ago(time) {
  const millis = latest.now - new Date(time);
  return millis < 1000 ? 'just now' : `${duration(millis - millis % 1000)} ago`;
}

const when = time => h('time', { title: new Date(time).toLocaleString() }, ago(time));
