/** The order of playing. It knows nothing of sound. */
export interface Queue {
  ids: number[]
  index: number
  /** The order to go back to. Null unless it is shuffled. */
  straight: number[] | null
}

/** The current song goes first. */
export function shuffle({ ids, index }: Queue): Queue {
  const rest = ids.toSpliced(index, 1)
  for (let last = rest.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1))
    ;[rest[last], rest[other]] = [rest[other], rest[last]]
  }
  return { ids: [...ids.slice(index, index + 1), ...rest], index: 0, straight: ids }
}

export function straighten({ ids, index, straight }: Queue): Queue {
  return { ids: straight ?? ids, index: straight ? Math.max(0, straight.indexOf(ids[index])) : index, straight: null }
}

export function insert({ ids, index, straight }: Queue, added: number[], isNext: boolean): Queue {
  const put = (list: number[], after: number) => list.toSpliced(isNext ? after + 1 : list.length, 0, ...added)
  return { ids: put(ids, index), index, straight: straight && put(straight, straight.indexOf(ids[index])) }
}

export function remove({ ids, index, straight }: Queue, at: number): Queue {
  return {
    ids: ids.toSpliced(at, 1),
    index: Math.max(0, Math.min(index - Number(at < index), ids.length - 2)),
    straight: straight && straight.toSpliced(straight.indexOf(ids[at]), 1),
  }
}

export function move({ ids, index, straight }: Queue, from: number, to: number): Queue {
  const places = [...ids.keys()].toSpliced(from, 1).toSpliced(to, 0, from)
  return { ids: places.map((place) => ids[place]), index: places.indexOf(index), straight }
}
