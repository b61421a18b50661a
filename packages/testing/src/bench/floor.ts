import type { Testbed } from '../testbed/testbed.ts';
import { WarmProgram } from './warm-program.ts';

/** A warm Windows Node that does each piece of work with bare calls. */
export class Floor extends WarmProgram {
  constructor(testbed: Testbed) {
    super(testbed, (requests) => testbed.program('bare-calls', requests));
  }

  /** Of a process, or for `cpu` in milliseconds and `memory` in megabytes, of it and its children together. */
  async fact(name: 'handles' | 'cpu' | 'memory', pid: number | undefined): Promise<number> {
    return Number((await this.ask(name, pid)).answer);
  }
}
