import { expect, test, vi } from "vitest"

vi.mock("@/api/socket", () => ({ connect: () => ({}) }))
vi.mock("@/api/client", () => ({ insist: () => new Promise(() => {}) }))
vi.mock("./words", () => ({}))

test("words that come twice, late or after a gap make the reply once", async () => {
  const chat = new (await import("./conversation")).Conversation(1)
  const reply = (text: string, attempt = 1) => ({ messages: [{ id: 1, text, thinking: "", attempt, complete: false }] })
  const piece = (at: number, words: string, attempt = 1) => ({ id: 1, attempt, part: "text" as const, at, words })
  chat.take({ number: 1, update: reply("🎹 A") as never, pieces: [piece(5, " C"), piece(7, " D")] })
  expect(chat.messages.value[0].text).toBe("🎹 A")
  chat.take({ number: 2, pieces: [piece(0, "🎹 A B C")] })
  chat.take({ number: 3, update: reply("🎹 A B") as never })
  expect(chat.messages.value[0].text).toBe("🎹 A B C D")
  chat.take({ number: 4, update: reply("", 2) as never, pieces: [piece(0, "old"), piece(0, "new", 2)] })
  expect(chat.messages.value[0].text).toBe("new")
})
