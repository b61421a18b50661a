// What the audit log may say of a call. This is an allow-list: a method that is not here is logged with no target.
// Window titles stay out, because editors and terminals put what was typed into them.
import type { Chord, MethodName, Params, Place, RegistryKey, Result, Target, UiNode } from '@deskwire/protocol/model';
import { recordableProgram } from '../program-name.ts';
import { mayWrite } from '../text-keys.ts';

type Words = (string | false | undefined)[];
type Describe<M extends MethodName> = (params: Params<M>, result: Result<M> | undefined) => Words;

/** Controls whose name is a caption. A field's, a row's or a tab's name may be its content. */
const CAPTIONED = /^(Button|SplitButton|CheckBox|RadioButton|MenuItem)$/;

const inside = (window: { process: string } | undefined): string | undefined => window && `in ${window.process}`;
const place = (at: Place | undefined): string | undefined =>
  at && ('x' in at ? `(${at.x},${at.y})` : `${at.type} ${at.label ?? at.automationId}`.trim());
const path = (params: { path: string }): Words => [params.path];
const relocation = (params: { path: string; destination: string }): Words => [params.path, 'to', params.destination];
const registry = ({ key, name }: { key: RegistryKey; name?: string | undefined }): Words => [
  [key.hive, ...key.parts].join('\\'),
  name,
];

function control(target: Target | undefined, node: UiNode | undefined): string | undefined {
  if (node && CAPTIONED.test(node.type)) return `${node.type} ${node.name}`;
  return target?.name ?? place(target?.locator);
}

function mayType(chord: Chord): boolean {
  return chord.some((key) => mayWrite(key, chord));
}

const TARGETS: { [M in MethodName]?: Describe<M> } = {
  'pointer.click': ({ at, button }, result) => [button, place(at), inside(result?.hit.window)],
  'pointer.move': ({ to, drag }, result) => [drag && 'drag to', place(to), inside(result?.hit.window)],
  'pointer.scroll': ({ at, direction }, result) => [direction, place(at), inside(result?.hit.window)],
  'keys.type': ({ at }, result) => [place(at), inside(result?.window)],
  'keys.press': ({ chords }, result) => [
    chords.some(mayType) ? 'text keys' : chords.map((chord) => chord.join('+')).join(' '),
    inside(result?.window),
  ],
  'ui.act': ({ action, target }, result) => [
    action,
    control(target, result?.window.kind === 'taskbar' ? undefined : result?.node),
    inside(result?.window),
  ],
  'ui.read': ({ target }) => [control(target, undefined)],
  'ui.locate': (_, result) => [
    control(undefined, result?.window.kind === 'taskbar' ? undefined : result?.node),
    inside(result?.window),
  ],
  'ui.selectMany': ({ places }, result) => [`${places.length} places`, inside(result?.clicks[0]?.hit.window)],
  'ui.editMany': ({ fields }, result) => [`${fields.length} fields`, inside(result?.fields[0]?.window)],
  'screen.capture': (_, result) => [result?.window?.process],
  'window.arrange': ({ action }, result) => [action, result?.before.process],
  'app.launch': ({ name }, result) => [recordableProgram(name, result)],
  'app.start': ({ executable }, result) => [recordableProgram(executable, result)],
  'process.kill': ({ name, pid }) => [name, pid !== undefined && `process ${pid}`],
  'file.read': path,
  'file.write': path,
  'file.delete': path,
  'file.list': path,
  'file.info': path,
  'file.copy': relocation,
  'file.move': relocation,
  'registry.get': registry,
  'registry.list': registry,
  'registry.set': registry,
  'registry.delete': registry,
  'transfer.offer': path,
  'transfer.begin': (params, result) => path(result ?? params),
  'lease.acquire': ({ seconds }) => [`for ${seconds} s`],
};

export function targetOf<M extends MethodName>(method: M, params: Params<M>, result?: Result<M>): string | undefined {
  return TARGETS[method]?.(params, result).filter(Boolean).join(' ') || undefined;
}
