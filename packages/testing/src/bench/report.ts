import type { Row, Spread } from './measure.ts';

export interface Figure {
  /** The median, where there were several samples. */
  value?: number;
  p95?: number;
  samples?: number;
  fixedWaits?: number;
  notRun?: string;
}

/** A row as it is printed and stored. With a side that did not run, it has neither a ratio nor a verdict. */
export interface Judged {
  work: string;
  unit: string;
  deskwire: Figure;
  against: Figure & { name: string };
  ratio?: number;
  limit?: number;
  met?: boolean;
  note?: string;
}

function figureOf(measured: number | Spread): Figure {
  if (typeof measured === 'number') return Number.isFinite(measured) ? { value: measured } : { notRun: 'No figure.' };
  const { median, notRun, ...rest } = measured;
  return notRun === undefined ? { ...figureOf(median), ...rest } : { notRun };
}

export function judge({ work, unit, value, against, baseline, limit, note }: Row): Judged {
  const [ours, theirs] = [figureOf(value), figureOf(baseline)];
  const row = { work, unit, deskwire: ours, against: { name: against, ...theirs }, limit, note };
  if (ours.value === undefined || theirs.value === undefined) return row;
  const met = limit === undefined ? undefined : ours.value <= limit * theirs.value;
  return { ...row, ratio: theirs.value > 0 ? ours.value / theirs.value : undefined, met };
}

function rounded(value: number): number {
  return Math.abs(value) < 10 ? Number(value.toFixed(2)) : Math.round(value);
}

function cell({ value, p95, fixedWaits }: Figure, unit: string): string {
  if (value === undefined) return 'not run';
  const spread = p95 === undefined ? '' : ` (${rounded(p95)})`;
  const waits = fixedWaits === undefined ? '' : `, without ${rounded(fixedWaits)} ${unit} of fixed waits`;
  return `${rounded(value)} ${unit}${spread}${waits}`;
}

/** A Markdown table, and below it each note and each reason for a missing figure, once. */
export function formatTable(rows: readonly Judged[]): string {
  const lines = rows.map(({ work, unit, deskwire, against, ratio, limit, met }) => [
    work,
    cell(deskwire, unit),
    `${against.name}: ${cell(against, unit)}`,
    ratio?.toFixed(2) ?? '',
    limit === undefined ? '' : String(rounded(limit)),
    met === undefined ? '' : met ? 'yes' : 'NO',
  ]);
  const notes = rows.flatMap(({ work, deskwire, against, note }) => [
    deskwire.notRun && `Not run, ${work}: ${deskwire.notRun}`,
    against.notRun && `Not run, ${against.name}: ${against.notRun}`,
    note,
  ]);
  const listed = [...new Set(notes)].flatMap((note) => (note ? `- ${note.replace(/\s*\n\s*/g, ' ')}` : []));
  return [
    '| Work | Deskwire: median (95th percentile) | Compared with | Ratio | At most | Met |',
    '|---|---|---|---|---|---|',
    ...lines.map((cells) => `| ${cells.join(' | ')} |`),
    ...(listed.length > 0 ? ['', ...listed] : []),
  ].join('\n');
}
