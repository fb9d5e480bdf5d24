// One row on its way from the source to each target, and its shapes on the map.

const MOST_ROWS = 10;
const LONGEST_UNFOLDED = 48;
const VERDICT_TONES = {
  refused: 'bad', differs: 'bad', left_over: 'bad', job_stopped: 'warn', in_snapshot: 'busy', job_behind: 'warn',
  not_comparable: 'idle', in_step: 'good', left_out: 'idle', not_in_source: 'idle',
};
const OUTCOMES = { absent: ['idle', 'no such row'], left_out: ['warn', 'left out'], failed: ['bad', 'fails'] };
const HOLDINGS = {
  equal: ['good', 'equal'], absent: ['idle', 'no such row'], missing: ['bad', 'missing'], different: ['bad', 'different'],
  extra: ['bad', 'extra'], foreign: ['warn', 'not known to be this job\'s'], taken: ['warn', 'another row\'s'],
  contested: ['bad', 'the key of several rows'], refused: ['bad', 'not written'],
};

const map = new WorldMap(JSON.parse(byId('data').textContent).countries, () => {});
map.margin = 170;
let mappedTask = null;

// A difference names a column, or a path into it.
const differsIn = (differences, name) => differences.some(({ column }) => column === name || ['.', '['].some(next => column.startsWith(name + next)));

function cellOf(stop, name) {
  const field = stop.fields.find(each => each.name === name);
  if (field?.text === undefined) return h('td.faint', field && 'concealed');
  const { text } = field;
  return h(`td.${differsIn(stop.differences, name) ? 'differs' : ''}`, text.length > LONGEST_UNFOLDED ? h('details', h('summary', text.slice(0, 200)), text) : text);
}

const remarkOf = (subject, text, kind = '') => text && h('div.remark', h('h3', subject), h(`pre.${kind}`, text));

// The row's fields go down, and the steps and the target across: once for each row that they hold.
function routeOf(route) {
  const keys = route.rows.toSorted((a, b) => (a.state === 'equal') - (b.state === 'equal')).slice(0, MOST_ROWS);
  const stopsOf = (name, tag, rows, differences = []) => (rows.length ? rows : [[]]).slice(0, MOST_ROWS)
    .map((fields, index) => ({ name: rows.length > 1 ? `${name}, row ${index + 1} of ${number(rows.length)}` : name, tag, fields, differences }));
  const nameOf = row => route.rows.length > 1 && row.key ? `${route.target}, key ${row.key}` : route.target;
  const stops = [
    ...route.stages.flatMap(stage => stopsOf(stage.step, OUTCOMES[stage.outcome], stage.rows)),
    ...route.caveat ? stopsOf(route.target, ['idle', 'not compared'], []) : [],
    ...keys.flatMap(row => stopsOf(nameOf(row), HOLDINGS[row.state], row.held, row.differences)),
  ];
  const names = [...new Set(stops.flatMap(stop => stop.fields.map(field => field.name)))];
  return h('div.route',
    h('div.stops', h('table', { style: `min-width: ${100 + 150 * stops.length}px` },
      h('thead', h('tr', h('th', h('span.unseen', 'Column')), stops.map(stop => h('th', stop.name, ' ', stop.tag && pill(...stop.tag))))),
      h('tbody', names.map(name => h('tr', h('th', { scope: 'row' }, name), stops.map(stop => cellOf(stop, name))))))),
    route.rows.length > MOST_ROWS && h('p.faint', `and ${number(route.rows.length - MOST_ROWS)} more keys`),
    route.stages.map(stage => remarkOf(stage.step, stage.reason, 'pointing')),
    remarkOf(route.target, route.caveat),
    keys.map(row => remarkOf(nameOf(row), [
      // The table shows a whole field's difference, but not one in a part of it or in the row's place.
      ...row.differences.filter(({ column }) => !row.held.flat().some(field => field.name === column))
        .map(({ column, expected, found }) => `${column}: expected ${expected}, found ${found}`),
      ...row.reason ? [row.reason] : [],
    ].join('\n'))));
}

// A shape is drawn once, where it first appears. A target's is drawn only where it is not the one that it should be.
function placesOf(outcome) {
  const places = new Map();
  const note = (fields, where, mark) => fields.forEach(({ name, shapes = [] }) => shapes.forEach(shape => {
    const drawing = JSON.stringify(shape);
    if (!places.has(drawing)) {
      places.set(drawing, { mark, caption: shape.points ? printable(name) : '', summary: printable(`${name} in ${where}`), shapes: [{ ...shape, anchor: anchorOf(shape) }] });
    }
  }));
  outcome.routes.flatMap(route => route.stages).forEach(stage => note(stage.rows.flat(), stage.step, 'sent'));
  outcome.routes.forEach(route => route.rows.filter(row => row.state !== 'equal').forEach(row => note(
    row.held.flat().filter(({ name }) => row.state !== 'different' || row.held.length > 1 || differsIn(row.differences, name)), route.target, 'held')));
  return [...places.values()];
}

function showRow(job) {
  const task = job.tasks.find(each => each.action === 'explain');
  const outcome = task?.outcome;
  const [tone, label] = outcome ? [VERDICT_TONES[outcome.verdict], words(outcome.verdict)] : [task && toneOf(task), task?.ended ? 'no answer' : 'looking'];
  patch(byId('verdict'), task && h(`div.verdict.${tone}`,
    h('div.line',
      pill(tone, label),
      h(`span.subject.${task.ended ? 'result' : 'doing'}`, outcome && h('strong', `${outcome.table}, key ${outcome.key}. `), task.error ?? outcome?.sentence ?? `${capital(task.progress)}…`),
      task.ended && h('span.faint', when(task.ended)),
      button(task.ended ? 'Dismiss' : 'Stop', 'close', { task: task.id, hasEnded: !!task.ended }, { class: 'link' })),
    !task.ended && progressBar('Looking up')));
  patch(byId('routes'), outcome && [
    outcome.routes.map(routeOf),
    outcome.deadLetters.map(letter => remarkOf(`Dead letter of ${letter.step}`, letter.reason)),
  ]);
  const mapped = outcome ? `${job.id} ${task.began}` : null;
  if (mapped !== mappedTask) {
    mappedTask = mapped;
    const places = outcome ? placesOf(outcome) : [];
    const legend = { sent: 'in the source', held: 'in the target instead' };
    byId('map-frame').hidden = !places.length;
    patch(byId('legend'), Object.entries(legend).filter(([mark]) => places.some(place => place.mark === mark)).map(([mark, meaning]) => h('li', h(`i.${mark}`), meaning)));
    if (places.length) map.show(places);
  }
}
