import { WALL_LIMITS } from '../messages.ts';
import { type Child, el, type Icon, icon } from './dom.ts';

const code = (text: string): HTMLElement => el('code', '', text);

function notice(name: Icon, title: string, ...words: Child[]): Child[] {
  return [icon(name), el('h2', '', title), words.length > 0 && el('p', '', ...words)];
}

export const NOTICES = {
  connecting: (): Child[] => notice('wait', 'Connecting'),
  badToken: (): Child[] =>
    notice(
      'lock',
      'This page needs its token',
      'Open the whole address that ',
      code('deskwire watch'),
      ' printed. It prints a new one each time it starts.',
    ),
  gone: (): Child[] =>
    notice(
      'offline',
      'The wall’s server is gone',
      'This page keeps trying to reach it. If ',
      code('deskwire watch'),
      ' has ended, run it again and open the new address.',
    ),
  full: (): Child[] =>
    notice('screen', 'Too many viewers', `The limit is ${WALL_LIMITS.viewers}. This page opens when another closes.`),
  empty: (): Child[] =>
    notice(
      'screen',
      'No hosts yet',
      'On a Windows machine run ',
      code('deskwire-agent pair'),
      ', then here the ',
      code('deskwire hosts add'),
      ' command that it prints. The host appears by itself.',
    ),
  noMatch: (): Child[] => notice('search', 'No host matches', 'Change the filter, or press Escape to clear it.'),
};
