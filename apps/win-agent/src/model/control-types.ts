// What the control types of UI Automation mean for finding and operating them.

const FIELDS = new Set([
  'Edit',
  'Document',
  'ComboBox',
  'List',
  'Tree',
  'DataGrid',
  'Slider',
  'Spinner',
  'ProgressBar',
]);
const PASSIVE = new Set(['Text', 'Image', 'Group', 'Pane', 'Window', 'Custom', 'TitleBar', 'ToolTip', 'Separator']);
const OPTIONS = new Set(['ListItem', 'DataItem', 'TreeItem', 'TabItem', 'MenuItem', 'RadioButton']);

/** A field holds a value, and takes its name from a label. */
export function isField(type: string): boolean {
  return FIELDS.has(type);
}

/** A passive control only describes or frames other controls. */
export function isPassive(type: string): boolean {
  return PASSIVE.has(type);
}

export function isOption(type: string): boolean {
  return OPTIONS.has(type);
}
