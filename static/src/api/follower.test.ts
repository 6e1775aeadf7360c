import { expect, test } from "vitest"
import { Follower } from "./follower"

test("a copy ends at the server's state however hints are lost, repeated or reordered", async () => {
  let seed = 1
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647
  for (let run = 0; run < 50; run++) {
    const [server, held]: number[][] = [[], []]
    const follower = new Follower<{ number: number; value?: number }>({
      get number() {
        return held.length
      },
      take: ({ value }) => value !== undefined && held.push(value) > 0,
      async catchUp() {
        const missed = server.slice(held.length)
        await Promise.resolve()
        held.push(...missed)
      },
    })
    for (let step = 0; step < 30; step++) {
      server.push(random())
      const number = Math.max(1, server.length - Math.floor(random() * 2.5))
      if (random() < 0.8) follower.hear({ number, value: random() < 0.8 ? server[number - 1] : undefined })
      if (random() < 0.5) await Promise.resolve()
    }
    await follower.hear({ number: server.length })
    expect(held).toEqual(server)
  }
})
