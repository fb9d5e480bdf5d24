// A job's steps, from its sources to its sinks.

const MOST_STEPS_ABREAST = 6;

function stepCard(step, job) {
  const source = job.status?.sources.find(each => each.step === step.id);
  const details = source
    ? [count(source.tables.length, 'table'), source.heldLogBytes != null && `${number(source.heldLogBytes / 2 ** 20)} MiB of log held`, source.position]
    : [step.target ?? `line ${step.line}`];
  const detail = details.filter(Boolean).join(' · ');
  const inputs = step.inputs.length > 0 && h('span.unseen', `, reads ${step.inputs.join(' and ')}`);
  return h('div.step', { 'data-step': step.id },
    h('p', h('strong', step.connector), ' ', h('span.faint', step.label.startsWith('#') ? step.role : `${step.role} ${step.label}`), inputs),
    h('p.detail', { title: detail }, detail));
}

function showFlow(job) {
  const frame = byId('flow');
  const depths = new Map();
  const stages = [];
  for (const step of job.steps) {
    const depth = Math.max(-1, ...step.inputs.map(input => depths.get(input) ?? -1)) + 1;
    depths.set(step.id, depth);
    (stages[depth] ??= []).push(step);
  }
  frame.hidden = !stages.length;
  patch(frame, h(`div.stages.${job.rate > 0 ? 'moving' : ''}`,
    h('svg', { 'aria-hidden': 'true' }, h('path.edges'), h('path.heads')),
    stages.map(steps => h('div.stage',
      steps.slice(0, MOST_STEPS_ABREAST).map(step => stepCard(step, job)),
      steps.length > MOST_STEPS_ABREAST && h('p.faint', `and ${number(steps.length - MOST_STEPS_ABREAST)} more`)))));
  drawEdges(frame.firstChild, job.steps);
}

// Between the cards as they were laid out: side by side, or in a narrow window one below the other.
function drawEdges(stages, steps) {
  const origin = stages.getBoundingClientRect();
  const boxes = new Map([...stages.querySelectorAll('.step')].map(card => {
    const { x, y, width, height } = card.getBoundingClientRect();
    return [card.dataset.step, new DOMRect(x - origin.x, y - origin.y, width, height)];
  }));
  const arrows = steps.flatMap(step => step.inputs.map(input => [boxes.get(input), boxes.get(step.id)]))
    .filter(([from, to]) => from && to)
    .map(([from, to]) => {
      if (getComputedStyle(stages).flexDirection === 'row') {
        const [x, y, endX, endY] = [from.right, from.y + from.height / 2, to.x - 7, to.y + to.height / 2];
        return [`M${x} ${y}C${(x + endX) / 2} ${y} ${(x + endX) / 2} ${endY} ${endX} ${endY}`, `M${endX} ${endY - 4}l7 4l-7 4z`];
      }
      const [x, y, endX, endY] = [from.x + from.width / 2, from.bottom, to.x + to.width / 2, to.y - 7];
      return [`M${x} ${y}C${x} ${(y + endY) / 2} ${endX} ${(y + endY) / 2} ${endX} ${endY}`, `M${endX - 4} ${endY}l4 7l4-7z`];
    });
  ['.edges', '.heads'].forEach((part, index) => stages.querySelector(part).setAttribute('d', arrows.map(arrow => arrow[index]).join('')));
}
