export interface Copy<Hint> {
  /** The number of the last change that it holds. */
  readonly number: number
  /** Apply the next change from its hint. False if the hint does not carry it. */
  take(hint: Hint): boolean
  /** Fetch whatever comes after `number`. */
  catchUp(): Promise<void>
}

/** Keeps a copy in step with numbered hints, which may come late, twice or not at all. */
export class Follower<Hint extends { number: number }> {
  private latest = 0
  private fetching?: Promise<void>

  constructor(private copy: Copy<Hint>) {}

  hear(hint: Hint): Promise<void> {
    if (!this.fetching && hint.number === this.copy.number + 1) this.copy.take(hint)
    return this.reach(hint.number)
  }

  /** Resolves once the copy holds this change. */
  async reach(number: number): Promise<void> {
    this.latest = Math.max(this.latest, number)
    while (this.copy.number < this.latest) {
      await (this.fetching ??= this.copy.catchUp().finally(() => (this.fetching = undefined)))
    }
  }
}
