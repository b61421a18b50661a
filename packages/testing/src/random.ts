import { createHash } from 'node:crypto';

/** Choices that depend on the seed alone. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: number | string) {}

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return (
      createHash('sha256')
        .update(`${this.seed} ${this.drawn++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends are included. */
  integer(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<const T>(items: readonly T[]): T {
    const item = items[this.integer(0, items.length - 1)];
    if (item === undefined) throw new RangeError('There is nothing to pick from.');
    return item;
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, place: this.fraction() }))
      .toSorted((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }
}
