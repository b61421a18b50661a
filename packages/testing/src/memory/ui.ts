// The in-memory controls as a source of elements.
import type { Point } from '@deskwire/protocol/model';
import {
  type Abilities,
  type Address,
  type Element,
  lazy,
  type Messages,
  type SourceTraits,
  type TextField,
  type Ui,
} from '@deskwire/win-agent/model/element';
import { Button, CheckBox, Choice, ComboBox, type Control, Edit, ScrollPane } from './controls.ts';
import { type Form, scrollBy, scrollRange } from './form.ts';

const PLAIN_SOURCE: SourceTraits = {
  keepsIdentity: 'all',
  recyclesRows: false,
  ignoresClipping: false,
  drawsInPopups: false,
  scrollsOnFocus: false,
  labelsPassClicks: false,
};

function sourceOf(control: Control | undefined): SourceTraits {
  return control ? { ...sourceOf(control.parent), ...control.options.source } : PLAIN_SOURCE;
}

function pathOf(control: Control): number[] {
  const { parent } = control;
  if (!parent) return [];
  return sourceOf(control).keepsIdentity === 'all'
    ? [control.id]
    : [...pathOf(parent), parent.children.indexOf(control)];
}

function elementAt(form: Form, path: readonly number[]): Element | undefined {
  const control = form.subtree().find((other) => pathOf(other).join() === path.join());
  return control && elementOf(form, control);
}

function fieldOf(edit: Edit): TextField {
  const { multiline = false, readOnly = false, password = false } = edit.options;
  return {
    multiline,
    readOnly,
    password,
    length: () => edit.text.length,
    read() {
      const { text, selection } = edit;
      const { start, end } = selection;
      if (password) return undefined;
      return { before: text.slice(0, start), selected: text.slice(start, end), after: text.slice(end) };
    },
    select: (what) => edit.select(what),
    caret: () => edit.selection,
  };
}

function messagesOf(edit: Edit): Messages {
  return {
    type(text) {
      for (const unit of text.split('')) edit.enter(unit);
    },
    tap(key) {
      if (key === 'backspace' || key === 'delete') edit.erase(key);
    },
    nudge: () => undefined,
    enter: () => [],
    leave: () => [() => edit.leave()],
    release: () => undefined,
    blink: () => void edit.leave(),
    isTransient: () => false,
    validatesOnSubmit: false,
  };
}

function abilitiesOf(form: Form, control: Control): Abilities {
  const press = (): void => control.press('invoke');
  const can: Abilities = {};
  if (control.focusable) can.focus = () => void form.focus(control);
  if (control instanceof Button) can.invoke = press;
  if (control instanceof CheckBox) can.toggle = press;
  if (control instanceof Choice) can.select = press;
  if (control instanceof ComboBox) can.expand = (expanded) => void Object.assign(control, { expanded });
  if (control instanceof Edit && control.options.valuePattern) can.setValue = (text) => control.setText(text);
  if (control instanceof ScrollPane && control.scrollPattern)
    can.scrollPage = (forward) => scrollBy(control, forward ? control.rows : -control.rows);
  return can;
}

function elementOf(form: Form, control: Control): Element {
  const { window } = form;
  const [path, source] = [pathOf(control), sourceOf(control)];
  const edit = control instanceof Edit ? control : undefined;
  return {
    address: { source: 'memory', host: window.handle, path },
    source,
    type: control.type,
    name: control === form ? window.title : control.name,
    automationId: control.options.automationId ?? '',
    isTabStop: control.focusable,
    state: lazy(() => ({
      rect: form.rectOf(control),
      enabled: control === form ? window.enabled : control.usable,
      focused: control === form.focused,
      offscreen: !source.ignoresClipping && !form.shows(control),
      ...control.state(),
    })),
    again: () => elementAt(form, path),
    abilities: () => abilitiesOf(form, control),
    parent: () => control.parent && elementOf(form, control.parent),
    children(scope) {
      const listed = control.children.filter((child) => scope === 'all' || source.ignoresClipping || form.shows(child));
      const omitted = control instanceof ScrollPane ? control.children.length - listed.length : 0;
      return { items: listed.map((child) => elementOf(form, child)), omitted };
    },
    field: () => edit && fieldOf(edit),
    messages: () => (edit && !edit.options.valuePattern ? messagesOf(edit) : undefined),
    text: () => edit?.state().value,
    scrollPosition: (horizontal) =>
      control instanceof ScrollPane && !horizontal
        ? { position: control.scrolled, min: 0, max: scrollRange(control) }
        : undefined,
  };
}

export function memoryUi(formOf: (handle: number) => Form): Ui {
  const locate = ({ host, path }: Address): Element | undefined => elementAt(formOf(host), path);
  function pick(handle: number, choose: (form: Form) => Control | undefined): Element | undefined {
    const form = formOf(handle);
    const control = form.children.length > 0 ? choose(form) : undefined;
    return control && elementOf(form, control);
  }
  const at = (handle: number, point: Point): Element | undefined => pick(handle, (form) => form.controlAt(point));
  return {
    root: ({ handle }) => elementOf(formOf(handle), formOf(handle)),
    popups: () => [],
    locate,
    recall: locate,
    at: ({ handle }, point) => at(handle, point),
    atAsSeenBy: ({ address }, point) => at(address.host, point),
    focused: ({ handle }) => pick(handle, (form) => form.focused),
    windowOf: ({ address }) => address.host,
    processStarted: () => 1,
    isBrowser: () => false,
    wakePage: () => false,
    [Symbol.dispose]: () => undefined,
  };
}
