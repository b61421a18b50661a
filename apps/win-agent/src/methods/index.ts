import { controlMethods } from './controls.ts';
import { desktopMethods } from './desktop.ts';
import type { Methods, ServedMethod } from './method.ts';
import { supervisionMethods } from './supervision.ts';
import { systemMethods } from './system.ts';

/** Every method of the protocol must have a record here. */
export const METHODS: Methods<ServedMethod> = {
  ...controlMethods,
  ...desktopMethods,
  ...systemMethods,
  ...supervisionMethods,
};

export function isServed(name: string): name is ServedMethod {
  return Object.hasOwn(METHODS, name);
}
