import { WHOLE } from "@/song/time"

const plain = [2, 4, 8, 16, 32].map((part) => [`1/${part}`, WHOLE / part] as const)
const triplets = [4, 8, 16].map((part) => [`1/${part}T`, ((WHOLE / part) * 2) / 3] as const)

/** Steps in ticks, by the names that the snap menus show. */
export const GRIDS: Record<string, number> = { bar: Infinity, ...Object.fromEntries([...plain, ...triplets]), off: 1 }

/** How far one press of an arrow key goes, and how long a painted note is. */
export const stepOf = (grid: string, barLength: number) =>
  grid === "off" ? WHOLE / 64 : Math.min(GRIDS[grid], barLength)
