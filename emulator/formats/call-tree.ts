/** A function in a profile. Two objects are two functions, even if they have one name. */
export interface ProfiledFunction {
  readonly name: string;
  readonly file?: string;
  readonly line?: number;
  /** Whether the game's author wrote it. */
  readonly isOwn?: boolean;
  /** Whether it stands for time in which the game only waits. */
  readonly isWaiting?: boolean;
}

export interface FunctionTime extends ProfiledFunction {
  /** In its own code. */
  readonly self: number;
  /** With what it calls. Recursion counts once. */
  readonly total: number;
}

export const ROOT: number = 0;

/** Every chain of calls that a run has made. A node is an index, greater than its parent's, so times can be arrays. */
export class CallTree {
  readonly functions: ProfiledFunction[] = [{ name: "(root)" }];
  readonly parents: number[] = [ROOT];
  readonly children: Map<ProfiledFunction, number>[] = [new Map()];

  get size(): number {
    return this.parents.length;
  }

  child(parent: number, callee: ProfiledFunction): number {
    let node = this.children[parent].get(callee);
    if (node === undefined) {
      node = this.functions.push(callee) - 1;
      this.parents.push(parent);
      this.children.push(new Map());
      this.children[parent].set(callee, node);
    }
    return node;
  }

  /** The time of each node with those below it. */
  totals(times: ArrayLike<number>): Float64Array {
    const totals = Float64Array.from(this.parents, (_, node) => times[node] ?? 0);
    for (let node = this.size - 1; node > ROOT; node--) totals[this.parents[node]] += totals[node];
    return totals;
  }

  /** The functions that took any of this time, by how much they took themselves. */
  summarize(times: ArrayLike<number>): FunctionTime[] {
    const totals = this.totals(times);
    const sums = new Map<ProfiledFunction, ProfiledFunction & { self: number; total: number }>();
    for (let node = ROOT + 1; node < this.size; node++) {
      if (totals[node] === 0) continue;
      const called = this.functions[node];
      const sum = sums.get(called) ?? { ...called, self: 0, total: 0 };
      sums.set(called, sum);
      sum.self += times[node] ?? 0;
      if (!this.isRecursive(node)) sum.total += totals[node];
    }
    return [...sums.values()].sort((a, b) => b.self - a.self || b.total - a.total);
  }

  /** The nodes with each one's descendants straight after it. */
  depthFirst(): number[] {
    const order: number[] = [];
    for (const waiting = [ROOT]; waiting.length > 0; ) {
      const node = waiting.pop() as number;
      order.push(node);
      waiting.push(...[...this.children[node].values()].reverse());
    }
    return order;
  }

  private isRecursive(node: number): boolean {
    for (let above = this.parents[node]; above !== ROOT; above = this.parents[above]) {
      if (this.functions[above] === this.functions[node]) return true;
    }
    return false;
  }
}
