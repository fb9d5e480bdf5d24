// The list of jobs, a job's heading, its tasks, and what has gone wrong in it.

const PHASE_TONES = {
  starting: 'busy', snapshot: 'busy', streaming: 'good', running: 'good', unresponsive: 'bad', restarting: 'warn',
  finished: 'idle', caught_up: 'idle', stopped: 'idle', failed: 'bad', killed: 'bad', detached: 'warn',
};
const AUDIT_STATES = {
  held: ['bad', 'waits for you'], different: ['bad', 'differs'], failed: ['warn', 'check failed'], pending: ['idle', 'not checked yet'],
  skipped: ['idle', 'not comparable'], repaired: ['good', 'mended'], equal: ['good', 'equal'],
};
const DOINGS = { verify: 'Verifying', repair: 'Repairing', resync: 'Resyncing', replay: 'Replaying' };

const canAct = job => job.faults.length === 0;
const canWrite = job => canAct(job) && job.state !== null;

function standingOf(job) {
  if (job.phase) return [PHASE_TONES[job.phase], words(job.phase)];
  if (job.unreadable) return ['warn', 'unknown'];
  return job.faults.length ? ['warn', 'has faults'] : ['idle', job.state ? 'asking' : 'not started'];
}

function jobLink(job, jobs) {
  const [tone, standing] = standingOf(job);
  const hasNamesake = jobs.some(other => other !== job && other.name === job.name);
  const troubles = [job.letters > 0 && count(job.letters, 'dead letter'), job.unequal > 0 && `${count(job.unequal, 'target')} unequal`];
  return h(`a.${tone}`, { href: `#job=${encodeURIComponent(job.id)}`, 'aria-current': job.id === chosenJob && 'page' },
    h('strong', job.name),
    hasNamesake && h('small', job.id),
    h('small', standing, job.live && job.lagMillis != null && ` · lag ${duration(job.lagMillis)}`),
    troubles.filter(Boolean).map(trouble => h('small.trouble', trouble)));
}

function title(job) {
  const place = [job.file, job.state && `state in ${job.state}`, job.live && `process ${job.status?.process.id}`];
  const act = (action, isPossible) => button(capital(action), 'act', { action }, { id: action, disabled: !isPossible });
  return [
    h('div', h('h1', h('span', job.name), ' ', pill(...standingOf(job))), h('p.faint', place.filter(Boolean).join(' · '))),
    h('div.buttons', { role: 'group', 'aria-label': 'For all tables' },
      act('verify', canAct(job)), act('repair', canWrite(job)), act('resync', canWrite(job)), act('replay', canWrite(job) && job.letters !== null)),
  ];
}

function notices(job) {
  const { status } = job;
  const since = status && ago(status.updated);
  const error = status?.errors.length > 0 && `\n${status.errors.at(-1).message}`;
  const ofPhase = {
    killed: ['bad', `Its process ended without a word. It last reported ${since}.`, 'The same rhumb run resumes it.'],
    failed: ['bad', `It failed ${since}.`, error],
    unresponsive: ['bad', `It last reported ${since}.`, 'Its process is still there.'],
    restarting: ['warn', 'It is waiting out an outage.', error],
    detached: ['warn', `It was last followed on its cluster ${since}.`, 'Run it with the same --cluster to follow it again.'],
    stopped: ['idle', `It was stopped ${since}.`, 'The same rhumb run resumes it.'],
    caught_up: ['idle', `It caught up and ended ${since}.`, 'The same rhumb run resumes it.'],
    finished: ['idle', `It finished ${since}.`],
  }[job.phase];
  return [
    refusal && notice('bad', 'Not started:', refusal),
    ofPhase && notice(...ofPhase),
    job.unreadable && notice('warn', 'Its status is not known:', job.unreadable),
    !canAct(job) && notice('warn', 'The console cannot act on this job.', job.faults.map(fault => `\n${fault}`)),
    canAct(job) && !job.state && notice('idle', 'No run of this job is known.', 'If it was started with a --state outside this folder, give the console that --state too.'),
  ];
}

const lookUp = (job, table, key) => table && key && canAct(job)
  && button('Look up', 'lookUp', { table, key }, { class: 'link', 'aria-label': `Look up ${key} of ${table}` });

const findingOf = job => finding => h('li',
  h('div.line',
    pill(finding.repaired ? 'good' : 'bad', finding.repaired ? `${finding.kind}, mended` : finding.kind),
    h('span.subject', finding.table && `${finding.table}, `, finding.row,
      h('span.faint', ' · ', finding.columns.length > 0 && `${finding.columns.join(', ')} `, `in ${finding.target}`, finding.time && [' · ', when(finding.time)])),
    lookUp(job, finding.table, finding.row)),
  finding.reason && h('pre', finding.reason));

const progressBar = (label, share) => h('progress', { 'aria-label': label, value: share == null ? null : clamp(share, 0, 0.99) });
const toneOf = task => !task.ended ? 'busy' : task.stopped ? 'idle' : task.error ? 'bad' : task.outcome.well ? 'good' : 'warn';

function taskCard(task, job, isNewest) {
  const { outcome } = task;
  const name = task.ended ? capital(task.action) : DOINGS[task.action];
  const reading = task.action === 'resync' && job.status?.snapshot;
  const reasons = [...outcome?.reasons ?? [], ...task.messages];
  return h(`section.card.task.${toneOf(task)}`, { id: `${task.action}-task` },
    h('div.line',
      h('strong', name, task.table && ` ${task.table}`),
      h(`span.subject.${task.ended ? 'result' : 'doing'}`, task.error ?? outcome?.sentence ?? `${capital(task.progress)}…`),
      h('span.faint', task.ended ? [when(task.ended), `, took ${duration(task.ended - task.began)}`] : duration(latest.now - task.began)),
      button(task.ended ? 'Dismiss' : task.stopped ? 'Stopping' : 'Stop', 'close', { task: task.id, hasEnded: !!task.ended }, { class: 'link' })),
    !task.ended && progressBar(name, reading ? reading.rowsDone / reading.rowsEstimated : null),
    firstOf(outcome?.findings ?? [], isNewest ? 3 : 0, findingOf(job)),
    outcome?.unlisted > 0 && h('p.faint', `${number(outcome.unlisted)} more are not listed. rhumb verify --limit lists any number.`),
    firstOf(reasons, isNewest ? 2 : 0, reason => h('li', h('pre', reason))));
}

function auditSummary(audit) {
  const comparable = audit.targets.filter(target => target.state !== 'skipped');
  const equal = comparable.filter(target => AUDIT_STATES[target.state][0] === 'good');
  const oldest = Math.min(...equal.map(target => +new Date(target.provenEqual)));
  return [
    `${number(equal.length)} of ${count(comparable.length, 'target')} proven equal`,
    equal.length > 0 && [equal.length > 1 ? ', the earliest ' : ', ', when(oldest)],
    audit.repairs ? '.' : '. It only reports.',
  ];
}

function auditPanel(job) {
  const audit = job.status?.audit;
  if (!audit) return [heading('Audit'), h('p.empty', 'This run has no standing audit.')];
  const troubled = audit.targets.filter(target => ['bad', 'warn'].includes(AUDIT_STATES[target.state][0]));
  return [
    heading('Audit', audit.findings.length,
      job.live && audit.checking && h('span.detail', `checking ${audit.checking.target}, ${count(audit.checking.rowsRead, 'row')} read`)),
    h('p', auditSummary(audit)),
    h('div', firstOf(troubled, 3, target => h('li',
      h('div.line',
        pill(...AUDIT_STATES[target.state]),
        h('span.subject', target.target, target.state !== 'failed' && ['missing', 'extra', 'different'].map(kind => target[kind] > 0 && `, ${number(target[kind])} ${kind}`)),
        (target.state === 'held' || (target.state === 'different' && !audit.repairs)) && canWrite(job) && button('Repair', 'act', { action: 'repair', table: target.tables[0] }, { class: 'link', 'aria-label': `Repair ${target.target}` })),
      target.note && h('pre', target.note)))),
    h('div.findings', firstOf(audit.findings.toReversed(), 3, findingOf(job))),
  ];
}

function lettersPanel(job, letters) {
  const none = job.status && !job.status.deadLetterFile ? 'This job keeps none, so a refused row stops it.' : job.status && job.letters === null ? 'Their file cannot be read.' : 'None.';
  return [
    heading('Dead letters', job.letters),
    !job.letters && h('p.empty', none),
    job.letters > 0 && firstOf(letters, 3, letter => h('li',
      h('div.line', h('span.subject', letter.table, ' ', h('code', letter.key)), lookUp(job, letter.table, letter.key)),
      h('p.faint', `refused by ${letter.step} · `, when(letter.time), letter.stale && ' · the target keeps an older version'),
      h('pre', letter.reason),
      letter.row && h('details', h('summary', 'Its row'), h('pre', letter.row)))),
    letters.length > 0 && job.letters > letters.length && h('p.faint', `These are the newest. All are in ${job.status.deadLetterFile}.`),
  ];
}

function errorsPanel(job) {
  const errors = job.status?.errors ?? [];
  return [
    heading('Errors', errors.length),
    firstOf(errors.toReversed(), 2, error => h('li', h('p.faint', when(error.time)), h('pre', error.message))) || h('p.empty', 'None in this run.'),
  ];
}
