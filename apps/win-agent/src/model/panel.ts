// What the agent and its panel thread tell each other.

export type Role = 'pause' | 'resume';

export interface PanelSetup {
  hotkeys: Record<Role, Hotkey>;
  /** The thread's id once it takes messages, and a flag that the process is ending. */
  shared: Int32Array;
}
export const [THREAD_ID, ENDING] = [0, 1];

export interface Notice {
  paused: boolean;
  /** Without it, nothing is shown. */
  text: string | undefined;
}

export type FromPanel =
  | { t: 'registered'; role: Role; ok: boolean }
  | { t: 'pressed'; role: Role; ageMs: number }
  /** The answer to each notice. */
  | { t: 'shown'; inScreenshots: boolean };

export interface Hotkey {
  /** As a person reads it. */
  name: string;
  vk: number;
  /** The modifiers as written, then each larger set that fires it too. */
  modifiers: number[];
}
