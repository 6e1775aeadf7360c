import { overlaps } from "./placing"

/** Marks a board as moving, and with it the messages that are scrolled out of sight, which cannot be reached meanwhile. */
export function lighten(viewport: Element, isMoving: boolean) {
  viewport.removeAttribute("data-moving")
  if (!isMoving) return
  const parts = [...viewport.querySelectorAll(".block:not(.outlined) [role=log]")].flatMap((log) => {
    const shown = log.getBoundingClientRect()
    return [...log.firstElementChild!.children].map(
      (part) => [part, overlaps(part.getBoundingClientRect(), shown)] as const,
    )
  })
  for (const [part, isShown] of parts) part.toggleAttribute("data-scrolled-away", !isShown)
  viewport.setAttribute("data-moving", "")
}
