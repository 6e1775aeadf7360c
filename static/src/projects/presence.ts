import { computed, reactive } from "vue"
import { account } from "@/account/account"

export interface Seat {
  type: "presence"
  seat: string
  name: string | null
}

// A seat lapses if its server died. A hidden tab's timers may run only once a minute.
const [ANNOUNCE_MS, LAPSE_MS] = [20_000, 90_000]

/** The other people who have a project open. */
export class Presence {
  private seats = reactive(new Map<string, { name: string; heard: number }>())
  private timer
  readonly names = computed(() =>
    [...new Set([...this.seats.values()].map(({ name }) => name))].filter((name) => name !== account.value?.username),
  )

  constructor(private announce: () => void) {
    this.timer = setInterval(() => {
      this.seats.forEach(({ heard }, seat) => Date.now() - heard > LAPSE_MS && this.seats.delete(seat))
      announce()
    }, ANNOUNCE_MS)
  }

  hear({ seat, name }: Seat) {
    if (name) this.seats.set(seat, { name, heard: Date.now() })
    else this.seats.delete(seat)
  }

  restart() {
    this.seats.clear()
    this.announce()
  }

  close() {
    clearInterval(this.timer)
  }
}
