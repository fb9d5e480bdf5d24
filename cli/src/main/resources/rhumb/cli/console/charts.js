// The charts of rate and lag, and the figures beside them.

const SPANS = [1, 2, 5, 10, 15].map(minutes => minutes * 60000);
const CHARTS = {
  rate: { title: 'Rate', column: 1, least: 10, format: value => `${number(value)} rows/s` },
  lag: { title: 'Lag', column: 2, least: 100, format: duration },
};

// Where the pointer is over a chart, from 0 at its left edge to 1.
let pointed = null;

function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 1.5, 2, 3, 4, 6, 8, 10].map(factor => factor * power).find(round => round >= value);
}

function chart(name, history) {
  const { title, column, least, format } = CHARTS[name];
  const end = history.at(-1)?.[0] ?? latest.now;
  const span = SPANS.find(each => each >= end - (history[0]?.[0] ?? end)) ?? SPANS.at(-1);
  const peak = Math.max(0, ...history.map(sample => sample[column]));
  const top = roundedUp(Math.max(least, peak));
  const xOf = sample => (100 - 100 * (end - sample[0]) / span).toFixed(2);
  // The line breaks where no run went on.
  const runs = [[]];
  history.forEach(sample => sample[column] == null ? runs.push([]) : runs.at(-1).push(sample));
  const drawn = runs.filter(run => run.length > 1);
  const lineOf = run => 'M' + run.map(sample => `${xOf(sample)} ${(100 - 100 * sample[column] / top).toFixed(2)}`).join('L');
  const chosen = pointed === null ? null : history.findLast(sample => xOf(sample) <= 100 * pointed);
  const value = (chosen ?? history.at(-1))?.[column];
  return h('section.card.chart', { id: name },
    h('div.heading', h('h2', title, chosen && h('span.faint', ` ${ago(chosen[0])}`)), h('strong.figure', value == null ? '–' : format(value))),
    h('div.plot',
      h('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title}, at most ${format(peak)} in the last ${duration(span)}` },
        h('path.grid', { d: 'M0 0H100M0 50H100M0 100H100' }),
        h('path.area', { d: drawn.map(run => `${lineOf(run)}V100H${xOf(run[0])}Z`).join('') }),
        h('path.line', { d: drawn.map(lineOf).join('') }),
        chosen && h('path.cursor', { d: `M${xOf(chosen)} 0V100` })),
      h('span.top', format(top))),
    h('div.axis', h('span', `${span / 60000} min ago`), h('span', 'now')));
}

function figures(job) {
  const { status } = job;
  const fact = (name, ...value) => h('div', h('dt', name), h('dd', value));
  return status && [
    Object.keys(CHARTS).filter(name => job.live || job.history.some(sample => sample[CHARTS[name].column] != null))
      .map(name => chart(name, job.history)),
    h('dl.card.facts',
      fact('Rows in this run', number(status.rows)),
      fact('Last checkpoint', status.lastCheckpoint ? when(status.lastCheckpoint.completed) : 'none'),
      fact('Started', when(status.started)),
      fact('Restarts', number(status.restarts))),
  ];
}
