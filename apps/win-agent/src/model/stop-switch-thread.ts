// The messages between the agent and the thread that runs the stop switch's hotkeys and indicator.

export type Role = 'pause' | 'resume';

export interface ThreadData {
  hotkeys: Record<Role, Hotkey>;
  /** Holds the thread's id once it takes messages, and a flag that the process is ending. */
  shared: Int32Array;
}
export const [THREAD_ID, ENDING] = [0, 1];

export interface IndicatorState {
  paused: boolean;
  /** Without a text, the indicator is hidden. */
  text: string | undefined;
}

export type ThreadMessage =
  | { t: 'registered'; role: Role; ok: boolean }
  | { t: 'pressed'; role: Role; ageMs: number }
  /** The thread answers each `IndicatorState` with this. */
  | { t: 'shown'; inScreenshots: boolean };

export interface Hotkey {
  /** The name that is shown to people. */
  name: string;
  vk: number;
  /** The configured modifiers, followed by each larger set that also triggers the hotkey. */
  modifiers: number[];
}
