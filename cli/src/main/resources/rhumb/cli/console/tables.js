// A job's tables, a page at a time. Those that need a look come first.

const TABLES_A_PAGE = 12;
let tablePage = 0;

function tablesOf(job) {
  const gravity = target => Object.keys(AUDIT_STATES).indexOf(target.state);
  // Of a table's targets the gravest comes last, and stays.
  const audits = new Map((job.status?.audit?.targets ?? []).toSorted((a, b) => gravity(b) - gravity(a))
    .flatMap(target => target.tables.map(table => [table, target])));
  return (job.status?.sources ?? []).flatMap(source => source.tables.map(table => {
    const [rate, rowsBefore] = job.paces[`${source.step} ${table.table}`] ?? [0, 0];
    const audit = audits.get(table.table);
    const read = Math.max(0, table.rows - rowsBefore);
    const urgency = audit && AUDIT_STATES[audit.state][0] === 'bad' ? 0 : !table.inSnapshot ? 3 : read ? 1 : 2;
    return { ...table, rate, read, audit, urgency };
  }));
}

function progressOf(table, job) {
  if (table.inSnapshot) {
    const share = table.estimatedRows ? table.read / table.estimatedRows : null;
    const figures = table.estimatedRows ? `${number(table.read)} of about ${number(table.estimatedRows)}` : count(table.read, 'row');
    return job.live ? [progressBar(`Reading ${table.table}`, share), h('small.faint', figures)] : pill('warn', 'partly read');
  }
  if (!table.audit) return h('span.faint', job.live && job.phase !== 'streaming' && !table.rows ? 'no row yet' : job.phase === 'streaming' ? 'following' : '–');
  const [tone, state] = AUDIT_STATES[table.audit.state];
  return h('span', { title: table.audit.note }, pill(tone, state), ' ', tone === 'good' && h('small.faint', when(table.audit.provenEqual)));
}

function tableLine(table, job) {
  const act = (action, isPossible) => button(capital(action), 'act', { action, table: table.table },
    { class: 'link', 'aria-label': `${capital(action)} ${table.table}`, disabled: !isPossible });
  const dot = table.table.lastIndexOf('.') + 1;
  return h('tr',
    h('th', { scope: 'row' }, h('span.faint', table.table.slice(0, dot)), h('wbr'), table.table.slice(dot)),
    h('td.progress', progressOf(table, job)),
    h('td.number', number(table.rows)),
    h('td.number.rate', table.rate >= 0.5 ? number(table.rate) : h('span.faint', '–')),
    h('td.actions', act('verify', canAct(job)), act('repair', canWrite(job)), act('resync', canWrite(job))));
}

function showTables(job) {
  const all = tablesOf(job);
  const wanted = byId('filter').value.trim().toLowerCase();
  const matching = all.filter(table => table.table.toLowerCase().includes(wanted)).sort((a, b) => a.urgency - b.urgency);
  const lastPage = Math.max(0, Math.ceil(matching.length / TABLES_A_PAGE) - 1);
  tablePage = clamp(tablePage, 0, lastPage);
  const first = tablePage * TABLES_A_PAGE;
  const shown = matching.slice(first, first + TABLES_A_PAGE);
  patch(byId('table-count'), all.length > 0 && number(all.length));
  patch(byId('table-list'),
    shown.length === 0 ? h('p.empty', all.length ? 'No table has that in its name.' : 'They are listed once the job has run.') : h('table',
      h('thead', h('tr', h('th', 'Table'), h('th', 'State'), h('th.number', 'Rows'), h('th.number.rate', 'Rows/s'), h('th', h('span.unseen', 'Actions')))),
      h('tbody', shown.map(table => tableLine(table, job)))),
    lastPage > 0 && h('div.pager',
      h('span.faint', `${number(first + 1)} to ${number(first + shown.length)} of ${number(matching.length)}`),
      button('Previous', 'turn', { by: -1 }, { id: 'previous', 'aria-disabled': String(tablePage === 0) }),
      button('Next', 'turn', { by: 1 }, { id: 'next', 'aria-disabled': String(tablePage === lastPage) })));
  const names = byId('table-names');
  if (names.children.length !== all.length || names.firstChild?.value !== all[0]?.table) {
    patch(names, all.map(table => h('option', { value: table.table })));
  }
}
