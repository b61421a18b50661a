// From a client's recorded actions to the text of a flow.
import type { ControlInfo, Dialog, Effect, Hit, Locator, Place, WindowInfo } from '@deskwire/protocol';
import { Document, isPair, visit } from 'yaml';
import type { Deed, Exchange } from '../steps/recording.ts';
import { tools as builtIn } from '../tools/index.ts';
import { type Fields, WindowNames } from './describing.ts';
import { Passwords, VARIABLE_PREFIX } from './passwords.ts';
import { isMapping } from './template.ts';

export interface Draft {
  text: string;
  steps: number;
  variables: string[];
  /** Whether a password was taken out of a script. */
  inScript: boolean;
  /** The tools whose calls cannot be steps of a flow. */
  leftOut: string[];
}

interface Drafted {
  tool: string;
  args: Fields;
  optional?: boolean;
}

function windowsIn({ result }: Exchange): WindowInfo[] {
  const hits = 'clicks' in result ? result.clicks.map(({ hit }) => hit) : 'hit' in result ? [result.hit] : [];
  const holders = [
    ...hits,
    ...('fields' in result ? result.fields : []),
    'before' in result && 'reached' in result ? { window: result.before } : result,
  ];
  return holders.flatMap((holder) => ('window' in holder && holder.window ? holder.window : []));
}

function effectsOf({ result }: Exchange): Effect[] {
  return 'effects' in result ? result.effects : [];
}

/** A flip that is replayed as a flip would undo itself on a form that remembers, so the state reached is what is kept. */
function clickOn(target: Fields, toggle: ControlInfo['toggle']): Fields {
  return toggle && target.type === 'CheckBox' ? { target, action: 'toggle', value: toggle } : { target };
}

class Drafter {
  readonly passwords = new Passwords();
  private readonly dialogs = new Map<number, Dialog>();

  constructor(
    deeds: readonly Deed[],
    private readonly names: WindowNames,
  ) {
    for (const { exchange } of deeds) {
      if (!exchange) continue;
      for (const window of windowsIn(exchange)) this.names.meet(window);
      for (const effect of effectsOf(exchange)) {
        if (effect.kind === 'retitled') this.names.meet({ ...effect.window, title: effect.from });
        if (effect.kind === 'opened' && effect.window.kind === 'dialog') this.dialogs.set(effect.window.handle, effect);
      }
    }
  }

  stepsOf({ tool, input, exchange }: Deed): Drafted[] {
    const { host: _host, shot: _shot, ...given } = input;
    const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
    if (!exchange) return [{ tool: tool.name, args }];
    const { method, result } = exchange;
    const keyed =
      method === 'keys.press' || (method === 'keys.type' && !exchange.params.at) ? result.window : undefined;
    const unnamed = keyed && this.names.forKeys(keyed) === undefined ? this.expecting(keyed) : [];
    return [...unnamed, ...this.onDesktop(exchange, args)];
  }

  /** A flow fails if it ends with a dialog open that no step has expected, so one that the job left open gets a step. */
  lastSteps(deeds: readonly Deed[]): Drafted[] {
    const open = new Map<number, WindowInfo>();
    for (const exchange of deeds.flatMap((deed) => deed.exchange ?? [])) {
      // A step that works in it names it, and one that works in its owner shows that it has closed.
      const used = windowsIn(exchange).map(({ handle }) => handle);
      for (const { handle, owner } of open.values())
        if (used.includes(handle) || used.includes(owner)) open.delete(handle);
      for (const { kind, window } of effectsOf(exchange)) {
        if (kind === 'opened' && window.kind === 'dialog') open.set(window.handle, window);
        if (kind === 'closed') open.delete(window.handle);
      }
    }
    return [...open.values()].flatMap((dialog) => this.expecting(dialog));
  }

  /** A step that waits for a dialog. One that has its owner's title is known by a button. */
  private expecting(dialog: WindowInfo): Drafted[] {
    const window = this.names.nameOf(dialog);
    const [button] = this.dialogs.get(dialog.handle)?.content?.buttons ?? [];
    const target =
      this.names.forKeys(dialog) === undefined
        ? { name: button, type: 'Button', nth: button === undefined ? 1 : undefined, window }
        : { window };
    return [{ tool: 'check', args: { target } }];
  }

  private onDesktop({ method, params, result }: Exchange, given: Fields): Drafted[] {
    const { names } = this;
    const placed = (
      at: Place,
      { window, control }: Pick<Hit, 'window' | 'control'>,
    ): ReturnType<WindowNames['placeOf']> => names.placeOf(at, window, control);
    const pixel = (at: Place, hit: Hit): Fields => Object.values<Fields>(placed(at, hit))[0] ?? {};
    const one = (tool: string, args: Fields): Drafted[] => [{ tool, args }];
    switch (method) {
      case 'ui.act': {
        const { node, window } = result;
        const target = names.controlOf(node.locator, window, { ...node, cell: result.cell });
        const { wait } = given;
        if (params.action === 'click' && params.via === 'auto')
          return one('Act', { ...clickOn(target, result.toggle), wait });
        const action = params.action === 'click' ? undefined : params.action;
        const flipped = action === 'toggle' ? result.check?.expected : undefined;
        const value = params.value === undefined ? flipped : this.passwords.textFor(params.value, node);
        return one('Act', { target, action, value, via: params.via === 'auto' ? undefined : params.via, wait });
      }
      case 'pointer.click': {
        const { at, button, clicks } = params;
        const place = placed(at, result.hit);
        const action = { left1: 'click', left2: 'double_click', right1: 'right_click' }[button + clicks];
        if ('label' in place && action === 'click') return one('Act', clickOn(place.label, result.hit.control?.toggle));
        if ('label' in place && action) return one('Act', { target: place.label, action });
        return one('Click', { ...place, button: given.button, clicks: given.clicks });
      }
      case 'pointer.move': {
        const from = result.start && pixel(result.start.at, result.start);
        return one('Move', {
          from_loc: from,
          ...placed(params.to, result.hit),
          drag: params.drag || undefined,
          duration: given.duration,
        });
      }
      case 'pointer.scroll':
        return one('Scroll', {
          ...placed(params.at ?? result.hit.at, result.hit),
          direction: params.direction,
          wheel_times: given.wheel_times,
        });
      case 'keys.type': {
        const { text: _text, loc: _loc, label: _label, window: _window, ...manner } = given;
        const where = params.at ? placed(params.at, result) : { window: names.forKeys(result.window) };
        return one('Type', {
          ...where,
          text: this.passwords.textFor(params.text, result.control, result.passedPassword),
          ...manner,
        });
      }
      case 'keys.press':
        return one('Shortcut', { ...given, window: result.window && names.forKeys(result.window) });
      case 'ui.selectMany': {
        const places = result.clicks.map(({ hit }, index) => placed(params.places[index] ?? hit.at, hit));
        const locs = places.flatMap((place) => ('loc' in place ? place.loc : []));
        const labels = places.flatMap((place) => ('label' in place ? place.label : []));
        return one('MultiSelect', { locs: locs[0] && locs, labels: labels[0] && labels, press_ctrl: given.press_ctrl });
      }
      case 'ui.editMany':
        return params.fields.flatMap(({ at, text }, index) => {
          const field = result.fields[index];
          const how = /[\r\n\t]/.test(text) ? 'paste' : undefined;
          return field
            ? one('Type', {
                ...placed(at, field),
                text: this.passwords.textFor(text, field.control),
                clear: true,
                method: how,
              })
            : [];
        });
      case 'window.arrange': {
        const { handle: _handle, ...rest } = given;
        return [{ tool: 'App', args: { ...rest, name: names.nameOf(result.before) }, optional: !result.reached }];
      }
      case 'ui.wait': {
        const byTitle = params.condition.includes('window') && !/^0x/i.test(params.window ?? '');
        const named =
          result.window && !byTitle && !/^(all|\*)$/i.test(params.window ?? '')
            ? names.nameOf(result.window)
            : params.window;
        return one('WaitFor', { ...given, window_name: named });
      }
      default:
        return one('App', given);
    }
  }
}

function descriptionsIn(args: Fields): Fields[] {
  return [args.target, args.label, args.loc, args.from_loc, args.labels, args.locs].flat().filter(isMapping);
}

/** Takes the window that most controls lie in out of their descriptions, and gives it. */
function liftWindow(steps: readonly Drafted[]): unknown {
  const descriptions = steps.flatMap(({ args }) => descriptionsIn(args));
  const uses = (window: unknown): number => descriptions.filter((other) => other.window === window).length;
  const [usual] = descriptions.map(({ window }) => window).toSorted((a, b) => uses(b) - uses(a));
  for (const description of descriptions)
    if (description.window === usual && Object.keys(description).length > 1) delete description.window;
  return usual;
}

/** Drafts the `last` of these. `hasNamesake` tells whether the client has seen another control like this one. */
export function draftFlow(
  name: string,
  all: readonly Deed[],
  last = all.length,
  hasNamesake: (locator: Locator) => boolean = () => false,
): Draft {
  const fits = ({ tool }: Deed): boolean => builtIn.includes(tool) && tool.name !== 'Flow';
  const drafter = new Drafter(all, new WindowNames(hasNamesake));
  // Those that are left out are drafted too, since they may tell what is a password.
  const drafted = all.map((deed) => (fits(deed) ? drafter.stepsOf(deed) : [])).slice(-last);
  const steps = [...drafted.flat(), ...drafter.lastSteps(all.slice(-last))].map((step) => ({
    ...step,
    args: drafter.passwords.asTemplates(step.tool, step.args),
  }));
  const window = liftWindow(steps);
  const params = [...drafter.passwords.used].map(
    (param) => [param, { env: VARIABLE_PREFIX + param.toUpperCase() }] as const,
  );
  const flow = {
    version: 1,
    name,
    window,
    params: params.length > 0 ? Object.fromEntries(params) : undefined,
    steps: steps.map(({ tool, args, optional }) => ({ [tool]: args, optional: optional || undefined })),
  };
  // YAML 1.1 quotes the most, so whatever else reads the file takes on and 007 as text too.
  const document = new Document(flow, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  const inline = (_: unknown, node: { flow?: boolean }, path: readonly unknown[]): void => {
    const keys = path.filter(isPair).length;
    node.flow = keys > 2 || (keys === 2 && /^params$/.test(String(path.find(isPair)?.key)));
  };
  visit(document, { Map: inline, Seq: inline });
  return {
    text: document.toString({ lineWidth: 0, singleQuote: true }),
    steps: steps.length,
    variables: params.map(([, { env }]) => env),
    inScript: drafter.passwords.inScript,
    leftOut: [
      ...new Set(
        all
          .slice(-last)
          .filter((deed) => !fits(deed))
          .map(({ tool }) => tool.name),
      ),
    ],
  };
}
