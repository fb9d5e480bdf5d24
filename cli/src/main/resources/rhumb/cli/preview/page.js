// The tabs, the notices and the table. What comes from the data is only ever set as text.

const data = JSON.parse(byId('data').textContent);
const MARKS = ['refused', 'swapped', 'fine'];
const number = count => count.toLocaleString('en');
const rowCount = count => `${number(count)} ${count === 1 ? 'row' : 'rows'}`;
const gistOf = lines => [...lines.replace(/^- /, '').replace(/:\n */g, ': ').replace(/\n */g, ', ')].slice(0, 80).join('');

function add(parent, name, text = '', className = '') {
  const element = parent.appendChild(document.createElement(name));
  return Object.assign(element, { textContent: text, className });
}

function verdictsOf(row) {
  const swapped = row.shapes.find(shape => shape.swapped)?.swapped;
  return [...row.refusal ? [['Refused: ', row.refusal]] : [], ...swapped ? [['Looks swapped. ', swapped]] : []];
}

function judge(table, isLand) {
  table.rows.forEach(row => { row.shapes ??= []; });
  const shapes = table.rows.flatMap(row => row.shapes);
  shapes.forEach(shape => { shape.anchor = anchorOf(shape); });
  table.doubts = [...new Set(shapes.map(shape => shape.column))].flatMap(column => {
    const doubt = markSwaps(shapes.filter(shape => shape.column === column), isLand);
    return doubt ? [[`Column ${column} looks swapped. `, doubt]] : [];
  });
  const nameColumn = table.columns.findIndex(column => column.type === 'STRING');
  const keyColumn = Math.max(0, table.columns.findIndex(column => column.key));
  for (const row of table.rows) {
    row.mark = row.refusal ? 'refused' : row.shapes.some(shape => shape.swapped) ? 'swapped' : 'fine';
    row.caption = [...row.cells[nameColumn] ?? row.cells[keyColumn] ?? ''].slice(0, 28).join('');
    const cells = row.cells.slice(0, 6).map((cell, index) => `${table.columns[index].name}: ${table.columns[index].nested && cell ? gistOf(cell) : cell ?? 'null'}`);
    row.summary = [...cells, ...verdictsOf(row).map(words => words.join(''))].join('\n');
  }
  table.rows.sort((a, b) => MARKS.indexOf(a.mark) - MARKS.indexOf(b.mark));
  table.refused = table.rows.filter(row => row.refusal).length;
  table.swapped = table.rows.filter(row => row.shapes.some(shape => shape.swapped)).length;
}

function addNotice([heading, text], mark) {
  const notice = add(byId('notices'), 'p', '', mark);
  add(notice, 'strong', heading);
  notice.append(text);
}

function choose(row) {
  document.querySelectorAll('.chosen').forEach(element => element.classList.remove('chosen'));
  [row.line, ...row.drawn].forEach(element => element.classList.add('chosen'));
}

function addLine(body, row) {
  row.line = add(body, 'tr', '', row.mark);
  const verdicts = verdictsOf(row);
  const verdict = add(row.line, 'td', verdicts.length ? '' : 'accepted', 'verdict');
  for (const [heading, text] of verdicts) {
    const line = add(verdict, 'div');
    add(line, 'strong', heading);
    line.append(text);
  }
  row.cells.forEach((cell, index) => {
    if (shown.columns[index].nested && cell?.includes('\n')) {
      const details = add(add(row.line, 'td'), 'details');
      add(details, 'summary', gistOf(cell));
      add(details, 'pre', cell);
    } else {
      add(row.line, 'td', cell ?? 'null', cell === null ? 'null' : '').title = cell?.length > 40 ? cell : '';
    }
  });
  row.line.addEventListener('click', () => {
    choose(row);
    if (row.shapes.length) map.fit(row.shapes.map(shape => shape.extent));
  });
}

function showCounts(table) {
  const counts = byId('counts');
  counts.replaceChildren();
  add(counts, 'span', `${table.rows.length === data.limit ? 'The first ' : ''}${rowCount(table.rows.length)}, to ${table.sink}`);
  add(counts, 'span', `${number(table.refused)} refused`, table.refused ? 'refused' : '');
  if (table.swapped) add(counts, 'span', `${number(table.swapped)} ${table.swapped === 1 ? 'looks' : 'look'} swapped`, 'swapped');
  if (!table.rows.some(row => row.shapes.length)) add(counts, 'span', 'No shape in degrees to draw');
}

function show(table) {
  shown = table;
  data.tables.forEach(each => each.tab.setAttribute('aria-current', each === table));
  byId('notices').replaceChildren();
  data.faults.forEach(fault => addNotice(['The job would not start. ', fault], 'refused'));
  table.doubts.forEach(doubt => addNotice(doubt, 'swapped'));
  showCounts(table);
  const [head, body] = ['thead', 'tbody'].map(name => document.querySelector(name));
  head.replaceChildren();
  body.replaceChildren();
  const headings = add(head, 'tr');
  add(headings, 'th', 'Result');
  table.columns.forEach(column => add(add(headings, 'th', column.name), 'small', column.type + (column.key ? ' key' : '')));
  const rows = table.rows.filter(row => row.mark !== 'fine' || !byId('marked-only').checked);
  rows.forEach(row => addLine(body, row));
  byId('rows').scrollTo(0, 0);
  map.show(rows);
}

const map = new WorldMap(data.countries, row => {
  choose(row);
  row.line.scrollIntoView({ block: 'center' });
});
const isLand = landTest(data.countries);
let shown;

document.title = `${data.job} · Rhumb preview`;
byId('job').textContent = data.job;
for (const table of data.tables) {
  judge(table, isLand);
  const hasTwin = data.tables.some(other => other !== table && other.name === table.name);
  table.tab = add(byId('tabs'), 'button', hasTwin ? `${table.name} → ${table.sink}` : table.name);
  if (table.refused) add(table.tab, 'span', number(table.refused), 'badge refused').title = 'refused';
  if (table.swapped) add(table.tab, 'span', number(table.swapped), 'badge swapped').title = 'look swapped';
  table.tab.addEventListener('click', () => show(table));
}
byId('marked-only').addEventListener('change', () => show(shown));
show(data.tables.find(table => table.refused || table.swapped)
  ?? data.tables.find(table => table.rows.some(row => row.shapes.length))
  ?? data.tables[0]);
