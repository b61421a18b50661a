import type { UiNode } from '@deskwire/protocol';
import type { Fields } from '../../session/tool.ts';
import { VARIABLE_PREFIX } from '../flows/passwords.ts';

export interface Control {
  node: UiNode;
  target: Fields;
  /** The control's part of a tool's name, such as `FirstName`. */
  subject: string;
  /** What a tool's description calls the control. */
  called: string;
}

/** Returns a control's tools, keyed by the verb that starts each one's name. */
type Templates = (control: Control) => Record<string, Fields | undefined>;

function getter({ target, called }: Control, what = 'text'): Fields {
  return {
    description: `Returns the ${what} of ${called}.`,
    steps: [{ check: { target }, save: 'value' }],
    returns: '${value}',
  };
}

function reader({ target, called }: Control): Fields {
  return { description: `Returns the first 200 rows of ${called}.`, steps: [{ Read: { target } }] };
}

function actor({ target }: Control, description: string, action?: string, params?: Fields): Fields {
  const [name] = Object.keys(params ?? {});
  return { description, params, steps: [{ Act: { target, action, value: name && `\${${name}}` } }] };
}

function chooser(control: Control): Fields {
  return actor(control, `Selects an item of ${control.called}.`, 'select', { item: { description: 'Its whole name' } });
}

const field: Templates = (control) => {
  const { node, subject, called } = control;
  if (node.password) {
    const password = { env: VARIABLE_PREFIX + subject.toUpperCase() };
    return {
      Enter: actor(control, `Fills in ${called}, with the password that the server has.`, 'set_value', { password }),
    };
  }
  const text = { description: 'The new text' };
  return {
    Get: getter(control),
    Set: node.readOnly ? undefined : actor(control, `Replaces the text of ${called}.`, 'set_value', { text }),
  };
};

const toggle: Templates = (control) => {
  const { target, called } = control;
  const query = target.name === undefined ? { automation_id: target.id } : { name: target.name };
  const steps = [{ Find: { ...query, control_type: target.type, limit: 1 } }];
  // Find shows the state, but takes no selector.
  const findable = (target.name ?? target.id) !== undefined && (target.nth ?? target.inside) === undefined;
  return {
    Get: findable ? { description: `Tells whether ${called} is checked.`, steps } : undefined,
    Set: actor(control, `Checks or unchecks ${called}.`, 'toggle', { checked: { type: 'boolean' } }),
  };
};

const button: Templates = (control) => ({ Click: actor(control, `Clicks ${control.called}.`) });
const option: Templates = (control) => ({ Select: actor(control, `Selects ${control.called}.`, 'select') });
const rows: Templates = (control) => ({ Read: reader(control) });
const range: Templates = (control) => ({
  Get: getter(control, 'number'),
  Set: actor(control, `Sets ${control.called} to a number.`, 'set_range', { number: { type: 'number' } }),
});

export const TOOL_TEMPLATES: Record<string, Templates> = {
  Edit: field,
  Document: field,
  Button: button,
  SplitButton: button,
  Hyperlink: button,
  CheckBox: toggle,
  RadioButton: option,
  TabItem: option,
  ComboBox: (control) => ({ Get: getter(control), Select: chooser(control) }),
  List: (control) => ({ Read: reader(control), Select: chooser(control) }),
  Tree: rows,
  DataGrid: rows,
  Table: rows,
  Slider: range,
  Spinner: range,
  Text: (control) => ({ Get: getter(control) }),
};
