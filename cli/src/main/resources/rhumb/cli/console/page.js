// Asks the console for its news, shows them, and passes on what the user asks for.

const WARNINGS = {
  repair: 'It compares every row, writes the source\'s rows over those that differ, and deletes the job\'s own extra rows from the targets.',
  resync: 'The job reads every row again and makes the targets equal to them, deletions included. Changes go on arriving meanwhile. It cannot be called off.',
  replay: 'It writes the present row of each dead letter to the targets, or deletes it there if the source has none, and removes the letters that are mended.',
};

let latest = { jobs: [], job: null };
let chosenJob = '';
let letters = { version: null, list: [] };
// Why the console did not take the last request.
let refusal = null;
let awaitingConsent = null;
let asked = 0;
let nextRefresh;

async function call(path, request) {
  const response = await fetch(path, { method: 'POST', headers: { Authorization: `Bearer ${sessionStorage.token}` }, body: JSON.stringify(request) });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

function show() {
  const { job, jobs } = latest;
  const isAlarming = jobs.some(each => standingOf(each)[0] === 'bad');
  document.title = `${isAlarming ? '⚠ ' : ''}${job ? `${job.name} · ` : ''}Rhumb console`;
  patch(byId('folder'), latest.folder && h('span', { title: latest.folder }, `${count(jobs.length, 'job')} under ${latest.folder.split('/').at(-1)}/`));
  patch(byId('jobs'), jobs.map(each => jobLink(each, jobs)));
  byId('no-jobs').hidden = jobs.length > 0 || !latest.folder;
  byId('job').hidden = !job;
  if (!job) return;
  patch(byId('title'), title(job));
  patch(byId('notices'), notices(job));
  patch(byId('tasks'), job.tasks.filter(task => task.action !== 'explain').map((task, index) => taskCard(task, job, index === 0)));
  patch(byId('figures'), figures(job));
  patch(byId('audit'), auditPanel(job));
  patch(byId('letters'), lettersPanel(job, letters.list));
  patch(byId('errors'), errorsPanel(job));
  byId('find').hidden = !canAct(job);
  byId('columns').hidden = !job.status;
  showTables(job);
  showRow(job);
  showFlow(job);
  const ended = job.tasks.filter(task => task.ended).sort((a, b) => b.ended - a.ended)[0];
  patch(byId('announcer'), ended && `${capital(ended.action)}: ${ended.error ?? ended.outcome.sentence}`);
}

function askForToken(reason) {
  delete sessionStorage.token;
  latest = { jobs: [], job: null };
  show();
  patch(byId('sign-in-reason'), reason);
  byId('offline').hidden = true;
  byId('sign-in').hidden = false;
  byId('token').focus();
}

// Letters may be many, so they are read only when they are likely to have changed. A file that cannot be read shows in their count.
async function lettersOf(job) {
  const replays = job?.tasks.filter(task => task.action === 'replay').map(task => task.ended);
  const version = JSON.stringify([job?.id, job?.letters, replays, Math.floor(Date.now() / 30000)]);
  return version === letters.version ? letters : { version, list: job?.letters ? await call('letters', { job: job.id }).catch(() => []) : [] };
}

async function refresh() {
  clearTimeout(nextRefresh);
  const turn = ++asked;
  if (!sessionStorage.token) return askForToken('It ends the address that rhumb console has printed.');
  try {
    const news = await call('view', { job: chosenJob });
    const newLetters = await lettersOf(news.job);
    if (turn !== asked) return;
    if (!news.job && news.jobs.length) {
      // A file that has its first run gets a new id.
      const next = news.jobs.find(job => job.file === chosenJob) ?? news.jobs.find(job => job.live) ?? news.jobs[0];
      return choose(next.id);
    }
    [latest, letters] = [news, newLetters];
    byId('sign-in').hidden = byId('offline').hidden = true;
  } catch (fault) {
    if (turn !== asked) return;
    if (fault.status === 401) return askForToken('That is not its token. Each start of rhumb console prints a new one.');
    patch(byId('offline'), h('strong', 'The console does not answer.'), latest.now && ` This is how things stood at ${new Date(latest.now).toLocaleTimeString()}.`, fault.status && ` ${fault.message}`);
    byId('offline').hidden = false;
  }
  nextRefresh = setTimeout(refresh, latest.job?.tasks.some(task => !task.ended) ? 300 : 1000);
  const isNew = latest.job && byId('job').dataset.id !== latest.job.id;
  if (isNew) {
    byId('job').dataset.id = latest.job.id;
    byId('find-form').reset();
    byId('filter').value = '';
    [tablePage, refusal] = [0, null];
  }
  byId('find-table').defaultValue = latest.job?.status?.sources[0]?.tables[0]?.table ?? '';
  show();
}

function choose(id) {
  chosenJob = id;
  history.replaceState(null, '', id ? `#job=${encodeURIComponent(id)}` : '.');
  return refresh();
}

// A header takes only some characters, and whoever pastes the whole address means its end.
const keepToken = text => { sessionStorage.token = encodeURIComponent(text.trim().split('token=').at(-1)); };

// The token leaves the address at once, so that a shared screen does not show it.
function followAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (given.has('token')) keepToken(given.get('token'));
  choose(given.get('job') ?? '');
}

async function request(path, values) {
  refusal = await call(path, { job: latest.job.id, ...values }).then(() => null, fault => fault.message);
  await refresh();
  const news = refusal ? 'notices' : path === 'explain' ? 'verdict' : `${path}-task`;
  byId(news)?.scrollIntoView({ block: 'nearest' });
}

const commands = {
  act({ action, table = '' }) {
    if (!WARNINGS[action]) return request(action, { table });
    const job = latest.job;
    awaitingConsent = () => request(action, { job: job.id, table });
    patch(byId('confirm-title'), `${capital(action)} ${table || (action === 'replay' ? 'the dead letters' : 'every table')} of ${job.name}?`);
    patch(byId('confirm-text'), WARNINGS[action]);
    patch(byId('go'), capital(action));
    byId('confirm').showModal();
  },
  cancel: () => byId('confirm').close(),
  go() {
    byId('confirm').close();
    awaitingConsent();
  },
  close({ task, hasEnded }) {
    // Its button is about to go.
    if (hasEnded) byId('main').focus({ preventScroll: true });
    request('close', { task });
  },
  lookUp({ table, key }) {
    byId('find-table').value = table;
    byId('find-key').value = key;
    byId('find-key').focus();
    request('explain', { table, key });
  },
  turn({ by }) {
    tablePage += by;
    showTables(latest.job);
  },
  skip: () => byId('main').focus(),
};

function onSubmit(id, handle) {
  byId(id).addEventListener('submit', event => {
    event.preventDefault();
    handle();
  });
}

function point(event) {
  const plot = event.type === 'pointermove' && event.target.closest('.plot')?.getBoundingClientRect();
  pointed = plot ? (event.clientX - plot.x) / plot.width : null;
  patch(byId('figures'), figures(latest.job));
}

onSubmit('find-form', () => request('explain', { table: byId('find-table').value.trim(), key: byId('find-key').value }));
onSubmit('sign-in', () => {
  keepToken(byId('token').value);
  byId('sign-in').reset();
  refresh();
});
addEventListener('click', event => {
  const data = event.target.closest('[data-do]')?.dataset;
  if (data) commands[data.do](JSON.parse(data.with ?? '{}'));
});
addEventListener('keydown', event => {
  if (event.key === '/' && !event.target.matches('input') && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    byId('find-key').select();
    byId('find-key').focus();
  }
});
byId('filter').addEventListener('input', () => commands.turn({ by: -tablePage }));
['pointermove', 'pointerleave'].forEach(type => byId('figures').addEventListener(type, point));
addEventListener('resize', () => latest.job && showFlow(latest.job));
addEventListener('hashchange', followAddress);
followAddress();
